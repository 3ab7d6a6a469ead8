package refactor

import (
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/filename"
)

// This file reads the two ends of a move as a person typed them.

// origin is what is to be moved.
type origin struct {
	path     string
	isFolder bool
}

func findOrigin(p *change.Plan, typed string) (origin, error) {
	folder, isFolder := movableFolder(p, typed)
	if isFolder && meansFolder(p, typed, folder) {
		return origin{path: folder, isFolder: true}, nil
	}
	file, err := p.After.Find(typed)
	if isFolder && fault.Is(err, fault.NotFound) {
		return origin{path: folder, isFolder: true}, nil
	}
	return origin{path: file}, err
}

func movableFolder(p *change.Plan, typed string) (folder string, found bool) {
	folder, err := p.Before.Locate(typed)
	if err != nil || folder == "." || filename.Hidden(folder) {
		return "", false
	}
	return folder, p.HasFolder(folder)
}

// meansFolder settles a name that a page may have too.
// With both atlas.md and atlas/, "atlas" is the page and "atlas/" the folder.
func meansFolder(p *change.Plan, typed, folder string) bool {
	if strings.HasSuffix(typed, "/") || strings.HasSuffix(typed, `\`) {
		return true
	}
	return len(p.After.Under(folder)) > 0 && p.After.File(folder+".md") == nil
}

// target is where something is to be moved.
type target struct {
	// typed has forward slashes, and name is its last part.
	typed, name string
	// path is the place in the vault, spelled as whatever is there.
	path string
}

func locateTarget(p *change.Plan, typed string) (target, error) {
	typed = strings.ReplaceAll(typed, `\`, "/")
	located, err := p.Before.Locate(typed)
	return target{typed: typed, name: norm.NFC.String(path.Base(typed)), path: located}, err
}

func (t target) endsInSlash() bool { return strings.HasSuffix(t.typed, "/") }

// asTyped gives the last part of the path the case that it was typed in, so that case alone can change.
func (t target) asTyped(p *change.Plan) string {
	if filename.Same(path.Base(t.path), t.name) {
		return p.MatchFolderCase(path.Join(path.Dir(t.path), t.name))
	}
	return p.MatchFolderCase(t.path)
}

// folderDestination reads a target as mv does.
func folderDestination(p *change.Plan, from, typed string) (string, error) {
	to, err := locateTarget(p, typed)
	switch {
	case err != nil:
		return "", err
	case to.path == from: // only its case can differ
		return to.asTyped(p), nil
	case to.endsInSlash(), p.HasFolder(to.path):
		return path.Join(to.path, path.Base(from)), nil
	}
	return to.asTyped(p), nil
}

// fileDestination reads a target as mv does, except that the extension may be
// left out, and that a bare name with none renames the file where it is.
func fileDestination(p *change.Plan, from, typed string) (string, error) {
	to, err := locateTarget(p, typed)
	if err != nil {
		return "", err
	}
	ext := path.Ext(from)
	namesItself := to.path == from || filename.Same(to.path+ext, from)
	switch {
	case to.endsInSlash(), !namesItself && p.HasFolder(to.path):
		return path.Join(to.path, path.Base(from)), nil
	case to.isWholeNameFor(from):
		return to.asTyped(p), nil
	case strings.Contains(to.typed, "/"):
		return fileDestination(p, from, to.typed+ext)
	}
	return fileDestination(p, from, path.Join(path.Dir(from), to.name+ext))
}

// isWholeNameFor reports whether the target needs no extension added. A note stays a
// note, since its name may hold a dot, while an attachment may take another type.
func (t target) isWholeNameFor(file string) bool {
	ext := path.Ext(t.name)
	keepsType := strings.EqualFold(ext, path.Ext(file))
	changesType := ext != "" && !filename.IsNote(file)
	return keepsType || changesType || filename.Hidden(t.path)
}
