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

	"nexus/internal/storage/disk"

	"github.com/go-git/go-git/v5/plumbing"
)

// with returns the index that stages updates, which are sorted by path, and leaves every other entry.
// With no working tree to look at, a new entry has no stat data.
func (ix *index) with(updates []Update, w *WorkTree) *index {
	gone := map[int]bool{}
	drop := func(path string) {
		for i := ix.search(path); i < len(ix.entries) && ix.entries[i].isAt(path); i++ {
			gone[i] = true
		}
	}
	stale := map[string]bool{"": true}
	var added []indexEntry
	for _, u := range updates {
		drop(u.Path)
		for i, c := range []byte(u.Path) {
			if c != '/' {
				continue
			}
			stale[u.Path[:i+1]] = true
			if u.Exists() {
				drop(u.Path[:i]) // a file where a folder now is
			}
		}
		if u.Exists() {
			drop(u.Path + "/")
			stale[u.Path+"/"] = true
			added = append(added, ix.entryFor(u, w))
		}
	}
	merged := make([]indexEntry, 0, len(ix.entries)+len(added))
	for i, e := range ix.entries {
		for len(added) > 0 && bytes.Compare(added[0].path, e.path) < 0 {
			merged = append(merged, added[0])
			added = added[1:]
		}
		if gone[i] {
			continue
		}
		// Git distrusts an entry as young as the index. A newer index would hide
		// that, so if the file differs the size goes, as in git's own "racily clean" handling.
		isRacy := binary.BigEndian.Uint32(e.fixed[mtimeAt:]) >= ix.written
		if isRacy && e.size() > 0 && !w.isUnchanged(e) {
			e.fixed = slices.Clone(e.fixed)
			binary.BigEndian.PutUint32(e.fixed[sizeAt:], 0)
		}
		merged = append(merged, e)
	}
	return &index{entries: append(merged, added...), cacheTree: ix.cacheTreeWithout(stale)}
}

// isAt reports whether the entry is the file at path, or lies in it if path ends in a slash.
func (e indexEntry) isAt(path string) bool {
	if strings.HasSuffix(path, "/") {
		return strings.HasPrefix(string(e.path), path)
	}
	return string(e.path) == path
}

// entryFor returns the entry that stages an update.
func (ix *index) entryFor(u Update, w *WorkTree) indexEntry {
	e := indexEntry{fixed: make([]byte, fixedSize), path: []byte(u.Path)}
	id := plumbing.NewHash(u.Blob)
	binary.BigEndian.PutUint32(e.fixed[modeAt:], uint32(u.Mode))
	copy(e.fixed[idAt:], id[:])
	binary.BigEndian.PutUint16(e.fixed[flagsAt:], uint16(min(len(u.Path), maxNameLength)))
	if old, tracked := ix.entry(u.Path); tracked && u.Absent { // git goes on overlooking it
		e.fixed = append(e.fixed[:flagsAt], old.fixed[flagsAt:]...)
		return e
	}
	if w != nil && u.Rev != "" && u.Mode.IsFile() {
		w.stamp(e, u.Rev)
	}
	return e
}

// cacheTreeWithout forgets the ids of the stale folders. A cache that cannot be read is dropped whole.
func (ix *index) cacheTreeWithout(stale map[string]bool) []byte {
	var tree bytes.Buffer
	in := bufio.NewReader(bytes.NewReader(ix.cacheTree))
	if err := invalidate(in, &tree, "", stale); err != nil {
		return nil
	}
	return tree.Bytes()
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
	version := uint32(2)
	size := 64 + len(ix.cacheTree)
	for _, e := range ix.entries {
		size += len(e.fixed) + len(e.path) + 8
		if len(e.fixed) > fixedSize {
			version = 3
		}
	}
	out := make([]byte, 0, size)
	out = append(out, "DIRC"...)
	out = binary.BigEndian.AppendUint32(out, version)
	out = binary.BigEndian.AppendUint32(out, uint32(len(ix.entries)))
	var zeros [8]byte
	for _, e := range ix.entries {
		out = append(out, e.fixed...)
		out = append(out, e.path...)
		out = append(out, zeros[:padding(len(e.fixed)+len(e.path))]...)
	}
	if len(ix.cacheTree) > 0 {
		out = append(out, "TREE"...)
		out = binary.BigEndian.AppendUint32(out, uint32(len(ix.cacheTree)))
		out = append(out, ix.cacheTree...)
	}
	sum := sha1.Sum(out) //nolint:gosec // see the import
	return append(out, sum[:]...)
}

// maxVerified bounds a file that is read only for the index's sake.
const maxVerified = 4 << 20

// stamp gives an entry its file's stat data. Without that, git reset --keep and
// the like take the file for edited until git status has looked at it.
func (w *WorkTree) stamp(e indexEntry, rev string) {
	file := w.repo.onDisk(string(e.path))
	stat, err := statOf(file)
	if err != nil || stat[sizeAt/4] > maxVerified {
		return
	}
	// The read comes second, so a save in between leaves times that do not match.
	if data, _, err := disk.Read(file); err != nil || w.repo.objectID(blobKind, data) != rev {
		return
	}
	stat[modeAt/4] = uint32(e.mode())
	for i, field := range stat {
		binary.BigEndian.PutUint32(e.fixed[4*i:], field)
	}
}

// statData is an entry's first fields: ctime and mtime, each in seconds and nanoseconds,
// then dev, ino, mode, uid, gid and size.
type statData [10]uint32

func (w *WorkTree) isUnchanged(e indexEntry) bool {
	file := string(e.path)
	if e.size() > maxVerified || !e.mode().IsFile() || w.Conversion(file).NeedsGit() {
		return false
	}
	data, exists, _ := disk.Read(w.repo.onDisk(file))
	return exists && w.Holds(e.blob(), file, data)
}
