package catalog

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"sync/atomic"
	"unsafe"

	"nexus/internal/storage/disk"
)

// A batch is its length, its checksum and the length of its entries, then the entries in the order of their paths,
// then their facts. Most commands read every entry and few facts, so the entries lie side by side.
// An entry is four numbers of its stamp, a flag, the lengths of its path, rev and facts, and the first two of those.
const (
	checkedFrom = 2 * 4
	batchHeader = checkedFrom + 4
	entryHeader = 4*8 + 1 + 3*4
)

var le = binary.LittleEndian

type cache struct {
	// first is the batch that the file was written with, and appended has the latest record of each path since.
	first    batch
	appended map[string]Record
	size     int
	// whole is false when the file is missing, of another version or damaged.
	whole bool
}

var mapsNext atomic.Bool

// MapNext has the next Load map the cache into memory, which is quicker than reading it. It is for a process that
// is about to end: the memory is never given back, and another program must not overwrite the file meanwhile.
func MapNext() { mapsNext.Store(true) }

func readOrMap(file string) (data []byte) {
	if mapsNext.Swap(false) {
		data = disk.MapUntilExit(file)
	}
	if data == nil {
		data, _, _ = disk.Read(file)
	}
	return data
}

func readCache(file, header string) cache {
	data := readOrMap(file)
	rest, ok := bytes.CutPrefix(data, []byte(header))
	if !ok {
		return cache{}
	}
	c := cache{size: len(data), appended: map[string]Record{}}
	c.first, rest, ok = cutBatch(rest)
	for ok {
		var later batch
		later, rest, ok = cutBatch(rest)
		for len(later.entries) > 0 {
			r := later.next()
			c.appended[r.Path] = r
		}
	}
	c.whole = len(rest) == 0
	return c
}

// take returns the record of a path, or an empty one. It must be asked in the order of the paths.
func (c *cache) take(path string) Record {
	if r, ok := c.appended[path]; ok {
		return r
	}
	for len(c.first.entries) > 0 && c.first.nextPath() <= path {
		if r := c.first.next(); r.Path == path {
			return r
		}
	}
	return Record{}
}

// batch is the records of a batch that have yet to be read.
type batch struct{ entries, facts []byte }

// cutBatch takes off the batch that data starts with, unless that is damaged.
func cutBatch(data []byte) (b batch, rest []byte, intact bool) {
	if len(data) < batchHeader {
		return batch{}, data, false
	}
	size := int(le.Uint32(data))
	if size < batchHeader || size > len(data) || crc32.ChecksumIEEE(data[checkedFrom:size]) != le.Uint32(data[4:]) {
		return batch{}, data, false
	}
	factsFrom := batchHeader + int(le.Uint32(data[checkedFrom:]))
	return batch{entries: data[batchHeader:factsFrom], facts: data[factsFrom:size]}, data[size:], true
}

func (b *batch) nextPath() string { return shared(b.entries[entryHeader:][:le.Uint32(b.entries[33:])]) }

func (b *batch) next() (r Record) {
	entry := b.entries
	r.Size = int64(le.Uint64(entry))
	r.Modified = int64(le.Uint64(entry[8:]))
	r.Changed = int64(le.Uint64(entry[16:]))
	r.Inode = le.Uint64(entry[24:])
	r.racy = entry[32] != 0
	r.Path = b.nextPath()
	r.Rev = shared(entry[entryHeader+len(r.Path):][:le.Uint32(entry[37:])])
	r.Facts = shared(b.facts[:le.Uint32(entry[41:])])
	b.entries = entry[entryHeader+len(r.Path)+len(r.Rev):]
	b.facts = b.facts[len(r.Facts):]
	return r
}

// shared makes a string of the file's bytes without a copy. Nothing writes to them again.
func shared(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func (r *Record) size() int { return entryHeader + len(r.Path) + len(r.Rev) + len(r.Facts) }

func totalSize(records []Record) (size int) {
	for i := range records {
		size += records[i].size()
	}
	return size
}

// encodeBatch takes records in the order of their paths.
func encodeBatch(prefix string, records []Record) []byte {
	out := make([]byte, len(prefix)+batchHeader, len(prefix)+batchHeader+totalSize(records))
	copy(out, prefix)
	for i := range records {
		if records[i].Rev != "" {
			out = records[i].appendEntry(out)
		}
	}
	entriesSize := len(out) - len(prefix) - batchHeader
	for i := range records {
		if records[i].Rev != "" {
			out = append(out, records[i].Facts...)
		}
	}
	encoded := out[len(prefix):]
	le.PutUint32(encoded, uint32(len(encoded)))
	le.PutUint32(encoded[checkedFrom:], uint32(entriesSize))
	le.PutUint32(encoded[4:], crc32.ChecksumIEEE(encoded[checkedFrom:]))
	return out
}

func (r *Record) appendEntry(out []byte) []byte {
	var racy byte
	if r.racy {
		racy = 1
	}
	out = le.AppendUint64(out, uint64(r.Size))
	out = le.AppendUint64(out, uint64(r.Modified))
	out = le.AppendUint64(out, uint64(r.Changed))
	out = le.AppendUint64(out, r.Inode)
	out = append(out, racy)
	out = le.AppendUint32(out, uint32(len(r.Path)))
	out = le.AppendUint32(out, uint32(len(r.Rev)))
	out = le.AppendUint32(out, uint32(len(r.Facts)))
	out = append(out, r.Path...)
	return append(out, r.Rev...)
}

// save appends the updates, or writes the file anew once a fifth of it is dead.
// It may fail: the vault may be read-only.
func (c cache) save(file, header string, all, updates []Record) {
	live := totalSize(all)
	appended := c.size + totalSize(updates)
	if !c.whole || appended > live+live/4 {
		_ = disk.WriteCache(file, encodeBatch(header, all))
		return
	}
	if f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND, 0); err == nil {
		_, _ = f.Write(encodeBatch("", updates))
		_ = f.Close()
	}
}
