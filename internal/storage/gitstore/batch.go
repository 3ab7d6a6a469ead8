package gitstore

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1" //nolint:gosec // git's object id
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"os"
	"path/filepath"
	"sync"
	"time"

	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitrules"
)

// Batch writes the objects of one commit, and syncs them, which go-git does not:
// after a power cut a branch must not point at an empty file. Several goroutines may add to it.
type Batch struct {
	repo *Repo
	// pack is nil when the objects are written loose.
	pack *pack
}

// packFrom is the number of objects from which one pack, with its one sync, is the quicker. It is git's own.
const packFrom = 100

// NewBatch starts a batch for about so many files. The caller holds the vault's lock, and discards the batch.
func (r *Repo) NewBatch(files int) (*Batch, error) {
	b := &Batch{repo: r}
	if r.access.Way == Direct && files < packFrom {
		return b, nil
	}
	var err error
	b.pack, err = newPack(r.scratch())
	return b, err
}

// Discard drops what has not gone into the repository.
func (b *Batch) Discard() {
	if b.pack != nil {
		b.pack.discard()
	}
}

func (r *Repo) newHash() hash.Hash {
	if r.isSHA256() {
		return sha256.New()
	}
	return sha1.New() //nolint:gosec // see the import
}

func objectHeader(k kind, data []byte) []byte { return fmt.Appendf(nil, "%s %d\x00", k, len(data)) }

func (r *Repo) objectID(k kind, data []byte) string {
	sum := r.newHash()
	sum.Write(objectHeader(k, data))
	sum.Write(data)
	return hex.EncodeToString(sum.Sum(nil))
}

func (b *Batch) add(k kind, data []byte) (string, error) {
	id := b.repo.objectID(k, data)
	if b.pack != nil {
		return id, b.pack.add(id, k, data)
	}
	return id, b.repo.writeLoose(id, k, data)
}

// AddBlob stores bytes as they are, and returns the blob's id.
func (b *Batch) AddBlob(data []byte) (string, error) { return b.add(blobKind, data) }

// AddFile stores a file's bytes as git add would, and returns the blob's id.
func (b *Batch) AddFile(path string, data []byte, conversion gitrules.Conversion, earlier Entry) (string, error) {
	if conversion.NeedsGit() {
		return b.repo.clean(path, data, conversion, "-w")
	}
	stored := b.repo.withStoredEndings(conversion, data, earlier)
	// Undo finds a version by the rev of the file's own bytes.
	if len(stored) != len(data) {
		if _, err := b.AddBlob(data); err != nil {
			return "", err
		}
	}
	return b.AddBlob(stored)
}

// flush puts the objects into the repository.
func (b *Batch) flush() error {
	switch {
	case b.pack == nil:
		return nil
	case b.repo.access.Way == Direct:
		return b.pack.install(b.repo)
	}
	return b.pack.handToGit(b.repo)
}

var compressors = sync.Pool{New: func() any {
	w, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed)
	return w
}}

// compress appends to out the parts as one zlib stream.
func compress(out []byte, parts ...[]byte) []byte {
	buffer := bytes.NewBuffer(out)
	w := compressors.Get().(*zlib.Writer)
	defer compressors.Put(w)
	w.Reset(buffer)
	for _, part := range parts {
		_, _ = w.Write(part) // a bytes.Buffer does not fail
	}
	_ = w.Close()
	return buffer.Bytes()
}

func (r *Repo) writeLoose(id string, k kind, data []byte) error {
	path := filepath.Join(r.common, "objects", id[:2], id[2:])
	// A fresh time keeps git gc from pruning an object that is there already.
	now := time.Now()
	if err := os.Chtimes(path, now, now); err == nil {
		return nil
	}
	staged, err := disk.Stage(r.scratch(), path, compress(nil, objectHeader(k, data), data), 0o444)
	if err != nil {
		return err
	}
	err = staged.Commit()
	if disk.IsNotExist(err) { // git gc took the empty folder away
		err = staged.Commit()
	}
	if err != nil && !disk.Exists(path) {
		return err
	}
	return nil
}
