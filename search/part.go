package search

import (
	"bytes"
	"strings"
	"sync"
	"time"

	"nexus/internal/memory/handoffnote"
	"nexus/internal/memory/record"
	"nexus/internal/model/chatnote"
	"nexus/internal/model/notekind"
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/lang"
	"nexus/schema"
	"nexus/vault"
)

// part is what a file holds that is a hit of its own: a line of a hand-off, or something said in the log.
type part struct {
	// line is where it starts, which tells it from the file's other parts.
	line int
	text string
}

func partsOf(snap *vault.Snapshot, f *vault.File, data []byte) (parts []part) {
	switch {
	case f.Place == schema.Log:
		for line, e := range saidIn(snap, data) {
			parts = append(parts, part{line, e.Message})
		}
	case notekind.IsHandoffs(snap, f.Path):
		for _, s := range handoffnote.Parse(data) {
			for _, l := range s.Lines {
				parts = append(parts, part{l.First, l.Text})
			}
		}
	}
	return parts
}

// withoutParts returns what is left of a file to be a hit as a whole. That is nothing of the log,
// whose other entries only repeat the names of pages.
func withoutParts(snap *vault.Snapshot, f *vault.File, data []byte) []byte {
	switch {
	case f.Place == schema.Log:
		return nil
	case notekind.IsHandoffs(snap, f.Path):
		return handoffnote.WithoutItems(data)
	case chatnote.Is(f):
		return chatnote.Plain(data)
	}
	return data
}

// saidIn returns the entries of say in a file of the log, by the line that has each one's id.
func saidIn(snap *vault.Snapshot, data []byte) map[int]*vault.Entry {
	if !bytes.Contains(data, []byte("] "+action.Say.Name+" | ")) {
		return nil
	}
	said := map[int]*vault.Entry{}
	line, rest := 1, data
	for _, e := range logfile.Parse(string(data), snap.Schema.Location) {
		if !action.Say.Is(e.Action) || e.Foreign {
			continue
		}
		if at := bytes.Index(rest, []byte("id `"+e.ID+"`")); at >= 0 {
			line += bytes.Count(rest[:at], []byte{'\n'})
			rest = rest[at:]
			said[line] = &e
		}
	}
	return said
}

// item is a part as it stands now.
type item struct {
	part
	// label leads its text in a result.
	label                string
	kind, anchor         string
	agent, date, project string
	// record is set for a line that makes one, and entry for what was said.
	record *record.Record
	entry  string
	said   time.Time
}

// items finds the parts that the index names. It reads each file once.
type items struct {
	snap *vault.Snapshot
	book func() (*record.Book, error)
	said map[*vault.File]map[int]*vault.Entry
}

func newItems(snap *vault.Snapshot, now time.Time) items {
	book := sync.OnceValues(func() (*record.Book, error) { return record.Read(snap, now) })
	return items{snap: snap, book: book, said: map[*vault.File]map[int]*vault.Entry{}}
}

// at returns the part of a file that starts on a line, or nil if the file has just changed.
func (all items) at(f *vault.File, line int) *item {
	if f.Place == schema.Log {
		return all.saidAt(f, line)
	}
	book, err := all.book()
	if err != nil { // a note has just gone, and is then no hit
		return nil
	}
	s, l := book.LineAt(f.Path, line)
	switch {
	case l == nil:
		return nil
	case l.Kind.MakesRecord():
		return all.ofRecord(book.ByID(l.ID))
	}
	return &item{
		part:    part{line, l.Text},
		label:   l.Kind.Label(lang.Lang(all.snap.Schema.Language)),
		kind:    string(l.Kind),
		anchor:  s.AnchorOf(l.Block),
		agent:   s.Agent,
		date:    s.Date(),
		project: s.Project,
	}
}

func (all items) ofRecord(r *record.Record) *item {
	return &item{
		part:    part{r.Line, r.Text},
		label:   r.Kind.Label(lang.Lang(all.snap.Schema.Language)),
		kind:    string(r.Kind),
		anchor:  r.Anchor(),
		agent:   r.Agent,
		date:    r.Date,
		project: r.Project,
		record:  r,
	}
}

func (all items) saidAt(f *vault.File, line int) *item {
	if all.said[f] == nil {
		data, _ := f.Read() // it has just rotated
		all.said[f] = saidIn(all.snap, data)
	}
	e := all.said[f][line]
	if e == nil {
		return nil
	}
	return &item{
		part:    part{line, e.Message},
		label:   strings.TrimSuffix(e.Agent+" → "+e.For, " → "),
		kind:    e.Action,
		agent:   e.Agent,
		date:    e.Time.In(all.snap.Schema.Location).Format(time.DateOnly),
		project: e.Project,
		entry:   e.ID,
		said:    e.Time,
	}
}

func (it *item) status() string {
	if it.record == nil {
		return ""
	}
	return string(it.record.Status)
}

// prior is a page's for what stands. What was done or said only tells of things.
func (it *item) prior() float64 {
	switch {
	case it.record == nil:
		return 0.8
	case it.record.Heir() == nil:
		return 0.6
	}
	return 1
}

// passes applies a filter. The part's own agent, date and status count, and its kind is a type.
func (it *item) passes(f Filter, file *vault.File) bool {
	hasType := len(f.Types) == 0 || oneOf(f.Types, it.kind) || oneOf(f.Types, file.Type())
	hasStatus := len(f.Statuses) == 0 || oneOf(f.Statuses, it.status())
	isRecent := f.Since.IsZero() || it.date >= f.Since.Format(time.DateOnly)
	return hasType && hasStatus && isRecent && f.MatchAgent(it.agent) && Filter{Tags: f.Tags, In: f.In}.Match(file)
}
