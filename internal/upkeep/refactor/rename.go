package refactor

import (
	"path"
	"path/filepath"
	"strings"

	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/vault"
)

// written is a name as a file wrote it before the moves.
type written struct {
	// in is the old path of that file.
	in   string
	name string
	form note.Form
}

// rename returns what a reference's name must become, or "" if it can stay.
func (m Mender) rename(ref written) string {
	was, rivalsBefore := m.Before.Resolve(ref.in, ref.name)
	if was == nil || ref.name == "" {
		return ""
	}
	meant := m.Before.Meant(ref.in, ref.name)
	here := m.moved(ref.in)
	want := m.moved(meant.Path)
	is, rivals := m.after.Resolve(here, ref.name)
	switch becameAmbiguous := rivals != nil && rivalsBefore == nil; {
	case ref.form == note.CanvasFile && want == was.Path:
		return ""
	case is == nil, becameAmbiguous, ref.form == note.CanvasFile:
	case is.Path == want && (rivals == nil || meant == was):
		return ""
	case is.Path == m.moved(was.Path) && m.after.Meant(here, ref.name).Path == want: // it is as ambiguous as it was
		return ""
	}
	return m.spelled(ref, meant)
}

// spelled names a file, as it will be after the moves, in a reference's place.
// It keeps the name's style where that leads to the right file, and else gives the full path.
func (m Mender) spelled(ref written, meant *vault.File) string {
	here := m.moved(ref.in)
	want := m.moved(meant.Path)
	if ref.form == note.CanvasFile { // which is always a full path
		return want
	}
	for _, candidate := range []string{ref.restyled(meant.Path, here, want), want} {
		if !filename.IsNote(ref.name) {
			candidate = filename.TrimMD(candidate)
		}
		if m.leadsOnlyTo(here, candidate, want) {
			return candidate
		}
	}
	return want
}

func (m Mender) leadsOnlyTo(here, name, want string) bool {
	is, rivals := m.after.Resolve(here, name)
	return is != nil && is.Path == want && rivals == nil
}

// restyled names the file want, from the note here, in the style in which the reference named the file was.
func (ref written) restyled(was, here, want string) string {
	relative, _ := filepath.Rel(path.Dir(here), want) // both start at the vault's root
	relative = filepath.ToSlash(relative)

	namesOldFile := func(name string) bool { return filename.Same(filename.TrimMD(name), filename.TrimMD(was)) }
	depth := strings.Count(ref.name, "/")
	startsWithDots := strings.HasPrefix(ref.name, "./") || strings.HasPrefix(ref.name, "../")
	mayBeRelative := ref.form != note.Wiki && ref.form != note.Citation
	switch {
	case strings.HasPrefix(ref.name, "/"):
		return "/" + want
	case startsWithDots && strings.HasPrefix(relative, "../"):
		return relative
	case startsWithDots:
		return "./" + relative
	case depth > 0 && namesOldFile(ref.name):
		return want
	case depth > 0 && mayBeRelative && namesOldFile(path.Join(path.Dir(ref.in), ref.name)):
		return relative
	}
	return lastParts(want, depth+1)
}

func lastParts(file string, count int) string {
	parts := strings.Split(file, "/")
	return path.Join(parts[max(0, len(parts)-count):]...)
}
