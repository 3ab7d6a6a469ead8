// Package custody works out, from the log alone, what each source and each
// steering file should hold, and which changes to a source are harmless.
package custody

import (
	"bytes"
	"path"
	"slices"

	policy "nexus/agents-policy"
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

// Steers reports whether a file is SCHEMA.md or a policy.
func Steers(file string) bool {
	return file == "SCHEMA.md" || len(file) > 8 && file[:8] == ".agents/" && path.Dir(file) == ".agents" && filename.IsNote(file)
}

// Seals replays the whole log, and returns the seal of each source and steering file.
func Seals(history []vault.Entry, layout *schema.Layout) map[string]Seal {
	seals := map[string]Seal{}
	raw := map[string]bool{} // by folder
	isRaw := func(file string) bool {
		folder, _ := path.Split(file)
		is, known := raw[folder]
		if !known {
			is = layout.Place(folder+"x") == schema.Raw
			raw[folder] = is
		}
		return is && layout.Place(file) == schema.Raw
	}
	for i := range history {
		e := &history[i]
		for _, c := range e.Changes {
			switch guarded := isRaw(c.Path) || Steers(c.Path); {
			case c.Kind == logfile.Generated:
			case e.Agent != policy.External:
				delete(seals, c.From)
				if guarded && c.New != "" {
					seals[c.Path] = Seal{Rev: c.New, Entry: e}
				} else if guarded {
					delete(seals, c.Path)
				}
			case isRaw(c.Path):
				outside(seals, e, c)
			}
		}
	}
	return seals
}

// outside applies a line that records what someone did to a source behind Nexus's back.
func outside(seals map[string]Seal, e *vault.Entry, c logfile.Change) {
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
		seal.Rev, seal.Entry = c.New, e
	case !sealed && (c.Kind == logfile.Created || c.Kind == logfile.Moved):
		seal = Seal{Rev: c.New, Entry: e, Loose: true}
	case !sealed:
		seal = Seal{Rev: c.Old, Entry: e, Loose: true}
	}
	// A change that was not excused when it was recorded never will be.
	if c.Kind != logfile.Accepted && !note.SameRev(c.New, seal.Rev) && !slices.ContainsFunc(e.Changes, func(other logfile.Change) bool {
		return other.Kind == logfile.Accepted && other.Path == c.Path
	}) {
		seal.Loose = false
	}
	seals[c.Path] = seal
}

// Excused reports whether a source that differs from its seal does so by
// ordinary use of Obsidian. recorded gives a page as it was before the change.
func Excused(snap *vault.Snapshot, file string, seal Seal, recorded func(path string) []byte) bool {
	f := snap.File(file)
	if seal.Loose && (f == nil || !slices.ContainsFunc(snap.Citers(f), func(page *vault.File) bool {
		before := recorded(page.Path)
		return before != nil && (note.Rev(before) == page.Rev || bytes.Contains(before, []byte(filename.Stem(file))))
	})) {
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
		was, _ := snap.Resolve(file, olds[i].Name())
		is, _ := snap.Resolve(file, news[i].Name())
		if olds[i].Target != news[i].Target && (is == nil || was != nil && !filename.Same(path.Base(was.Path), path.Base(is.Path))) {
			return false
		}
	}
	return true
}
