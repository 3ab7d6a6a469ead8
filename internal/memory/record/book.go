package record

import (
	"cmp"
	"slices"
	"time"

	"nexus/internal/meaning/vectors"
	"nexus/internal/memory/handoffnote"
	"nexus/internal/parallel"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/vault"
)

// Book is every record of a vault as it stood at one moment. It is for one goroutine.
type Book struct {
	// Sections and Records come oldest first.
	Sections []*Section
	Records  []*Record

	snap *vault.Snapshot
	// byID also has the id of each line that says a standing record again.
	byID     map[string]*Record
	byPlace  map[place]*Section
	messages map[string]bool
	replay
	stems    *stemCache
	subjects map[string]*subjects // by project
	space    *vectors.Space
}

// Read returns the records as they stand now.
func Read(snap *vault.Snapshot, now time.Time) (*Book, error) {
	return read(snap, now, func(*Section) bool { return true }) // another clone's clock may be ahead
}

// ReadAsOf returns the records as they stood at a moment.
func ReadAsOf(snap *vault.Snapshot, then time.Time) (*Book, error) {
	last := then.In(snap.Schema.Location).Format(moment.Minute)
	return read(snap, then, func(s *Section) bool { return s.When <= last })
}

func read(snap *vault.Snapshot, now time.Time, counts func(*Section) bool) (*Book, error) {
	sections, err := readSections(snap)
	if err != nil {
		return nil, err
	}
	lines := 0
	for _, s := range sections {
		lines += len(s.Lines)
	}
	b := &Book{snap: snap, byID: make(map[string]*Record, lines), replay: newReplay(lines)}
	for _, s := range sections {
		if counts(s) {
			b.play(s)
		}
	}
	b.settle(now.In(snap.Schema.Location).Format(time.DateOnly))
	return b, nil
}

// readSections returns those of all notes, oldest first.
func readSections(snap *vault.Snapshot) ([]*Section, error) {
	notes := handoffnote.All(snap)
	sections := make([][]*Section, len(notes))
	errs := make([]error, len(notes))
	parallel.Each(len(notes), func(i int) { sections[i], errs[i] = sectionsOf(snap, notes[i]) })
	all := slices.Concat(sections...)
	slices.SortStableFunc(all, func(a, b *Section) int { return cmp.Compare(a.When, b.When) })
	return all, cmp.Or(errs...)
}

func sectionsOf(snap *vault.Snapshot, f *vault.File) ([]*Section, error) {
	data, err := f.Read()
	project := handoffnote.ProjectOf(snap, f)
	var sections []*Section
	for _, s := range handoffnote.Parse(data) {
		sections = append(sections, newSection(s, f.Path, project))
	}
	return sections, err
}

// ByID returns the record that a line with exactly this id says, or nil.
func (b *Book) ByID(id string) *Record { return b.byID[id] }

// Standing returns the records that hold and that keep accepts, oldest first.
func (b *Book) Standing(keep func(*Record) bool) (records []*Record) {
	for _, r := range b.Records {
		if r.Stands() && keep(r) {
			records = append(records, r)
		}
	}
	return records
}

// ByProject returns the standing records of each project, in the order of their names.
// Those with no project come first. A note that the snapshot ignores is left out.
func (b *Book) ByProject() [][]*Record {
	projects := map[string][]*Record{}
	for _, r := range b.Standing(b.IsPublished) {
		projects[r.Project] = append(projects[r.Project], r)
	}
	var all [][]*Record
	for _, records := range projects {
		all = append(all, records)
	}
	slices.SortFunc(all, func(a, b []*Record) int { return cmp.Compare(a[0].Project, b[0].Project) })
	return all
}

// IsPublished reports whether a record's words may go into another note.
func (b *Book) IsPublished(r *Record) bool {
	f := b.snap.File(r.Path)
	return f == nil || !f.Ignored // there is none before a project's first record is written
}

// ProjectNamed returns the name that a project's records have, which is another once its page has been renamed.
func (b *Book) ProjectNamed(name string) string { return handoffnote.Project(b.snap, name) }

// LineAt returns the line of a note that starts at a number, with its section. Both are nil where none does.
func (b *Book) LineAt(path string, number int) (*Section, *handoffnote.Line) {
	if b.byPlace == nil {
		b.byPlace = map[place]*Section{}
		for _, s := range b.Sections {
			for _, l := range s.Lines {
				b.byPlace[place{s.Path, l.First}] = s
			}
		}
	}
	s := b.byPlace[place{path, number}]
	if s == nil {
		return nil, nil
	}
	return s, &s.Lines[slices.IndexFunc(s.Lines, func(l handoffnote.Line) bool { return l.First == number })]
}

type place struct {
	path string
	line int
}

// Message returns as much of a line as the entry that wrote it has for a message, where none was given.
func Message(text string) string { return note.Clip(text, 200) }

// HasText reports whether an entry's message is only that of a record.
func (b *Book) HasText(message string) bool {
	if b.messages == nil {
		b.messages = map[string]bool{}
		for _, r := range b.Records {
			b.messages[Message(r.Text)] = true
		}
	}
	return b.messages[message]
}
