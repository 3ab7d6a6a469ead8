package vault

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/parallel"
	"nexus/internal/storage/catalog"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/internal/text/shortid"
	"nexus/schema"
)

// Snapshot is the files of a vault at one moment. Files under a dot folder are
// not part of it, as they are not in Obsidian. It is safe for concurrent use.
type Snapshot struct {
	*Vault
	files []*File // by path

	names   deferred[map[string][]*File] // by folded base name
	graph   deferred[graph]
	guesses deferred[*guesses]
	log     deferred[wholeLog]
	trees   sync.Map // whether each pair of folders has many twins
}

// wholeLog is what came of reading all the history.
type wholeLog struct {
	entries []Entry
	err     error
}

type deferred[T any] struct {
	once  sync.Once
	built atomic.Bool
	value T
}

func (l *deferred[T]) get(build func() T) T {
	l.once.Do(func() {
		l.value = build()
		l.built.Store(true)
	})
	return l.value
}

// ready returns the value if it has been built, and never waits.
func (l *deferred[T]) ready() (value T) {
	if l.built.Load() {
		return l.value
	}
	return value
}

// Log returns the whole History, which it reads once. The caller must not change it.
func (s *Snapshot) Log() ([]Entry, error) {
	log := s.log.get(func() wholeLog {
		entries, err := s.History(time.Time{})
		return wholeLog{entries, err}
	})
	return log.entries, log.err
}

// Snapshot looks at every file, and parses those that changed since the last
// look. A file that cannot be read is there, with the reason in its Head.
func (v *Vault) Snapshot() *Snapshot { return v.snapshot("catalog", nil) }

// SnapshotOf is Snapshot of some folders alone, which is quicker. Links that lead out of them resolve to nothing.
func (v *Vault) SnapshotOf(folder string, more ...string) *Snapshot {
	folders := append([]string{folder}, more...)
	return v.snapshot("catalog-"+shortid.Of(folders...), folders)
}

func (v *Vault) snapshot(cache string, only []string) *Snapshot {
	layout := &v.Schema.Layout
	records := catalog.Load(catalog.Options{
		Root:     v.Root,
		File:     v.store.CachePath(cache),
		Only:     only,
		Key:      layout.Log + " " + layout.Archive + " " + strings.Join(layout.Raw, " "),
		IsSource: func(path string) bool { return layout.Place(path) == schema.Raw },
		IsLog:    func(path string) bool { return layout.Place(path) == schema.Log },
		Prepare: func() error {
			if v.assumed {
				return errors.ErrUnsupported
			}
			return v.store.Prepare()
		},
	})
	s := &Snapshot{Vault: v, files: make([]*File, len(records))}
	files := make([]File, len(records))
	parallel.Each(len(records), func(i int) {
		r, f := &records[i], &files[i]
		f.Path = r.Path
		f.Rev = r.Rev
		f.Size = r.Size
		f.modified = r.Modified
		f.facts = r.Facts
		f.index = int32(i)
		s.files[i] = v.placed(f)
	})
	s.addAbsent()
	return s
}

func (s *Snapshot) addAbsent() {
	var absent []*File
	for _, path := range s.absent.Paths {
		if filename.Hidden(path) || s.File(path) != nil {
			continue
		}
		place := s.Schema.Layout.Place(path)
		absent = append(absent, &File{Path: path, Place: place, Ignored: true, Absent: true, vault: s.Vault})
	}
	if len(absent) > 0 {
		s.files = append(s.files, absent...)
		slices.SortFunc(s.files, byPath)
	}
}

func byPath(a, b *File) int { return strings.Compare(a.Path, b.Path) }

// AbsentNotes returns the notes that a sparse checkout leaves out. Nothing is known of their fields and links.
func (v *Vault) AbsentNotes() []string {
	return slices.DeleteFunc(slices.Clone(v.absent.Paths), func(path string) bool {
		return !filename.IsNote(path) || filename.Hidden(path) || v.Schema.Layout.Place(path) == schema.Log
	})
}

// Ignoring returns a snapshot in which these files too are link targets only. That is s itself if there are none.
func (s *Snapshot) Ignoring(ignored func(path string) bool) *Snapshot {
	files := slices.Clone(s.files)
	parallel.Each(len(files), func(i int) {
		if f := files[i]; !f.Ignored && ignored(f.Path) {
			files[i] = f.copyAt(f.Path)
			files[i].Ignored = true
		}
	})
	if slices.Equal(files, s.files) {
		return s
	}
	return &Snapshot{Vault: s.Vault, files: files}
}

