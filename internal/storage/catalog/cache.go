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
		size := int(le.Uint32(rest))
		if size == 0 || size > len(rest)-batchHeader || crc32.ChecksumIEEE(rest[batchHeader:][:size]) != le.Uint32(rest[4:]) {
			break
		}
		list, rest = decodeBatch(list, rest[batchHeader:][:size]), rest[batchHeader+size:]
	}
	c := cache{records: make(map[string]*Record, len(list)), size: len(data), whole: len(rest) == 0}
	for i := range list {
		c.records[list[i].Path] = &list[i]
	}
	return c
}

func decodeBatch(list []Record, b []byte) []Record {
	if list == nil {
		list = make([]Record, 0, len(b)/512)
	}
	for len(b) >= recordHeader {
		r := Record{racy: b[32] != 0, Stamp: disk.Stamp{
			Size: int64(le.Uint64(b)), Modified: int64(le.Uint64(b[8:])), Changed: int64(le.Uint64(b[16:])), Inode: le.Uint64(b[24:]),
		}}
		path, rev, facts := int(le.Uint32(b[33:])), int(le.Uint32(b[37:])), int(le.Uint32(b[41:]))
		// Nothing writes to the buffer again, so the strings can share it.
		text := unsafe.String(unsafe.SliceData(b), len(b))[recordHeader:]
		r.Path, r.Rev, r.Facts = text[:path], text[path:][:rev], text[path+rev:][:facts]
		list, b = append(list, r), b[r.size():]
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
	for _, r := range records {
		if r.Rev == "" {
			continue
		}
		for _, n := range [...]uint64{uint64(r.Size), uint64(r.Modified), uint64(r.Changed), r.Inode} {
			out = le.AppendUint64(out, n)
		}
		if out = append(out, 0); r.racy {
			out[len(out)-1] = 1
		}
		out = le.AppendUint32(le.AppendUint32(le.AppendUint32(out, uint32(len(r.Path))), uint32(len(r.Rev))), uint32(len(r.Facts)))
		out = append(append(append(out, r.Path...), r.Rev...), r.Facts...)
	}
	batch := out[copy(out, prefix):]
	le.PutUint32(batch, uint32(len(batch)-batchHeader))
	le.PutUint32(batch[4:], crc32.ChecksumIEEE(batch[batchHeader:]))
	return out
}

// save appends the updates, or writes the file anew once a fifth of it is dead.
// It may fail: the vault may be read-only.
func (c cache) save(file, header string, all, updates []Record) {
	if live := totalSize(all); !c.whole || c.size+totalSize(updates) > live+live/4 {
		_ = disk.WriteCache(file, encodeBatch(header, all))
		return
	}
	if f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND, 0); err == nil {
		_, _ = f.Write(encodeBatch("", updates))
		_ = f.Close()
	}
}
