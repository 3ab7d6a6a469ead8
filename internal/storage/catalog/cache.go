package catalog

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"unsafe"

	"nexus/internal/storage/disk"
)

// A batch is its length and checksum, then records. A record is four numbers of
// its stamp, a flag, the lengths of its three strings, and those strings.
const (
	batchHeader  = 8
	recordHeader = 4*8 + 1 + 3*4
)

var le = binary.LittleEndian

type cache struct {
	records map[string]*Record
	size    int
	// whole is false when the file is missing, of another version or damaged.
	whole bool
}

func readCache(file, header string) cache {
	data, _, _ := disk.Read(file)
	rest, ok := bytes.CutPrefix(data, []byte(header))
	if !ok {
		return cache{}
	}
	var list []Record
	for len(rest) >= batchHeader {
		batch, intact := firstBatch(rest)
		if !intact {
			break
		}
		list = decodeBatch(list, batch)
		rest = rest[batchHeader+len(batch):]
	}
	c := cache{records: make(map[string]*Record, len(list)), size: len(data), whole: len(rest) == 0}
	for i := range list {
		c.records[list[i].Path] = &list[i]
	}
	return c
}

// firstBatch returns the records' bytes of the batch that data starts with.
func firstBatch(data []byte) (batch []byte, intact bool) {
	size := int(le.Uint32(data))
	if size == 0 || size > len(data)-batchHeader {
		return nil, false
	}
	batch = data[batchHeader:][:size]
	return batch, crc32.ChecksumIEEE(batch) == le.Uint32(data[4:])
}

func decodeBatch(list []Record, b []byte) []Record {
	if list == nil {
		list = make([]Record, 0, len(b)/512)
	}
	for len(b) >= recordHeader {
		var r Record
		r.Size = int64(le.Uint64(b))
		r.Modified = int64(le.Uint64(b[8:]))
		r.Changed = int64(le.Uint64(b[16:]))
		r.Inode = le.Uint64(b[24:])
		r.racy = b[32] != 0
		pathSize := int(le.Uint32(b[33:]))
		revSize := int(le.Uint32(b[37:]))
		factsSize := int(le.Uint32(b[41:]))
		// Nothing writes to the buffer again, so the strings can share it.
		text := unsafe.String(unsafe.SliceData(b), len(b))[recordHeader:]
		r.Path = text[:pathSize]
		r.Rev = text[pathSize:][:revSize]
		r.Facts = text[pathSize+revSize:][:factsSize]
		list = append(list, r)
		b = b[r.size():]
	}
	return list
}

func (r *Record) size() int { return recordHeader + len(r.Path) + len(r.Rev) + len(r.Facts) }

func totalSize(records []Record) (size int) {
	for i := range records {
		size += records[i].size()
	}
	return size
}

func encodeBatch(prefix string, records []Record) []byte {
	out := make([]byte, len(prefix)+batchHeader, len(prefix)+batchHeader+totalSize(records))
	copy(out, prefix)
	for i := range records {
		if records[i].Rev != "" {
			out = records[i].appendTo(out)
		}
	}
	batch := out[len(prefix):]
	le.PutUint32(batch, uint32(len(batch)-batchHeader))
	le.PutUint32(batch[4:], crc32.ChecksumIEEE(batch[batchHeader:]))
	return out
}

func (r *Record) appendTo(out []byte) []byte {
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
	out = append(out, r.Rev...)
	return append(out, r.Facts...)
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
