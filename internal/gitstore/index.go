package gitstore

import (
	"bufio"
	"bytes"
	"crypto/sha1" //nolint:gosec // git's checksum
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"

	"nexus/internal/disk"
)

// index is git's index with its entries left as bytes. Decoding and encoding
// each entry, as go-git's codec does, would be most of the cost of a commit.
// See gitformat-index(5).
type index struct {
	entries   []indexEntry
	cacheTree []byte
	written   uint32 // the file's mtime, in seconds
}

type indexEntry struct {
	fixed []byte // times, mode, size, id and flags
	path  []byte
}

const (
	mtimeAt, modeAt, sizeAt, idAt, flagsAt, fixedSize = 8, 24, 36, 40, 60, 62

	extendedFlag, stageMask, maxNameLength = 0x4000, 0x3000, 0xFFF
)

var errIndex = errors.New("git's index is damaged; git status says more")

func readIndex(file string) (*index, error) {
	data, exists, err := disk.Read(file)
	if !exists {
		return &index{}, err
	}
	ix := &index{}
	if info, err := os.Stat(file); err == nil {
		ix.written = uint32(info.ModTime().Unix())
	}
	if len(data) < 12+sha1.Size || string(data[:4]) != "DIRC" {
		return nil, errIndex
	}
	data, sum := data[:len(data)-sha1.Size], [sha1.Size]byte(data[len(data)-sha1.Size:])
	if sum != [sha1.Size]byte{} && sum != sha1.Sum(data) { //nolint:gosec // see the import; index.skipHash writes zeros
		return nil, errIndex
	}
	version, count := binary.BigEndian.Uint32(data[4:]), int(binary.BigEndian.Uint32(data[8:]))
	if version < 2 || version > 4 || count > len(data)/fixedSize {
		return nil, errIndex
	}
	ix.entries = make([]indexEntry, 0, count)
	for data = data[12:]; len(ix.entries) < count; {
		if data = ix.readEntry(data, version); data == nil {
			return nil, errIndex
		}
	}
	return ix, ix.readExtensions(data)
}

// readEntry returns what follows the entry, or nil if the entry is cut short.
func (ix *index) readEntry(data []byte, version uint32) []byte {
	size := fixedSize
	if len(data) < size+2 {
		return nil
	}
	if binary.BigEndian.Uint16(data[flagsAt:])&extendedFlag != 0 {
		size += 2
	}
	e, rest := indexEntry{fixed: data[:size]}, data[size:]
	var shared []byte
	if version == 4 { // each path starts as the one before it did
		reader := bytes.NewReader(rest)
		drop, err := gitbinary.ReadVariableWidthInt(reader)
		if n := len(ix.entries); n > 0 {
			shared = ix.entries[n-1].path
		}
		if err != nil || drop < 0 || int(drop) > len(shared) {
			return nil
		}
		shared, rest = shared[:len(shared)-int(drop)], rest[len(rest)-reader.Len():]
	}
	length := bytes.IndexByte(rest, 0)
	used := 1 + length
	if version < 4 {
		used = length + padding(size+length)
	}
	if length < 0 || used > len(rest) {
		return nil
	}
	if e.path = rest[:length]; len(shared) > 0 {
		e.path = slices.Concat(shared, e.path)
	}
	ix.entries = append(ix.entries, e)
	return rest[used:]
}

func padding(size int) int { return 8 - size%8 }

// readExtensions keeps the cache of tree ids. Git rebuilds the other optional ones.
func (ix *index) readExtensions(data []byte) error {
	for len(data) >= 8 {
		name, size := string(data[:4]), int(binary.BigEndian.Uint32(data[4:]))
		switch {
		case size > len(data)-8:
			return errIndex
		case name == "TREE":
			ix.cacheTree = data[8 : 8+size]
		case name[0] < 'A' || name[0] > 'Z':
			return errors.New("git's index is split or sparse, which Nexus cannot write; " +
				"run git update-index --no-split-index, or git sparse-checkout disable")
		}
		data = data[8+size:]
	}
	return nil
}

func (ix *index) search(path string) int {
	i, _ := slices.BinarySearchFunc(ix.entries, []byte(path), func(e indexEntry, p []byte) int { return bytes.Compare(e.path, p) })
	return i
}

func (ix *index) hasUnder(folder string) bool {
	i := ix.search(folder)
	return i < len(ix.entries) && bytes.HasPrefix(ix.entries[i].path, []byte(folder))
}

