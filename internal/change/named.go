package change

import (
	"slices"

	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
)

// NamedFile is a file that a plan was asked to change, with the rev that it starts from.
type NamedFile struct {
	Path string `json:"path"`
	// Base is empty where there was no file.
	Base string `json:"base"`
}

// NamedFiles returns both ends of what a checked plan was asked to change, as far as git knows of it.
func (p *Plan) NamedFiles() []NamedFile {
	var files []NamedFile
	for _, s := range p.Steps() {
		isPrivate := p.private[s.Path] || p.private[s.To]
		if s.Role.IsRequested() && !isPrivate {
			files = append(files, NamedFile{Path: s.Path, Base: Rev(s.Old)})
		}
	}
	for _, c := range p.carriedFiles() {
		if p.private[c.to] || c.rides {
			continue
		}
		files = append(files, NamedFile{Path: c.from, Base: c.rev})
		wasFree := p.carriedFrom[c.to] == nil
		if wasFree {
			files = append(files, NamedFile{Path: c.to})
		}
	}
	return files
}

// InMovedFolder reports whether a path lies at either end of a folder's move.
func (p *Plan) InMovedFolder(file string) bool {
	return slices.ContainsFunc(p.Folders(), func(f logfile.Folder) bool {
		return filename.Under(file, f.From) || filename.Under(file, f.To)
	})
}
