package refactor

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/indexpage"
	"nexus/schema"
	"nexus/vault"
)

// References returns the name in each link and sources entry of a file.
func References(snap *vault.Snapshot, f *vault.File) []string {
	var names []string
	for _, link := range f.Note().Links {
		names = append(names, link.Name())
	}
	for _, source := range snap.Sources(f) {
		names = append(names, strings.ReplaceAll(source.Name, `\`, "/"))
	}
	return append(names, f.List(dependsOn)...)
}

// dependsOn is a field whose plain values name pages.
const dependsOn = "depends_on"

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
}

func (m Mender) moved(file string) string { return cmp.Or(m.Moves[file], file) }

// Mend rewrites the link targets.
func (m Mender) Mend(p *change.Plan) error {
	m.after = p.After.Snapshot
	before, moves := m.Before, m.Moves
	if len(moves) == 0 {
		return nil
	}
	// Only a link to one of these names, or in a moved file, can change its meaning.
	affected := map[string]bool{}
	for from, to := range moves {
		affected[filename.Fold(filename.Stem(from))], affected[filename.Fold(filename.Stem(to))] = true, true
	}
	var left []string
	for _, f := range before.Files() {
		file := m.moved(f.Path)
		if f.IsNote() && f.Head().Unreadable.Text != "" {
			if data, _ := f.Read(); bytes.Contains(data, []byte("[[")) || bytes.Contains(data, []byte("](")) {
				p.Warn("unreadable", file, "its links were not looked at: %s", f.Head().Unreadable.Text)
			}
		}
		if m.Done[file] || f.Rev == "" || !slices.ContainsFunc(References(before, f), func(name string) bool {
			return (file != f.Path || affected[filename.Fold(filename.Stem(name))]) && m.rename(f.Path, name, note.Wiki) != ""
		}) && !filename.IsCanvas(file) {
			continue
		}
		place := before.Schema.Layout.Place(file)
		if place == schema.Raw || place == schema.Log || place == schema.Steering {
			if !filename.IsCanvas(file) {
				left = append(left, file)
			}
			continue
		}
		regenerated := place == schema.Index || indexpage.IsCatalogue(before.Schema, file)
		err := p.Update(file, change.Mended, func(data []byte) ([]byte, error) {
			return Rewrite(before, f, data, func(name string, link note.Link) note.Retarget {
				if link.Generated && regenerated {
					return note.Retarget{}
				}
				return note.Retarget{Name: m.rename(f.Path, name, link.Form)}
			})
		})
		if err != nil {
			return err
		}
	}
	WarnOfAbsent(p)
	if len(left) > 0 {
		p.Warn("broken-link", "", "links in %s were left as they are: Nexus does not mend raw files, the log or owner-only files", message.List(left, 10))
	}
	return nil
}

// Rewrite gives to each link and each plain sources entry of a file, the latter as a citation.
func Rewrite(snap *vault.Snapshot, f *vault.File, data []byte, to func(name string, link note.Link) note.Retarget) ([]byte, error) {
	data, err := note.Relink(f.Path, data, func(link note.Link) note.Retarget { return to(link.Name(), link) })
	if err != nil || !f.IsNote() {
		return data, err
	}
	renamed := map[string]string{}
	for _, source := range snap.Sources(f) {
		if len(note.LinksIn(source.Text)) > 0 || source.File == nil && !source.Missing {
			continue
		}
		if name := to(strings.ReplaceAll(source.Name, `\`, "/"), note.Link{Form: note.Citation}).Name; name != "" {
			renamed[source.Text] = strings.Replace(source.Text, source.Name, name, 1)
		}
	}
	data, err = note.MapItems(data, dependsOn, func(name string) string {
		if len(note.LinksIn(name)) > 0 {
			return name
		}
		return cmp.Or(to(name, note.Link{Form: note.Wiki, Field: dependsOn}).Name, name)
	})
	if err != nil {
		return nil, err
	}
	return note.MapItems(data, snap.Schema.Key("sources"), func(text string) string { return cmp.Or(renamed[text], text) })
}

// rename returns what a name in the file that was at from must become, or "".
// It keeps the name's form where that leads to the right file, and else gives the full path.
func (m Mender) rename(from, name string, form note.Form) string {
	was, wasTied := m.Before.Resolve(from, name)
	if was == nil || name == "" {
		return ""
	}
	here, want := m.moved(from), m.moved(was.Path)
	if form == note.CanvasFile {
		if want == was.Path {
			return ""
		}
		return want
	}
	leads := func(name string, mayTie bool) bool {
		is, tied := m.after.Resolve(here, name)
		return is != nil && is.Path == want && (tied == nil || mayTie)
	}
	if leads(name, wasTied != nil) {
		return ""
	}
	if is, _ := m.after.Resolve(here, name); is == nil && m.MayBreak != nil && m.MayBreak(from) {
		return ""
	}
	spell := func(file string) string {
		if filename.IsNote(name) {
			return file
		}
		return filename.TrimMD(file)
	}
	relative, _ := filepath.Rel(path.Dir(here), want)
	relative = filepath.ToSlash(relative)
	is := func(file string) bool { return filename.Same(filename.TrimMD(file), filename.TrimMD(was.Path)) }
	var first string
	switch depth, parts := strings.Count(name, "/"), strings.Split(want, "/"); {
	case name[0] == '/':
		first = "/" + want
	case strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../"):
		if first = relative; !strings.HasPrefix(relative, "../") {
			first = "./" + relative
		}
	case depth > 0 && is(name):
		first = want
	case depth > 0 && form != note.Wiki && form != note.Citation && is(path.Join(path.Dir(from), name)):
		first = relative
	default:
		first = path.Join(parts[max(0, len(parts)-1-depth):]...)
	}
	for _, candidate := range []string{spell(first), spell(want)} {
		if leads(candidate, false) {
			return candidate
		}
	}
	return want
}

// WarnOfAbsent says that a sparse checkout hides some links.
func WarnOfAbsent(p *change.Plan) {
	if absent := p.Before.AbsentNotes(); len(absent) > 0 {
		p.Warn("broken-link", "", "links in %s that this sparse checkout leaves out were not looked at", message.Count(len(absent), lang.Notes))
	}
}
