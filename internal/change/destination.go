package change

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"nexus/internal/fault"
	"nexus/internal/text/filename"
)

// textTypes are the extensions that are taken as meant. Any other name, such as
// "Release 2.1" or "Node.js", is a note's.
var textTypes = []string{".md", ".canvas", ".base", ".txt", ".json", ".jsonl", ".yaml", ".yml", ".toml", ".csv", ".tsv", ".svg", ".html", ".css", ".xml"}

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
	name := path.Base(strings.ReplaceAll(typed, `\`, "/"))
	if !slices.Contains(textTypes, strings.ToLower(path.Ext(file))) && !filename.Hidden(file) && p.After.File(file) == nil {
		return p.Destination(typed + ".md")
	}
	if occupant := p.Occupant(file); occupant != "" {
		file = occupant
	}
	if have := path.Base(file); p.After.File(file) != nil && filename.Same(have, name) && norm.NFC.String(have) != norm.NFC.String(name) {
		clash = file
	}
	if p.After.File(file) == nil && !filename.Hidden(file) {
		file = p.MatchFolderCase(path.Join(path.Dir(file), norm.NFC.String(path.Base(file))))
	}
	return file, clash, nil
}

// CaseClash is the refusal of a name that Windows and macOS take for another's.
func (p *Plan) CaseClash(typed, existing string) error {
	return fault.New(fault.Invalid, "cannot create %s beside %s: on Windows and macOS they are one file", typed, existing).
		WithHint("Change that page, or use this name: %s", p.FreePath(path.Join(path.Dir(existing), filename.Stem(strings.ReplaceAll(typed, `\`, "/"))+path.Ext(existing))))
}

// FollowSymlink follows a symlink that a name resolved to, so that zones judge the real file.
func (p *Plan) FollowSymlink(file string) (string, error) {
	if f := p.After.File(file); f != nil && f.Rev != "" {
		return file, nil
	}
	return p.Before.Locate(file)
}

// Occupant returns the file that is at a path, or would be the same file on
// Windows or macOS, or "".
func (p *Plan) Occupant(file string) string {
	if f, _ := p.After.Resolve("", "/"+file); f != nil && filename.Same(f.Path, file) {
		return f.Path
	}
	return ""
}

// FreePath returns file, or file with a number if that name is taken.
func (p *Plan) FreePath(file string) string {
	return filename.Free(file, func(file string) bool { return p.Occupant(file) != "" || len(p.After.Under(file)) > 0 })
}

// MatchFolderCase gives a new file's folders the case that this plan already gave them.
func (p *Plan) MatchFolderCase(file string) string {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if len(p.After.Under(folder)) > 0 {
			break
		}
		prefix := filename.Fold(folder) + "/"
		for _, s := range p.steps {
			if s.Old == nil && s.New != nil && strings.HasPrefix(filename.Fold(s.Path), prefix) {
				names := strings.Split(s.Path, "/")
				return path.Join(names[:strings.Count(prefix, "/")]...) + file[len(folder):]
			}
		}
	}
	return file
}
