package store

import (
	"strings"
	"sync"

	"nexus/internal/storage/disk"
)

// equivalents remembers, for each blob of a file that git converts, the rev of
// the bytes on disk that it stands for. Without it every sync would run each
// filtered file through its filter.
type equivalents struct {
	file string

	mu    sync.Mutex
	pairs map[string]bool // whether this turn has used it
	grew  bool
}

// maxUnused bounds the pairs that are kept although a turn had no use for them.
const maxUnused = 50_000

func (e *equivalents) load() {
	if e.pairs != nil {
		return
	}
	e.pairs = map[string]bool{}
	data, _, _ := disk.Read(e.file)
	for pair := range strings.FieldsSeq(string(data)) {
		e.pairs[pair] = false
	}
}

func (e *equivalents) has(blob, rev string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.load()
	_, known := e.pairs[blob+"="+rev]
	if known {
		e.pairs[blob+"="+rev] = true
	}
	return known
}

func (e *equivalents) add(blob, rev string) {
	if blob == rev || blob == "" || e.has(blob, rev) {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.pairs[blob+"="+rev] = true
	e.grew = true
}

func (e *equivalents) save() {
	if !e.grew {
		return
	}
	var text []byte
	unused := 0
	for pair, used := range e.pairs {
		if !used {
			unused++
		}
		if used || unused <= maxUnused {
			text = append(text, pair...)
			text = append(text, '\n')
		}
	}
	_ = disk.WriteCache(e.file, text) // only a cache
}
