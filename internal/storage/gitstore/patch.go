package gitstore

import (
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// patch writes the tree that results from updates, which are sorted by path and
// lie under a prefix of the given length. Only changed trees are read or written.
// It returns "" for a folder that is left empty.
func (b *Batch) patch(id string, prefix int, updates []Update) (string, error) {
	before, err := b.repo.entries(id)
	if err != nil {
		return "", err
	}
	old := before // what is still to be copied
	entries := make([]treeEntry, 0, len(before)+len(updates))
	for len(updates) > 0 {
		name, _, isFolder := strings.Cut(updates[0].Path[prefix:], "/")
		next := updates[0].Entry
		count := 1 // of the updates that this name takes
		if isFolder {
			next = Entry{Mode: folder}
		}
		i, exists := find(old, treeEntry{name: name, mode: next.Mode}.sortName())
		if isFolder {
			under := updates[0].Path[:prefix+len(name)+1]
			for count < len(updates) && strings.HasPrefix(updates[count].Path, under) {
				count++
			}
			if exists {
				next.Blob = old[i].id()
			}
			next.Blob, err = b.patch(next.Blob, len(under), updates[:count])
			if err != nil {
				return "", err
			}
		}
		updates = updates[count:]
		entries = append(entries, old[:i]...)
		old = old[i:]
		if exists {
			old = old[1:]
		}
		if next.Exists() {
			rawID, _ := hex.DecodeString(next.Blob) // git or this package made it
			entries = append(entries, treeEntry{name, next.Mode, string(rawID)})
		}
	}
	entries = withoutClashes(append(entries, old...), before)
	if len(entries) == 0 && prefix > 0 {
		return "", nil
	}
	return b.add(treeKind, encodeTree(entries))
}

// withoutClashes drops the older of a file and a folder that share a name.
func withoutClashes(entries, before []treeEntry) []treeEntry {
	for i := 0; i < len(entries); i++ {
		if entries[i].mode != folder {
			continue
		}
		if loser, clash := find(entries, entries[i].name); clash {
			if _, wasFile := find(before, entries[i].name); !wasFile {
				loser = i
			}
			entries = slices.Delete(entries, loser, loser+1)
			i--
		}
	}
	return entries
}

func encodeTree(entries []treeEntry) []byte {
	data := make([]byte, 0, 64*len(entries))
	for _, e := range entries {
		data = strconv.AppendUint(data, uint64(e.mode), 8)
		data = append(data, ' ')
		data = append(data, e.name...)
		data = append(data, 0)
		data = append(data, e.rawID...)
	}
	return data
}