func (ix *index) unmerged() bool {
	return slices.ContainsFunc(ix.entries, func(e indexEntry) bool { return binary.BigEndian.Uint16(e.fixed[flagsAt:])&stageMask != 0 })
}

// apply stages updates, which are sorted by path, and leaves every other entry.
// A new entry has no stat data, so git compares its content once.
func (ix *index) apply(updates []Update) {
	gone := map[int]bool{}
	drop := func(path string) {
		for i := ix.search(path); i < len(ix.entries); i++ {
			if p := string(ix.entries[i].path); p != path && (!strings.HasSuffix(path, "/") || !strings.HasPrefix(p, path)) {
				break
			}
			gone[i] = true
		}
	}
	stale := map[string]bool{"": true}
	var added []indexEntry
	for _, u := range updates {
		drop(u.Path)
		for i, c := range []byte(u.Path) {
			if c == '/' {
				stale[u.Path[:i+1]] = true
				if u.Blob != "" {
					drop(u.Path[:i]) // a file where a folder now is
				}
			}
		}
		if u.Blob != "" {
			drop(u.Path + "/")
			stale[u.Path+"/"] = true
			e, id := indexEntry{fixed: make([]byte, fixedSize), path: []byte(u.Path)}, plumbing.NewHash(u.Blob)
			binary.BigEndian.PutUint32(e.fixed[modeAt:], uint32(u.mode))
			copy(e.fixed[idAt:], id[:])
			binary.BigEndian.PutUint16(e.fixed[flagsAt:], uint16(min(len(u.Path), maxNameLength)))
			added = append(added, e)
		}
	}
	merged := make([]indexEntry, 0, len(ix.entries)+len(added))
	for i, e := range ix.entries {
		for len(added) > 0 && bytes.Compare(added[0].path, e.path) < 0 {
			merged, added = append(merged, added[0]), added[1:]
		}
		// Git distrusts an entry as young as the index. A newer index would hide
		// that, so the size goes, as in git's own "racily clean" handling.
		if binary.BigEndian.Uint32(e.fixed[mtimeAt:]) >= ix.written {
			binary.BigEndian.PutUint32(e.fixed[sizeAt:], 0)
		}
		if !gone[i] {
			merged = append(merged, e)
		}
	}
	ix.entries = append(merged, added...)
	var tree bytes.Buffer
	if invalidate(bufio.NewReader(bytes.NewReader(ix.cacheTree)), &tree, "", stale) != nil {
		tree.Reset()
	}
	ix.cacheTree = tree.Bytes()
}

// invalidate copies one folder of the cache of tree ids, with those under it,
// and forgets the id of each stale folder.
func invalidate(in *bufio.Reader, out *bytes.Buffer, folder string, stale map[string]bool) error {
	name, _ := in.ReadString(0)
	counts, err := in.ReadString('\n')
	if err != nil {
		return err
	}
	files, rest, _ := strings.Cut(counts, " ")
	children, err := strconv.Atoi(strings.TrimSpace(rest))
	var id []byte
	if err == nil && !strings.HasPrefix(files, "-") {
		id, err = in.Peek(sha1.Size)
	}
	if name != "\x00" {
		folder += name[:len(name)-1] + "/"
	}
	if stale[folder] {
		fmt.Fprintf(out, "%s-1 %s", name, rest)
	} else {
		fmt.Fprintf(out, "%s%s%s", name, counts, id)
	}
	_, _ = in.Discard(len(id)) // they were peeked
	for ; children > 0 && err == nil; children-- {
		err = invalidate(in, out, folder, stale)
	}
	return err
}

func (ix *index) encode() []byte {
	version, size := uint32(2), 64+len(ix.cacheTree)
	for _, e := range ix.entries {
		if size += len(e.fixed) + len(e.path) + 8; len(e.fixed) > fixedSize {
			version = 3
		}
	}
	out := append(make([]byte, 0, size), "DIRC"...)
	out = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(out, version), uint32(len(ix.entries)))
	var zeros [8]byte
	for _, e := range ix.entries {
		out = append(append(append(out, e.fixed...), e.path...), zeros[:padding(len(e.fixed)+len(e.path))]...)
	}
	if len(ix.cacheTree) > 0 {
		out = append(binary.BigEndian.AppendUint32(append(out, "TREE"...), uint32(len(ix.cacheTree))), ix.cacheTree...)
	}
	sum := sha1.Sum(out) //nolint:gosec // see the import
	return append(out, sum[:]...)
}