// placed fills in what the schema says of a file's path, and returns the file.
func (v *Vault) placed(f *File) *File {
	f.vault = v
	f.Place = v.Schema.Layout.Place(f.Path)
	f.Ignored = v.Schema.Ignores(f.Path)
	if f.Place == schema.Wiki && f.Rev == "" && f.facts == "" { // a symlink
		f.Place = schema.Other
	}
	return f
}

// Files returns every file, sorted by path. The caller must not change the slice.
func (s *Snapshot) Files() []*File { return s.files }

// Pages yields the wiki pages that are not ignored, by path.
func (s *Snapshot) Pages() iter.Seq[*File] {
	return func(yield func(*File) bool) {
		for _, f := range s.files {
			if f.Place == schema.Wiki && !f.Ignored && !yield(f) {
				return
			}
		}
	}
}

// position returns where a path is among the files, or where it would be.
func (s *Snapshot) position(path string) (i int, exists bool) {
	return slices.BinarySearchFunc(s.files, path, func(f *File, path string) int {
		return strings.Compare(f.Path, path)
	})
}

// File returns the file at exactly this path, or nil.
func (s *Snapshot) File(path string) *File {
	if i, ok := s.position(path); ok {
		return s.files[i]
	}
	return nil
}

// Under returns the files in a folder, at any depth, sorted by path.
func (s *Snapshot) Under(folder string) []*File {
	from, _ := s.position(folder + "/")
	to, _ := s.position(folder + "0") // the byte after the slash
	return s.files[from:to:to]
}

func baseKey(path string) string { return filename.Fold(path[strings.LastIndexByte(path, '/')+1:]) }

func (s *Snapshot) byName() map[string][]*File {
	return s.names.get(func() map[string][]*File {
		names := make(map[string][]*File, len(s.files))
		own := slices.Clone(s.files) // a file with a name of its own gets its slice out of this one
		var keys strings.Builder     // side by side, they stay in the processor's cache
		keys.Grow(24 * len(s.files))
		for i, f := range s.files {
			start := keys.Len()
			keys.WriteString(baseKey(f.Path))
			key := keys.String()[start:]
			if others, ok := names[key]; ok {
				names[key] = append(others, f)
			} else {
				names[key] = own[i : i+1 : i+1]
			}
		}
		return names
	})
}

// Draft is a snapshot with changes tried out on it in memory. It is for one goroutine.
type Draft struct {
	*Snapshot
}

// Draft returns a copy of s to try changes on.
func (s *Snapshot) Draft() *Draft {
	return &Draft{Snapshot: &Snapshot{Vault: s.Vault, files: slices.Clone(s.files)}}
}

// Put sets the bytes of the file at path. Nil removes the file.
func (d *Draft) Put(path string, data []byte) {
	if data == nil || filename.Hidden(path) {
		d.set(path)
		return
	}
	f := d.placed(&File{Path: path, Rev: note.Rev(data), Size: int64(len(data)), data: data})
	n := note.ParseFile(path, data)
	f.note.Store(n)
	f.head.Store(&n.Head)
	d.set(path, f)
}

// SetRules has the draft read its files by another schema and team, as a change that rewrites those needs.
func (d *Draft) SetRules(rules *schema.Schema, team policy.Team) {
	changed := *d.Vault
	changed.Schema, changed.Team = rules, team
	files := make([]*File, len(d.files))
	for i, f := range d.files {
		files[i] = changed.placed(f.copyAt(f.Path))
		files[i].Absent = f.Absent
		files[i].Ignored = files[i].Ignored || f.Absent
	}
	d.Snapshot = &Snapshot{Vault: &changed, files: files}
}

// PutFile is Put with the content of another file, which it does not read.
func (d *Draft) PutFile(path string, content *File) { d.set(path, content.copyAt(path)) }

// set takes one file, or none.
func (d *Draft) set(path string, added ...*File) {
	if filename.Hidden(path) {
		return
	}
	i, exists := d.position(path)
	end := i
	if exists {
		end++
	}
	d.files = slices.Replace(d.files, i, end, added...)
	if names := d.names.value; names != nil {
		key := baseKey(path)
		others := slices.DeleteFunc(names[key], func(f *File) bool { return f.Path == path })
		names[key] = append(others, added...)
	}
	d.graph = deferred[graph]{}
	d.guesses = deferred[*guesses]{}
	d.trees.Clear()
}
