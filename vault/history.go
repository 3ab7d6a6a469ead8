package vault

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"
	"unsafe"

	"nexus/internal/fault"
	"nexus/internal/parallel"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/message"
	"nexus/schema"
)

// Entry is one entry of the log. It has these fields and methods:
//
//	Entry
//	  ID         string     twelve hex digits
//	  Time       time.Time  when it was written
//	  Agent      string     who acted, or "external" for edits that Nexus found
//	  Action     string     what was done, such as "write" or "move"
//	  Message    string     what the agent said of it
//	  Project    string     the project that the agent was on, if any
//	  For        string     the agent addressed, if any
//	  ApprovedBy string     whoever let a proposal through
//	  Changes    []Change   one for each file
//	  Folders    []Folder   the folders that moved as a whole
//	  Foreign    bool       another tool wrote it, so it has only a date, a message and an id made from its text
//
//	  Format() string          the entry as it is written to the log
//	  HasSum(sum string) bool  whether Sum would return sum
//	  Paths() []string         each path that it names, both ends of a move included
//	  Subject() string         the start of the message, on one line
//	  Sum() string             a fingerprint of what it says
//
//	Change
//	  Kind    Kind    a string: created, changed, moved, removed, accepted, mended or generated
//	  Path    string  the file, from the vault's root
//	  From    string  where a moved file was
//	  Old     string  the abbreviated rev before; empty if there was no file
//	  New     string  the abbreviated rev after; empty if there is no file
//	  Added   int     lines added
//	  Removed int     lines removed
//
//	  Asked() bool  whether someone asked for it, rather than Nexus adding it
//
//	Folder
//	  From string  where it was
//	  To   string  where it went
type Entry = logfile.Entry

// History returns the entries of the log and its archives in the order written,
// each id once. It has every entry from since on, and may have earlier ones.
func (v *Vault) History(since time.Time) ([]Entry, error) {
	// A date in an archive's name is local to whoever wrote it.
	earliest := since.AddDate(0, 0, -2)
	for {
		archives, err := v.archives()
		if err != nil {
			return nil, err
		}
		files := slices.DeleteFunc(slices.Clone(archives), func(file string) bool {
			closed, ok := logfile.ArchiveDate(file)
			return ok && closed.Before(earliest)
		})
		entries, err := v.readLogs(append(files, v.Schema.Layout.Log))
		if err != nil {
			return nil, err
		}
		if now, _ := v.archives(); slices.Equal(archives, now) { // else the log rotated meanwhile
			return entries, nil
		}
	}
}

// Latest returns the last n entries for which keep is true, oldest first. It
// reads no more archives than it must.
func (v *Vault) Latest(n int, keep func(*Entry) bool) ([]Entry, error) {
	closed, err := v.archiveDates()
	if err != nil {
		return nil, err
	}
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

// archiveDates returns the days on which the archives were closed, the latest first.
func (v *Vault) archiveDates() ([]time.Time, error) {
	archives, err := v.archives()
	if err != nil {
		return nil, err
	}
	var closed []time.Time
	for _, file := range archives {
		if date, ok := logfile.ArchiveDate(file); ok {
			closed = append(closed, date)
		}
	}
	slices.SortFunc(closed, func(a, b time.Time) int { return b.Compare(a) })
	return closed, nil
}

// FindEntry returns the entry with an id, of which the first four characters will do if no other shares them.
func (v *Vault) FindEntry(id string) (*Entry, error) {
	const shortest, whole = 4, 12
	id = strings.ToLower(strings.Trim(id, " `"))
	if len(id) < shortest {
		return nil, fault.New(fault.NotFound, "there is no entry %q", id).
			WithHint("Give an id from %s, or at least its first 4 characters.", message.Verb("log"))
	}
	wanted := 0 // all that start so
	if len(id) == whole {
		wanted = 1
	}
	found, err := v.Latest(wanted, func(e *Entry) bool { return strings.HasPrefix(e.ID, id) })
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, fault.New(fault.NotFound, "there is no entry %s", id).
			WithHint("%s lists them.", message.Verb("log"))
	case len(found) > 1:
		return nil, fault.New(fault.Usage, "%s is the start of both %s and %s", id, found[0].ID, found[1].ID).
			WithHint("Give the whole id.")
	}
	return &found[0], nil
}

func (v *Vault) archives() ([]string, error) {
	layout := &v.Schema.Layout
	var files []string
	for _, folder := range slices.Compact([]string{layout.Archive, path.Dir(layout.Log)}) {
		names, err := v.list(folder)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if !strings.HasPrefix(name, "log-") {
				continue
			}
			if file := path.Join(folder, name); file != layout.Log && layout.Place(file) == schema.Log {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	return files, nil
}

// readLogs reads archives in the order of their numbers, and then the last file, which is the live log.
func (v *Vault) readLogs(files []string) ([]Entry, error) {
	type part struct {
		number  int
		entries []Entry
		err     error
	}
	parts := make([]part, len(files))
	parallel.Each(len(files), func(i int) {
		data, err := v.readOwn(files[i])
		text := unsafe.String(unsafe.SliceData(data), len(data)) // data is not used again
		parts[i] = part{number: logfile.Part(text), entries: logfile.Parse(text, v.Schema.Location), err: err}
	})
	archived := parts[:len(parts)-1]
	slices.SortStableFunc(archived, func(a, b part) int { return cmp.Compare(a.number, b.number) })
	total := 0
	for _, p := range parts {
		if p.err != nil {
			return nil, p.err
		}
		total += len(p.entries)
	}
	entries := make([]Entry, 0, total)
	seen := make(map[string]struct{}, total)
	for _, p := range parts {
		for i := range p.entries {
			e := &p.entries[i]
			if _, again := seen[e.ID]; !again {
				seen[e.ID] = struct{}{}
				entries = append(entries, *e)
			}
		}
	}
	return entries, nil
}
