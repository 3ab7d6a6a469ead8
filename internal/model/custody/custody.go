// Package custody works out, from the log alone, what each source and each
// steering file should hold, and which changes to a source are harmless.
package custody

import (
	"bytes"
	"path"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/model/schemafile"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// Seal is the last version of a file that was written through Nexus or accepted.
type Seal struct {
	// Rev is abbreviated. It is empty for a file that should not be there.
	Rev string
	// Entry set it.
	Entry *vault.Entry
	// Loose marks a clip that a person dropped into raw, and may go on tidying
	// until a page cites it.
	Loose bool
}

// Steers reports whether a file is the schema or a policy.
func Steers(file string) bool {
	if schemafile.Is(file) {
		return true
	}
	return strings.HasPrefix(file, ".agents/") && path.Dir(file) == ".agents" && filename.IsNote(file)
}

// Seals replays the whole log, and returns the seal of each source and steering file.
func Seals(history []vault.Entry, layout *schema.Layout) map[string]Seal {
	seals := map[string]Seal{}
	isSource := sourceTest(layout)
	for i := range history {
		e := &history[i]
		for _, c := range e.Changes {
			if c.Kind == logfile.Generated || c.Kind == logfile.Mended && Steers(c.Path) {
				continue
			}
			if e.Agent == policy.External {
				if isSource(c.Path) {
					applyOutsideChange(seals, e, c)
				}
				continue
			}
			delete(seals, c.From)
			if !isSource(c.Path) && !Steers(c.Path) {
				continue
			}
			if c.New == "" {
				delete(seals, c.Path)
			} else {
				seals[c.Path] = Seal{Rev: c.New, Entry: e}
			}
		}
	}
	return seals
}

// sourceTest returns a test for sources that remembers folders, since a long log names the same few again and again.
func sourceTest(layout *schema.Layout) func(file string) bool {
	holdsSources := map[string]bool{}
	return func(file string) bool {
		folder, _ := path.Split(file)
		holds, known := holdsSources[folder]
		if !known {
			holds = layout.Place(folder+"x") == schema.Raw
			holdsSources[folder] = holds
		}
		return holds && layout.Place(file) == schema.Raw
	}
}

// applyOutsideChange applies a line that records what someone did to a source behind Nexus's back.
func applyOutsideChange(seals map[string]Seal, e *vault.Entry, c logfile.Change) {
	seal, sealed := seals[c.Path]
	if moved, ok := seals[c.From]; ok && !Steers(c.From) {
		seal, sealed = moved, true
		delete(seals, c.From)
	}
	switch {
	case c.Kind == logfile.Accepted && c.New == "":
		delete(seals, c.Path)
		return
	case c.Kind == logfile.Accepted:
		seal.Rev = c.New
		seal.Entry = e
	case !sealed && (c.Kind == logfile.Created || c.Kind == logfile.Moved):
		seal = Seal{Rev: c.New, Entry: e, Loose: true}
	case !sealed:
		seal = Seal{Rev: c.Old, Entry: e, Loose: true}
	}
	// A change that was not excused when it was recorded never will be.
	if c.Kind != logfile.Accepted && !note.SameRev(c.New, seal.Rev) && !accepts(e, c.Path) {
		seal.Loose = false
	}
	seals[c.Path] = seal
}

func accepts(e *vault.Entry, file string) bool {
	return slices.ContainsFunc(e.Changes, func(c logfile.Change) bool {
		return c.Kind == logfile.Accepted && c.Path == file
	})
}

// Excused reports whether a source that differs from its seal does so by
// ordinary use of Obsidian. recorded gives a page as it was before the change.
func Excused(snap *vault.Snapshot, file string, seal Seal, recorded func(path string) []byte) bool {
	f := snap.File(file)
	if seal.Loose && (f == nil || !wasCited(snap, f, recorded)) {
		return true
	}
	if f == nil || !f.IsNote() || seal.Rev == "" {
		return false
	}
	now, err := f.Read()
	if err != nil {
		return false
	}
	before, err := store.Store{Root: snap.Root}.Versions().Read(seal.Entry.ID, file, seal.Rev)
	return err == nil && onlyRelinked(snap, file, before, now)
}

// wasCited reports whether a page that cites a source did so before the source changed.
func wasCited(snap *vault.Snapshot, source *vault.File, recorded func(path string) []byte) bool {
	return slices.ContainsFunc(snap.Citers(source), func(page *vault.File) bool {
		before := recorded(page.Path)
		if before == nil {
			return false
		}
		unchanged := note.Rev(before) == page.Rev
		return unchanged || bytes.Contains(before, []byte(filename.Stem(source.Path)))
	})
}

// onlyRelinked reports whether two versions differ only in links that follow a renamed file.
func onlyRelinked(snap *vault.Snapshot, file string, before, after []byte) bool {
	blank := func(data []byte) []byte {
		data, _ = note.Relink(file, data, func(note.Link) note.Retarget { return note.Retarget{Name: "x"} })
		return data
	}
	olds, news := note.Parse(before).Links, note.Parse(after).Links
	if len(olds) != len(news) || len(olds) == 0 || !bytes.Equal(blank(before), blank(after)) {
		return false
	}
	for i := range olds {
		if olds[i].Target != news[i].Target && !followsRename(snap, file, olds[i], news[i]) {
			return false
		}
	}
	return true
}

// followsRename reports whether a changed link leads to a file, and led to none or to one of the same name.
func followsRename(snap *vault.Snapshot, file string, before, after note.Link) bool {
	is, _ := snap.Resolve(file, after.Name())
	if is == nil {
		return false
	}
	was, _ := snap.Resolve(file, before.Name())
	return was == nil || filename.Same(path.Base(was.Path), path.Base(is.Path))
}
