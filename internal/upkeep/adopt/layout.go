package adopt

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"nexus/internal/model/reference"
	"nexus/internal/model/schemafile"
	"nexus/internal/model/sparename"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/schema"
	"nexus/vault"
)

// These names are folded.
var (
	rawFolders      = []string{"raw", "_raw"}
	templateFolders = []string{"templates", "шаблоны"}
	// reservedFolders are Nexus's own, or hold no pages by convention.
	reservedFolders = []string{"ops", "mocs", "briefings", "plans", "logs", "node_modules", "_archive", "_meta"}
	// repositoryNotes at the top tell of the folder, and are no pages.
	repositoryNotes = []string{"readme", "license", "changelog", "contributing"}
)

var (
	// typeFolders at the top show a wiki that is kept by type, with no folder of its own.
	typeFolders = []string{"entities", "concepts", "comparisons", "queries"}
	// teamFolders are those that the first team writes to in such a wiki.
	teamFolders = []string{"entities", "concepts", "projects", "decisions", "queries", "incubations"}
)

// top stands for the vault's root among its folders.
const top = "."

// topFolder returns the first folder of a path, or top.
func topFolder(file string) string {
	if folder, _, isNested := strings.Cut(file, "/"); isNested {
		return folder
	}
	return top
}

// findFolders finds those of the sources, the templates and the daily notes.
func (s *Survey) findFolders(snap *vault.Snapshot) {
	for _, f := range snap.Files() {
		folder := topFolder(f.Path)
		switch name := filename.Fold(folder); {
		case slices.Contains(rawFolders, name):
			s.Raw = []string{folder}
		case slices.Contains(templateFolders, strings.TrimLeft(name, "0123456789 ._-")):
			s.Templates = []string{folder}
		}
	}
	if set := templateFoldersSet(snap); len(set) > 0 {
		s.Templates = set
	}
	s.Daily, s.dailyFormat = dailyNotesSet(snap)
}

func (s *Survey) findLogAndIndex(snap *vault.Snapshot) {
	var logs, indexes []string
	for _, f := range snap.Files() {
		if isLog(f) {
			logs = append(logs, f.Path)
		}
		if isIndex(f) {
			indexes = append(indexes, f.Path)
		}
	}
	byDepth := func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") }
	if len(logs) > 0 {
		s.Log = slices.MinFunc(logs, byDepth)
		s.Kind = LLMWiki
	}
	if len(indexes) > 0 {
		s.Index = slices.MinFunc(indexes, byDepth)
	}
	s.Log = harmlessName(snap, s.Log)
	s.Index = harmlessName(snap, s.Index)
}

// chooseSchemaFile takes the spare one where SCHEMA.md would take over links, or clash with a note by its case.
func (s *Survey) chooseSchemaFile(snap *vault.Snapshot) {
	own := ownSchemaNote(snap)
	isInTheWay := own != nil && own.Path != schemafile.Usual
	spare, _ := snap.Read(schemafile.Spare) // which has lost its rules
	if isInTheWay || spare != nil || reference.WouldTakeAny(snap, schemafile.Usual) {
		s.Schema = schemafile.Spare
	}
}

// ownSchemaNote returns the SCHEMA.md that a folder has, in any case, or nil.
func ownSchemaNote(snap *vault.Snapshot) *vault.File {
	f, _ := snap.Resolve("", "/"+schemafile.Usual)
	return f
}

// harmlessName returns a path for a new file at which it takes over no link.
func harmlessName(snap *vault.Snapshot, file string) string {
	takesLinks := func(file string) bool { return reference.WouldTakeAny(snap, file) }
	if !takesLinks(file) {
		return file
	}
	return filename.Free(sparename.Of(file), takesLinks)
}

func isIndex(f *vault.File) bool {
	file := filename.Fold(f.Path)
	return file == "index.md" || file == "wiki/index.md"
}

