package reference

import (
	"slices"

	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// IsMendable reports whether Nexus rewrites the links of the files in a place.
func IsMendable(place schema.Place) bool {
	return place != schema.Raw && place != schema.Log && place != schema.Steering
}

// HasNamesake counts a.png and a.png.md as such, since one link can name either.
func HasNamesake(snap *vault.Snapshot, file string) bool {
	return len(snap.Namesakes(file))+len(snap.Namesakes(file+".md"))+len(snap.Namesakes(filename.TrimMD(file))) > 0
}

// Fits returns the files that a link's name may open from a note: one, or those that tie.
func Fits(snap *vault.Snapshot, from, name string) []*vault.File {
	file, tied := snap.Resolve(from, name)
	if file == nil || tied != nil {
		return tied
	}
	return []*vault.File{file}
}

// WouldTakeAny reports whether a new file at a path would take over a link that leads elsewhere.
func WouldTakeAny(snap *vault.Snapshot, file string) bool {
	return wouldTake(snap, file, func(*vault.File) bool { return true })
}

// WouldTakeFixed is WouldTakeAny for the links that Nexus cannot lengthen.
func WouldTakeFixed(snap *vault.Snapshot, file string) bool {
	return wouldTake(snap, file, func(f *vault.File) bool { return !IsMendable(f.Place) })
}

func wouldTake(snap *vault.Snapshot, file string, counts func(*vault.File) bool) bool {
	if snap.File(file) != nil || !HasNamesake(snap, file) {
		return false
	}
	with := snap.Draft()
	with.Put(file, []byte{})
	arrival := with.File(file)
	for _, f := range snap.Files() {
		isTaken := func(link note.Link) bool {
			was, _ := snap.Resolve(f.Path, link.Name())
			return was != nil && slices.Contains(Fits(with.Snapshot, f.Path, link.Name()), arrival)
		}
		if f.Rev != "" && counts(f) && slices.ContainsFunc(All(snap, f), isTaken) {
			return true
		}
	}
	return false
}
