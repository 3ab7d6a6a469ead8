package gitstore

import (
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"nexus/internal/storage/disk"
)

// directReader reads a plain repository with go-git's storage.
type directReader struct {
	folders
	mu      sync.Mutex
	storage *filesystem.Storage
}

func newDirectReader(at folders) *directReader {
	d := &directReader{folders: at}
	d.reopen()
	return d
}

func (d *directReader) reopen() {
	fs := dotgit.NewRepositoryFilesystem(osfs.New(d.dir), osfs.New(d.common))
	objects := cache.NewObjectLRU(32 * cache.MiByte)
	d.storage = filesystem.NewStorageWithOptions(fs, objects, filesystem.Options{AlternatesFS: osfs.New("/")})
}

// again retries a read with a fresh handle: a git gc may have repacked what the old one knew.
func again[T any](d *directReader, read func() (T, error)) (result T, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for range 3 {
		result, err = read()
		if err == nil {
			break
		}
		d.reopen()
	}
	return result, err
}

func (d *directReader) object(k kind, id string) ([]byte, error) {
	prefix, err := hex.DecodeString(id[:len(id)&^1])
	if err != nil {
		return nil, ErrNoBlob
	}
	objectType, _ := plumbing.ParseObjectType(string(k)) // a kind is one of git's
	return again(d, func() ([]byte, error) {
		candidates := []plumbing.Hash{plumbing.NewHash(id)}
		if len(prefix) < len(plumbing.ZeroHash) {
			candidates, err = d.storage.HashesWithPrefix(prefix)
			if err != nil {
				return nil, err
			}
		}
		for _, candidate := range candidates {
			object, err := d.storage.EncodedObject(objectType, candidate)
			if errors.Is(err, plumbing.ErrObjectNotFound) || !strings.HasPrefix(candidate.String(), id) {
				continue
			}
			if err != nil {
				return nil, err
			}
			return readAll(object)
		}
		return nil, ErrNoBlob
	})
}

func readAll(object plumbing.EncodedObject) ([]byte, error) {
	content, err := object.Reader()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	data := make([]byte, object.Size())
	_, err = io.ReadFull(content, data)
	return data, err
}

func (d *directReader) reference(name plumbing.ReferenceName) (*plumbing.Reference, error) {
	return again(d, func() (*plumbing.Reference, error) { return d.storage.Reference(name) })
}

func (d *directReader) position() (at Position, err error) {
	ref, err := d.reference(plumbing.HEAD)
	if err == nil && ref.Type() == plumbing.SymbolicReference {
		at.Branch = ref.Target().String()
		ref, err = d.reference(ref.Target())
		// go-git reports a ref that it cannot read as missing, and a commit
		// without its parent would orphan the history.
		_, statErr := os.Stat(filepath.Join(d.common, at.Branch))
		if errors.Is(err, plumbing.ErrReferenceNotFound) && disk.IsNotExist(statErr) {
			return at, nil
		}
	}
	if err != nil {
		return at, err
	}
	if ref.Hash().IsZero() {
		return at, errors.New("it names no commit")
	}
	at.Commit = ref.Hash().String()
	return at, nil
}

func (d *directReader) branches() (map[string]string, error) {
	return again(d, func() (map[string]string, error) {
		refs, err := d.storage.IterReferences()
		if err != nil {
			return nil, err
		}
		commits := map[string]string{}
		return commits, refs.ForEach(func(ref *plumbing.Reference) error {
			if ref.Name().IsBranch() && !strings.HasSuffix(ref.Name().String(), ".lock") {
				commits[ref.Name().String()] = ref.Hash().String()
			}
			return nil
		})
	})
}
