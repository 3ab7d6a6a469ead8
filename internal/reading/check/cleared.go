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
	// header names the phrases, since what was cleared of other phrases is of no use.
	header string
	before map[string]bool

	mu     sync.Mutex
	now    []string
	hasNew bool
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
	c := &cleared{
		store:  store.Store{Root: r.Root},
		header: shortid.Of(phrases...) + "\n",
		before: map[string]bool{},
	}
	data, _, _ := disk.Read(c.store.CachePath(clearedFile)) // without it every note is read
	if revs, isCurrent := strings.CutPrefix(string(data), c.header); isCurrent {
		for rev := range strings.FieldsSeq(revs) {
			c.before[rev] = true
		}
	}
	return c
}

// had reports whether an earlier lint cleared the file as it is now.
func (c *cleared) had(f *vault.File) bool { return c != nil && c.before[note.ShortRev(f.Rev)] }

// keep has the file remembered for the next lint.
func (c *cleared) keep(f *vault.File) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = append(c.now, note.ShortRev(f.Rev))
	if !c.had(f) {
		c.hasNew = true
	}
}

func (c *cleared) save() {
	if c == nil || !c.hasNew {
		return
	}
	if err := c.store.Prepare(); err != nil {
		return
	}
	text := c.header + strings.Join(c.now, "\n")
	_ = disk.WriteCache(c.store.CachePath(clearedFile), []byte(text)) // only a cache
}
