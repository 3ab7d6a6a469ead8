package store

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"nexus/internal/storage/gitrules"
	"nexus/internal/storage/gitstore"
)

// Baseline is what has been recorded of each file: the checked-out commit, with
// the entries that wait for their commit laid over it.
//
// It knows a version by an id: its blob's, or while it waits its rev. A blob's id
// is not the rev where git has converted the file.
type Baseline struct {
	tx      *Tx
	tree    gitstore.Tree
	treeErr error
	pending map[string]waitingFile
}

// waitingFile has no file where one was moved away.
type waitingFile struct {
	*file
	record *record
}

func (w waitingFile) id() string {
	if w.file == nil {
		return ""
	}
	return w.New
}

// Baseline returns the recorded state as of now.
func (tx *Tx) Baseline() *Baseline {
	b := &Baseline{tx: tx, treeErr: tx.repoErr, pending: map[string]waitingFile{}}
	if tx.repo != nil {
		b.tree, b.treeErr = tx.repo.HeadTree()
	}
	for _, r := range tx.pending {
		for _, f := range r.Files {
			if f.From != "" {
				b.pending[string(f.From)] = waitingFile{}
			}
		}
		for _, f := range r.Files {
			b.pending[string(f.Path)] = waitingFile{f, r}
		}
	}
	return b
}

// ID returns the id of a file's recorded version, or "" if it has none.
func (b *Baseline) ID(path string) (string, error) {
	if f, waits := b.pending[path]; waits {
		return f.id(), nil
	}
	if b.treeErr != nil {
		return "", nil
	}
	e, err := b.tree.Lookup(path)
	return e.Blob, err
}

// IDs returns the id of every recorded file. Submodules and real symlinks are left out.
func (b *Baseline) IDs() (map[string]string, error) {
	if b.treeErr != nil {
		return nil, b.treeErr
	}
	all, err := b.tree.All()
	ids := make(map[string]string, len(all))
	for _, d := range all {
		linkAsFile := d.New.Mode == gitstore.Symlink && !b.tx.repo.HasSymlinks()
		if d.New.Mode.IsFile() || linkAsFile {
			ids[d.Path] = d.New.Blob
		}
	}
	for path, f := range b.pending {
		ids[path] = f.id()
		if f.id() == "" || f.Ignored {
			delete(ids, path)
		}
	}
	return ids, err
}

// Rev returns the rev that a recorded version had on disk.
func (b *Baseline) Rev(path, id string) string {
	_, waits := b.pending[path]
	if waits || id == "" || b.treeErr != nil || b.tree.KeepsRev(path) {
		return id
	}
	return cmp.Or(rev(b.Read(path)), id)
}

// Read returns the recorded bytes of a file as it had them on disk, or nil if they cannot be had.
func (b *Baseline) Read(path string) []byte {
	f, waits := b.pending[path]
	switch {
	case !waits:
		return b.committed(path)
	case f.file == nil:
		return nil
	case f.isOnlyMoved():
		if data := b.tx.onDisk(f.file); data != nil {
			return data
		}
		return b.committed(string(f.From))
	}
	_ = f.record.load() // on failure there is no data
	return f.data
}

func (b *Baseline) committed(path string) []byte {
	if b.treeErr != nil {
		return nil
	}
	data, _ := b.tree.Read(path)
	if !b.tree.Conversion(path).Endings.CRLF {
		return data
	}
	// What Nexus or an editor wrote with LF, no checkout has given CRLF.
	if now, _ := b.tx.Read(path); now != nil && !bytes.Contains(now, []byte("\r\n")) {
		return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	return data
}

// Matches reports whether the recorded version with this id stands for data.
func (b *Baseline) Matches(path, id string, data []byte) bool {
	dataRev := rev(data)
	if id == dataRev {
		return true
	}
	if id == "" || data == nil || b.treeErr != nil {
		return false
	}
	if b.tx.equivalents.has(id, dataRev) {
		return true
	}
	holds := b.tx.WorkTree().Holds(id, path, data)
	if holds {
		b.tx.equivalents.add(id, dataRev)
	}
	return holds
}

// Version is a file on disk, with the id of its recorded version and its rev now.
type Version struct{ Path, ID, Rev string }

// Changed returns those that their recorded version does not stand for. It reads
// only the files that it has not seen with this rev, and asks a filter about many at once.
func (b *Baseline) Changed(versions []Version) []Version {
	isKnown := func(v Version) bool { return b.tx.equivalents.has(v.ID, v.Rev) }
	unknown := slices.DeleteFunc(slices.Clone(versions), isKnown)
	filtered := map[gitrules.Conversion][]Version{}
	for _, v := range unknown {
		if c := b.tx.WorkTree().Conversion(v.Path); c.NeedsGit() && v.ID != "" {
			filtered[c] = append(filtered[c], v)
		}
	}
	for alike := range maps.Values(filtered) {
		b.learnEquivalents(alike)
	}
	return slices.DeleteFunc(unknown, func(v Version) bool {
		if v.ID == "" {
			return false
		}
		if isKnown(v) {
			return true
		}
		data, _ := b.tx.Read(v.Path)
		return b.Matches(v.Path, v.ID, data)
	})
}

// learnEquivalents asks git at once about files that have one conversion.
func (b *Baseline) learnEquivalents(alike []Version) {
	paths := make([]string, len(alike))
	for i, v := range alike {
		paths[i] = v.Path
	}
	blobs, err := b.tx.WorkTree().BlobsOf(paths)
	if err != nil || len(blobs) != len(alike) { // each is then asked about alone
		return
	}
	for i, v := range alike {
		if blobs[i] != v.ID {
			continue
		}
		if data, _ := b.tx.Read(v.Path); rev(data) == v.Rev { // or git saw other bytes
			b.tx.equivalents.add(v.ID, v.Rev)
		}
	}
}

// CanRestore reports whether data would survive the file's being overwritten.
func (b *Baseline) CanRestore(path, id string, data []byte) bool {
	f := b.pending[path]
	onlyOnDisk := f.file != nil && f.Lazy && f.From == ""
	return b.Matches(path, id, data) && !onlyOnDisk
}
