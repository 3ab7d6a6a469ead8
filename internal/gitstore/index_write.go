package gitstore

import (
	"bufio"
	"bytes"
	"crypto/sha1" //nolint:gosec // git's checksum
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// with returns the index that stages updates, which are sorted by path, and leaves every other entry.
// A new entry has no stat data, so git compares its content once.
func (ix *index) with(updates []Update) *index {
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
				if u.Exists() {
					drop(u.Path[:i]) // a file where a folder now is
				}
			}
		}
		if u.Exists() {
			drop(u.Path + "/")
			stale[u.Path+"/"] = true
			e, id := indexEntry{fixed: make([]byte, fixedSize), path: []byte(u.Path)}, plumbing.NewHash(u.Blob)
			binary.BigEndian.PutUint32(e.fixed[modeAt:], uint32(u.Mode))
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
			e.fixed = slices.Clone(e.fixed)
			binary.BigEndian.PutUint32(e.fixed[sizeAt:], 0)
		}
		if !gone[i] {
			merged = append(merged, e)
		}
	}
	var tree bytes.Buffer
	if invalidate(bufio.NewReader(bytes.NewReader(ix.cacheTree)), &tree, "", stale) != nil {
		tree.Reset()
	}
	return &index{entries: append(merged, added...), cacheTree: tree.Bytes()}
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