// isLog takes a log.md at the top or in wiki on trust, and one in another first folder if it has entries.
func isLog(f *vault.File) bool {
	if filename.Fold(path.Base(f.Path)) != "log.md" || strings.Count(f.Path, "/") > 1 {
		return false
	}
	switch folder := filename.Fold(topFolder(f.Path)); {
	case folder == top, folder == "wiki":
		return true
	case slices.Contains(rawFolders, folder), slices.Contains(templateFolders, folder):
		return false
	}
	data, _ := f.Read()
	return len(logfile.Parse(string(data), time.UTC)) > 0
}

// notesByFolder returns the notes that could be pages, by their first folder.
func (s *Survey) notesByFolder(snap *vault.Snapshot) map[string][]*vault.File {
	notes := map[string][]*vault.File{}
	for _, f := range snap.Files() {
		folder := topFolder(f.Path)
		switch {
		case !f.IsNote(), s.hasOtherUse(f):
		case folder == top && slices.Contains(repositoryNotes, filename.Fold(filename.Stem(f.Path))):
		case folder == top, s.mayHoldPages(folder):
			notes[folder] = append(notes[folder], f)
		}
	}
	return notes
}

func (s *Survey) hasOtherUse(f *vault.File) bool {
	if f.Place == schema.Steering || f.Place == schema.Log || f.Path == s.Index || f.Path == s.Log {
		return true
	}
	if s.Daily != "" && s.Daily != top && filename.Under(f.Path, s.Daily) {
		return true
	}
	return slices.ContainsFunc(s.Templates, func(folder string) bool { return filename.Under(f.Path, folder) })
}

func (s *Survey) mayHoldPages(folder string) bool {
	isTaken := slices.Contains(s.Raw, folder) || slices.Contains(reservedFolders, filename.Fold(folder))
	return !isTaken && filename.Unportable(folder) == ""
}

// chooseWiki settles the wiki's folders and the kind of vault, and returns the pages.
func (s *Survey) chooseWiki(notes map[string][]*vault.File) []*vault.File {
	folders := slices.Sorted(maps.Keys(notes))
	for _, folder := range folders {
		if filename.Fold(folder) == "wiki" {
			s.Kind = LLMWiki
			s.Wiki = []string{folder}
			return notes[folder]
		}
	}
	isByType := slices.ContainsFunc(folders, func(folder string) bool { return slices.Contains(typeFolders, folder) })
	if !isByType && len(notesIn(notes, folders)) < minPages {
		s.Kind = NewVault
		return nil
	}
	folders, pages := foldersOfPages(notes, folders)
	if isByType {
		s.keepByType(folders)
		return pages
	}
	s.Wiki = append([]string{"wiki"}, folders...) // agents' new pages get a folder of their own
	if s.Kind == NewVault {
		s.Kind = Notes
		s.minLinks = 0
	}
	return pages
}

func notesIn(notes map[string][]*vault.File, folders []string) (all []*vault.File) {
	for _, folder := range folders {
		all = append(all, notes[folder]...)
	}
	return all
}

// foldersOfPages takes the notes at the top for pages only where that is how the
// vault is kept: they are a quarter of all. The whole vault is then the wiki.
func foldersOfPages(notes map[string][]*vault.File, folders []string) ([]string, []*vault.File) {
	all := notesIn(notes, folders)
	if isAtLeast(25, len(notes[top]), len(all)) {
		return []string{top}, all
	}
	folders = slices.DeleteFunc(folders, func(folder string) bool { return folder == top })
	return folders, notesIn(notes, folders)
}

func (s *Survey) keepByType(folders []string) {
	s.Kind = LLMWiki
	s.Wiki = folders
	s.projects = "projects"
	if folders[0] == top {
		return
	}
	for _, folder := range teamFolders {
		if !slices.Contains(s.Wiki, folder) {
			s.Wiki = append(s.Wiki, folder)
		}
	}
}

// isAtLeast reports whether a part is that many percent of a whole.
func isAtLeast(percent, part, whole int) bool { return part*100 >= whole*percent }
