package gitstore

import (
	"errors"
	"strings"
)

// ErrNoBlob means that git does not hold the bytes of a rev.
var ErrNoBlob = errors.New("git does not hold that version")

// kind is the type of an object, as git names it.
type kind string

const (
	blobKind   kind = "blob"
	treeKind   kind = "tree"
	commitKind kind = "commit"
)

// reader gets at a repository's objects and refs, directly or through git.
type reader interface {
	// object returns ErrNoBlob if there is none of that kind. The id may be abbreviated.
	object(k kind, id string) ([]byte, error)
	position() (Position, error)
	// branches returns each branch's commit, by the branch's full name.
	branches() (map[string]string, error)
}

// Blob returns the bytes of a rev, which may be abbreviated.
func (r *Repo) Blob(rev string) ([]byte, error) {
	if len(rev) < 4 || strings.Trim(rev, "0123456789abcdef") != "" {
		return nil, ErrNoBlob
	}
	return r.reader.object(blobKind, rev)
}
