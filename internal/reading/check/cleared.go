package check

import (
	"strings"
	"sync"

	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
	"nexus/internal/text/note"
	"nexus/internal/text/shortid"
	"nexus/vault"
)

// cleared remembers the revs that hold none of the lessons' wrong phrases, so
// that a lint reads only what changed. A nil one remembers nothing.
type cleared struct {
	store store.Store
	key   string // of the phrases
	known map[string]bool

	mu    sync.Mutex
	found []string
	grew  bool
}

const clearedFile = "lessons-cleared"

func loadCleared(r *run) *cleared {
	if len(r.corrections()) == 0 {
		return nil
	}
	var phrases []string
	for _, l := range r.corrections() {
		phrases = append(phrases, strings.Join(l.phrase, " "))
	}
	c := &cleared{store: store.Store{Root: r.Root}, key: shortid.Of(phrases...), known: map[string]bool{}}
	data, _, _ := disk.Read(c.store.CachePath(clearedFile))
	if revs, current := strings.CutPrefix(string(data), c.key+"\n"); current {
		for rev := range strings.FieldsSeq(revs) {
			c.known[rev] = true
		}
	}
	return c
}

func (c *cleared) has(f *vault.File) bool {
	if c == nil || !c.known[note.ShortRev(f.Rev)] {
		return false
	}
	c.add(f)
	return true
}

func (c *cleared) add(f *vault.File) {
	if c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.found, c.grew = append(c.found, note.ShortRev(f.Rev)), c.grew || !c.known[note.ShortRev(f.Rev)]
	}
}

func (c *cleared) save() {
	if c != nil && c.grew && c.store.Prepare() == nil {
		_ = disk.WriteCache(c.store.CachePath(clearedFile), []byte(c.key+"\n"+strings.Join(c.found, "\n"))) // only a cache
	}
}
