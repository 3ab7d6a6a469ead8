package vault

import (
	"cmp"
	"path"
	"slices"
	"time"
	"unsafe"

	"nexus/internal/storage/catalog"
	"nexus/internal/storage/logfile"
	"nexus/schema"
)

// Entry is one entry of the log.
type Entry = logfile.Entry

// History returns the entries of the log and its archives in the order written,
// each id once. It has every entry from since on, and may have earlier ones.
func (v *Vault) History(since time.Time) ([]Entry, error) {
	// A date in an archive's name is local to whoever wrote it.
	earliest := since.AddDate(0, 0, -2)
	for {
		archives := v.archives()
		files := slices.DeleteFunc(slices.Clone(archives), func(file string) bool {
			closed, ok := logfile.ArchiveDate(file)
			return ok && closed.Before(earliest)
		})
		entries, err := v.readLogs(append(files, v.Schema.Layout.Log))
		if err != nil || slices.Equal(archives, v.archives()) { // else the log rotated meanwhile
			return entries, err
		}
	}
}

// Latest returns the last n entries for which keep is true, oldest first. It
// reads no more archives than it must.
func (v *Vault) Latest(n int, keep func(*Entry) bool) ([]Entry, error) {
	var closed []time.Time
	for _, file := range v.archives() {
		if date, ok := logfile.ArchiveDate(file); ok {
			closed = append(closed, date)
		}
	}
	slices.SortFunc(closed, func(a, b time.Time) int { return b.Compare(a) })
	for depth := 1; ; depth *= 4 {
		var since time.Time
		if n > 0 && depth < len(closed) {
			since = closed[depth]
		}
		all, err := v.History(since)
		if err != nil {
			return nil, err
		}
		var kept []*Entry
		for i := range all {
			if !all[i].Time.Before(since) && keep(&all[i]) {
				kept = append(kept, &all[i])
			}
		}
		if len(kept) < n && !since.IsZero() {
			continue
		}
		slices.SortStableFunc(kept, func(a, b *Entry) int { return a.Time.Compare(b.Time) })
		if n > 0 {
			kept = kept[max(0, len(kept)-n):]
		}
		entries := make([]Entry, len(kept))
		for i, e := range kept {
			entries[i] = *e
		}
		return entries, nil
	}
}

func (v *Vault) archives() []string {
	layout := &v.Schema.Layout
	var files []string
	for _, folder := range slices.Compact([]string{layout.Archive, path.Dir(layout.Log)}) {
		for _, name := range v.list(folder) {
			if len(name) < 4 || name[:4] != "log-" {
				continue
			}
			if file := path.Join(folder, name); file != layout.Log && layout.Place(file) == schema.Log {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	return files
}

func (v *Vault) readLogs(files []string) ([]Entry, error) {
	type part struct {
		number  int
		entries []Entry
		err     error
	}
	parts := make([]part, len(files))
	catalog.Each(len(files), func(i int) {
		data, err := v.readOwn(files[i])
		text := unsafe.String(unsafe.SliceData(data), len(data)) // data is not used again
		parts[i] = part{logfile.Part(text), logfile.Parse(text, v.Schema.Location), err}
	})
	slices.SortStableFunc(parts[:len(parts)-1], func(a, b part) int { return cmp.Compare(a.number, b.number) })
	total := 0
	for _, p := range parts {
		if total += len(p.entries); p.err != nil {
			return nil, p.err
		}
	}
	entries, seen := make([]Entry, 0, total), make(map[string]struct{}, total)
	for _, p := range parts {
		for i := range p.entries {
			if _, again := seen[p.entries[i].ID]; !again {
				seen[p.entries[i].ID], entries = struct{}{}, append(entries, p.entries[i])
			}
		}
	}
	return entries, nil
}
