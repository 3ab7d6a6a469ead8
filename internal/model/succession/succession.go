// Package succession tells which pages and sources have ended, and what took their place.
//
// It reads the conventions that people use: a status, superseded_by on the old page, or supersedes on the new one.
package succession

import (
	"iter"
	"slices"
	"strings"

	"nexus/internal/model/life"
	"nexus/schema"
	"nexus/vault"
)

// The fields that Nexus writes.
const (
	SupersededBy = "superseded_by"
	Supersedes   = "supersedes"
	// PreviousVersion is a source's, and names those that it is a later version of.
	PreviousVersion = "previous_version"
)

// The statuses of what has ended with none of its own that says so.
const (
	Superseded = "superseded"
	Outdated   = "outdated"
)

var (
	successorFields = []string{
		SupersededBy, "superseded-by", "superseded by", "supersededBy", "superceded_by", "replaced_by", "replaced-by",
	}
	predecessorFields = []string{Supersedes, "supercedes", "replaces"}
)

// IsField reports whether a page names what it replaces, or what has replaced it, under a key.
func IsField(key string) bool {
	is := func(field string) bool { return strings.EqualFold(field, key) }
	return slices.ContainsFunc(successorFields, is) || slices.ContainsFunc(predecessorFields, is)
}

// Table knows what follows each file of a snapshot. It is safe for concurrent use.
type Table struct {
	snap *vault.Snapshot
	// claimed holds the files that say that they replace a file.
	claimed map[*vault.File][]*vault.File
}

// Of reads the claims of all a snapshot's notes.
func Of(snap *vault.Snapshot) Table { return Among(snap, slices.Values(snap.Files())) }

// OfSources is Of for the versions of sources alone.
func OfSources(snap *vault.Snapshot) Table {
	var sources []*vault.File
	for _, folder := range snap.Schema.Layout.Raw {
		sources = append(sources, snap.Under(folder)...)
	}
	return Among(snap, slices.Values(sources))
}

// Among is Of for a caller who knows that no other notes make a claim.
func Among(snap *vault.Snapshot, claimants iter.Seq[*vault.File]) Table {
	t := Table{snap: snap, claimed: map[*vault.File][]*vault.File{}}
	for f := range claimants {
		for _, old := range t.resolve(f, claimsOf(f)) {
			// A page replaces no source, and a source no page.
			if (old.Place == schema.Raw) == (f.Place == schema.Raw) {
				t.claimed[old] = append(t.claimed[old], f)
			}
		}
	}
	return t
}

// MakesClaim reports whether a note says that it replaces another.
func MakesClaim(f *vault.File) bool { return len(claimsOf(f)) > 0 }

// claimsOf returns the names of what a note replaces. One that is only proposed, or was turned down, replaces nothing.
func claimsOf(f *vault.File) []string {
	switch {
	case !f.IsNote() || f.Ignored || f.Place == schema.Template:
		return nil
	case f.Place == schema.Raw: // whose other fields are its author's
		return f.List(PreviousVersion)
	}
	names := namesIn(f, predecessorFields)
	if len(names) > 0 && life.NeverHeld(f.Status()) {
		return nil
	}
	return names
}

// Fate is what has become of a file.
type Fate struct {
	// Status is the file's own, or else the word for its end. It is empty for one that has neither.
	Status   string
	HasEnded bool
	// Successors took its place. One that has ended may have none.
	Successors []*vault.File
}

// FateOf goes by the fields alone, and so reads no file.
func (t Table) FateOf(f *vault.File) Fate {
	if f.Place == schema.Raw {
		return t.fateOfSource(f)
	}
	return t.fateBy(f, f.Text("status"))
}

// FateAsWritten also reads the status that a page with no such field gives at the top of its text.
func (t Table) FateAsWritten(f *vault.File) Fate {
	if f.Place == schema.Raw || !f.IsNote() || f.Status() != "" {
		return t.FateOf(f)
	}
	data, _ := f.Read() // lint reports a file that cannot be read
	return t.fateBy(f, statusInText(data))
}

func (t Table) fateOfSource(f *vault.File) Fate {
	if later := t.claimed[f]; len(later) > 0 {
		return Fate{Status: Outdated, HasEnded: true, Successors: later}
	}
	return Fate{}
}

func (t Table) fateBy(f *vault.File, status string) Fate {
	word, named := life.Split(status)
	names := namesIn(f, successorFields)
	if named != "" {
		names = append(names, named)
	}
	fate := Fate{Status: word, HasEnded: !life.Of(status).Holds(), Successors: t.resolve(f, names)}
	for _, claimant := range t.claimed[f] {
		if !slices.Contains(fate.Successors, claimant) {
			fate.Successors = append(fate.Successors, claimant)
		}
	}
	isReplaced := len(names)+len(fate.Successors) > 0
	if isReplaced && (!fate.HasEnded || word == "archived") {
		fate.Status, fate.HasEnded = Superseded, true
	}
	return fate
}

// Heirs returns the files that stand at the ends of the line from one that has ended.
func (t Table) Heirs(f *vault.File) (heirs []*vault.File) {
	line := []*vault.File{f}
	for i := 0; i < len(line); i++ {
		fate := t.FateAsWritten(line[i])
		if !fate.HasEnded && i > 0 {
			heirs = append(heirs, line[i])
		}
		for _, next := range fate.Successors {
			if !slices.Contains(line, next) { // two pages may name each other
				line = append(line, next)
			}
		}
	}
	return heirs
}

// IsEmpty reports whether no note claims to replace another.
func (t Table) IsEmpty() bool { return len(t.claimed) == 0 }

// WithEarlier returns some files, and all that they say they replace, at any remove.
func (t Table) WithEarlier(files []*vault.File) []*vault.File {
	line := slices.Clone(files)
	for i := 0; i < len(line); i++ {
		for _, earlier := range t.resolve(line[i], claimsOf(line[i])) {
			if !slices.Contains(line, earlier) {
				line = append(line, earlier)
			}
		}
	}
	return line
}

// NamesSuccessor reports whether a page's fields say that something has replaced it.
func NamesSuccessor(f *vault.File) bool { return len(namesIn(f, successorFields)) > 0 }

// Predecessors returns the files that a note says it replaces.
func Predecessors(snap *vault.Snapshot, f *vault.File) []*vault.File {
	return Table{snap: snap}.resolve(f, claimsOf(f))
}

// Field returns the values of a note's field that are not blank, and the files that they name.
func Field(snap *vault.Snapshot, f *vault.File, key string) (values []string, files []*vault.File) {
	values = namesIn(f, []string{key})
	return values, Table{snap: snap}.resolve(f, values)
}
