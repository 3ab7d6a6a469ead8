package refactor

import (
	"bytes"
	"cmp"

	"nexus/internal/change"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/indexpage"
	"nexus/schema"
	"nexus/vault"
)

// Mender keeps each link leading to the file that it led to before some moves.
type Mender struct {
	Before *vault.Snapshot
	// Moves holds each moved file's new path by its old one.
	Moves map[string]string
	// Done holds, by their new paths, the files to leave alone.
	Done map[string]bool
	// MayBreak, if set, tells the notes in which a link that leads nowhere afterwards is as it should be.
	MayBreak func(file string) bool

	after *vault.Snapshot
	// movedNames holds the folded stems that the moved files had and have.
	movedNames map[string]bool
}

// moved returns where a file is after the moves.
func (m Mender) moved(file string) string { return cmp.Or(m.Moves[file], file) }

// Mend rewrites the link targets.
func (m Mender) Mend(p *change.Plan) error {
	if len(m.Moves) == 0 {
		return nil
	}
	m.after = p.After.Snapshot
	m.movedNames = map[string]bool{}
	for from, to := range m.Moves {
		m.movedNames[foldedStem(from)] = true
		m.movedNames[foldedStem(to)] = true
	}
	var left []string
	for _, f := range m.Before.Files() {
		file := m.moved(f.Path)
		warnIfUnreadable(p, f, file)
		switch {
		case !m.mayNeedMending(f):
		case IsMendable(m.Before.Schema.Layout.Place(file)):
			if err := m.mendFile(p, f); err != nil {
				return err
			}
		case !filename.IsCanvas(file):
			left = append(left, file)
		}
	}
	WarnOfAbsent(p)
	if len(left) > 0 {
		p.Warn("broken-link", "",
			"links in %s were left as they are: Nexus does not mend raw files, the log or owner-only files",
			message.List(left, 10))
	}
	return nil
}

// IsMendable reports whether Nexus rewrites the links of the files in a place.
func IsMendable(place schema.Place) bool {
	return place != schema.Raw && place != schema.Log && place != schema.Steering
}

func foldedStem(name string) string { return filename.Fold(filename.Stem(name)) }

// mayNeedMending spares most files from being read. It is true of any canvas, whose cards are not among its references.
func (m Mender) mayNeedMending(f *vault.File) bool {
	file := m.moved(f.Path)
	if m.Done[file] || f.Rev == "" {
		return false
	}
	if filename.IsCanvas(file) {
		return true
	}
	for _, name := range References(m.Before, f) {
		// Only a link in a moved file, or to the name of one, can change its meaning.
		isAffected := file != f.Path || m.movedNames[foldedStem(name)]
		if isAffected && m.rename(reference{in: f.Path, name: name, form: note.Wiki}) != "" {
			return true
		}
	}
	return false
}

func (m Mender) mendFile(p *change.Plan, f *vault.File) error {
	file := m.moved(f.Path)
	rules := m.Before.Schema
	isRedrawn := rules.Layout.Place(file) == schema.Index || indexpage.IsCatalogue(rules, file)
	retarget := func(name string, link note.Link) note.Retarget {
		if link.Generated && isRedrawn {
			return note.Retarget{}
		}
		return note.Retarget{Name: m.rename(reference{in: f.Path, name: name, form: link.Form})}
	}
	return p.Update(file, change.Mended, func(data []byte) ([]byte, error) {
		return Rewrite(m.Before, f, data, retarget)
	})
}

// warnIfUnreadable names, by its new path, a note that cannot be parsed and seems to hold links.
func warnIfUnreadable(p *change.Plan, f *vault.File, file string) {
	if !f.IsNote() || f.Head().Unreadable.Text == "" {
		return
	}
	data, _ := f.Read()
	if bytes.Contains(data, []byte("[[")) || bytes.Contains(data, []byte("](")) {
		p.Warn("unreadable", file, "its links were not looked at: %s", message.Stored(f.Head().Unreadable.Text))
	}
}

// WarnOfAbsent says that a sparse checkout hides some links.
func WarnOfAbsent(p *change.Plan) {
	if absent := p.Before.AbsentNotes(); len(absent) > 0 {
		p.Warn("broken-link", "", "links in %s that this sparse checkout leaves out were not looked at",
			message.Count(len(absent), lang.Notes))
	}
}
