package change

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"nexus/internal/fault"
	"nexus/internal/model/reference"
	"nexus/internal/text/filename"
)

// textTypes are the extensions that are taken as meant. Any other name, such as
// "Release 2.1" or "Node.js", is a note's.
var textTypes = []string{
	".md", ".canvas", ".base", ".txt", ".json", ".jsonl", ".yaml", ".yml",
	".toml", ".csv", ".tsv", ".svg", ".html", ".css", ".xml",
}

// Destination turns a typed path into the path of the file to write. It returns as
// clash the existing file whose name differs only in case.
func (p *Plan) Destination(typed string) (file, clash string, err error) {
	if strings.HasSuffix(typed, "/") || strings.HasSuffix(typed, `\`) {
		return "", "", fault.New(fault.Usage, "%s names a folder", typed).WithHint("Add the page's name.")
	}
	if file, err = p.Before.Locate(typed); err != nil {
		return "", "", err
	}
	if file == "." {
		return "", "", fault.New(fault.Usage, "%s is the vault itself", typed).WithHint("Add the page's name.")
	}
	if p.lacksExtension(file) {
		return p.Destination(typed + ".md")
	}
	if occupant := p.Occupant(file); occupant != "" {
		file = occupant
	}
	exists := p.After.File(file) != nil
	switch {
	case exists && differInCase(path.Base(file), path.Base(withSlashes(typed))):
		clash = file
	case !exists && !filename.Hidden(file):
		composed := path.Join(path.Dir(file), norm.NFC.String(path.Base(file)))
		file = p.MatchFolderCase(composed)
	}
	return file, clash, nil
}

func (p *Plan) lacksExtension(file string) bool {
	hasTextType := slices.Contains(textTypes, strings.ToLower(path.Ext(file)))
	return !hasTextType && !filename.Hidden(file) && p.After.File(file) == nil
}

// differInCase is false for two Unicode forms of one name, which nobody can tell apart as they type.
func differInCase(a, b string) bool {
	return filename.Same(a, b) && norm.NFC.String(a) != norm.NFC.String(b)
}

func withSlashes(typed string) string { return strings.ReplaceAll(typed, `\`, "/") }

// CaseClash is the refusal of a name that Windows and macOS take for another's.
func (p *Plan) CaseClash(typed, existing string) error {
	name := filename.Stem(withSlashes(typed)) + path.Ext(existing)
	free := p.FreePath(path.Join(path.Dir(existing), name))
	return fault.New(fault.Invalid,
		"cannot create %s beside %s: on Windows and macOS they are one file", typed, existing).
		WithHint("Change that page, or use this name: %s", free)
}

// Occupant returns the file that is at a path, or would be the same file on
// Windows or macOS, or "".
func (p *Plan) Occupant(file string) string {
	if f, _ := p.After.Resolve("", "/"+file); f != nil && filename.Same(f.Path, file) {
		return f.Path
	}
	return ""
}

// IsFree reports whether nothing is at a path, and a file there would take over no link that Nexus cannot lengthen.
func (p *Plan) IsFree(file string) bool {
	isEmpty := p.Occupant(file) == "" && len(p.After.Under(file)) == 0
	return isEmpty && !reference.WouldTakeFixed(p.After.Snapshot, file)
}

// FreePath returns file, or file with a number if that name is not free.
func (p *Plan) FreePath(file string) string {
	return filename.Free(file, func(candidate string) bool { return !p.IsFree(candidate) })
}

// MatchFolderCase gives a new file's folders the case that this plan already gave them.
func (p *Plan) MatchFolderCase(file string) string {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if len(p.After.Under(folder)) > 0 {
			break
		}
		if spelling, found := p.plannedSpelling(folder); found {
			return spelling + file[len(folder):]
		}
	}
	return file
}

// plannedSpelling returns a folder as the first file that the plan creates in it spells it.
func (p *Plan) plannedSpelling(folder string) (spelling string, found bool) {
	prefix := filename.Fold(folder) + "/"
	depth := strings.Count(prefix, "/")
	for _, s := range p.steps {
		if s.creates() && strings.HasPrefix(filename.Fold(s.Path), prefix) {
			names := strings.Split(s.Path, "/")
			return path.Join(names[:depth]...), true
		}
	}
	return "", false
}
