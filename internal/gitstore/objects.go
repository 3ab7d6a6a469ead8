package gitstore

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1" //nolint:gosec // git's object id
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"nexus/internal/disk"
)

// ErrNoBlob means that git does not hold the bytes of a rev.
var ErrNoBlob = errors.New("git does not hold that version")

// scratch is where files wait before they are renamed into the repository.
// Only the holder of the vault's lock uses it.
func (r *Repo) scratch() string { return filepath.Join(r.dir, "nexus") }

// Store saves a file's bytes as git would, and returns the blob's id. Several
// goroutines may call it.
func (r *Repo) Store(path string, data []byte) (string, error) {
	stored, filtered := r.clean(path, data)
	if filtered {
		return r.hashObject(path, data, "-w")
	}
	// Undo finds a version by the rev of the file's own bytes.
	if len(stored) != len(data) {
		if _, err := r.writeObject(plumbing.BlobObject, data); err != nil {
			return "", err
		}
	}
	id, err := r.writeObject(plumbing.BlobObject, stored)
	return id.String(), err
}

var compressors = sync.Pool{New: func() any {
	w, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed)
	return w
}}

// writeObject writes a loose object and syncs it, which go-git does not: after
// a power cut a branch must not point at an empty file.
func (r *Repo) writeObject(kind plumbing.ObjectType, data []byte) (plumbing.Hash, error) {
	header := fmt.Appendf(nil, "%s %d\x00", kind, len(data))
	sum := sha1.New() //nolint:gosec // see the import
	sum.Write(header)
	sum.Write(data)
	id := plumbing.Hash(sum.Sum(nil))
	path := filepath.Join(r.common, "objects", id.String()[:2], id.String()[2:])
	// A fresh time keeps git gc from pruning an object that is there already.
	if now := time.Now(); os.Chtimes(path, now, now) == nil {
		return id, nil
	}
	var packed bytes.Buffer
	w := compressors.Get().(*zlib.Writer)
	defer compressors.Put(w)
	w.Reset(&packed)
	_, _ = w.Write(header) // a bytes.Buffer does not fail
	_, _ = w.Write(data)
	_ = w.Close()
	staged, err := disk.Stage(r.scratch(), path, packed.Bytes(), 0o444)
	if err != nil {
		return id, err
	}
	if err = staged.Commit(); disk.Absent(err) { // git gc took the empty folder away
		err = staged.Commit()
	}
	if err != nil && !disk.Exists(path) {
		return id, err
	}
	return id, nil
}

// Blob returns the bytes of a rev, which may be abbreviated.
func (r *Repo) Blob(rev string) ([]byte, error) {
	prefix, err := hex.DecodeString(rev[:len(rev)&^1])
	if err != nil || len(prefix) < 2 {
		return nil, ErrNoBlob
	}
	return again(r, func() ([]byte, error) {
		ids := []plumbing.Hash{plumbing.NewHash(rev)}
		if len(prefix) < len(plumbing.ZeroHash) {
			if ids, err = r.storage.HashesWithPrefix(prefix); err != nil {
				return nil, err
			}
		}
		for _, id := range ids {
			blob, err := r.storage.EncodedObject(plumbing.BlobObject, id)
			if errors.Is(err, plumbing.ErrObjectNotFound) || !strings.HasPrefix(id.String(), rev) {
				continue
			} else if err != nil {
				return nil, err
			}
			return readAll(blob)
		}
		return nil, ErrNoBlob
	})
}

func readAll(o plumbing.EncodedObject) ([]byte, error) {
	reader, err := o.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	data := make([]byte, o.Size())
	_, err = io.ReadFull(reader, data)
	return data, err
}
