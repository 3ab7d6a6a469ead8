package lintfix

import (
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/vault"
)

// past is what the log tells of the files.
type past struct {
	// renamed maps a folded path, and its stem, to where the file went.
	renamed map[string]string
	writes  map[string]writes
}

// writes are the first and the last entry that wrote a file. Either is nil if the log lacks it.
type writes struct{ first, last *logfile.Entry }

func replay(history []logfile.Entry) past {
	p := past{renamed: map[string]string{}, writes: map[string]writes{}}
	for i := range history {
		e := &history[i]
		for _, c := range e.Changes {
			switch c.Kind {
			case logfile.Created:
				p.writes[c.Path] = writes{first: e, last: e}
			case logfile.Changed:
				if !action.Of(e.Action).OnlyRenames {
					p.writes[c.Path] = writes{first: p.writes[c.Path].first, last: e}
				}
			case logfile.Moved:
				p.writes[c.Path] = p.writes[c.From]
				p.renamed[filename.Fold(filename.TrimMD(c.From))] = c.Path
				p.renamed[filename.Fold(filename.Stem(c.From))] = c.Path
			}
		}
	}
	return p
}

// maxRenames ends the search where the moves go round in a circle.
const maxRenames = 32

// follow returns the file that a name was moved to, or nil.
func (p past) follow(snap *vault.Snapshot, name string) *vault.File {
	for range maxRenames {
		name = p.renamed[filename.Fold(filename.TrimMD(name))]
		if name == "" {
			return nil
		}
		if file := snap.File(name); file != nil {
			return file
		}
	}
	return nil
}
