package record

import (
	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
	"nexus/internal/text/subject"
)

// stemCache is a reader of sentences that starts from what an earlier run has read.
type stemCache struct {
	*subject.Reader
	files store.Store
	name  string
}

func openStems(root, name string) *stemCache {
	files := store.Store{Root: root}
	saved, _, _ := disk.Read(files.CachePath(name)) // without it every sentence is read
	return &stemCache{Reader: subject.NewReader(saved), files: files, name: name}
}

// worthSaving is how many sentences must have been read for the cache to be written anew. A small vault never has one.
const worthSaving = 200

// keep saves the sentences that are wanted again, if that is worth it.
func (c *stemCache) keep(wanted func() []string) {
	if c.Fresh >= worthSaving && c.files.Prepare() == nil {
		_ = disk.WriteCache(c.files.CachePath(c.name), c.Save(wanted())) // only a cache
		c.Fresh = 0
	}
}
