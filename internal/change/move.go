package change

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/vault"
)

// moving is what a plan moves besides its steps. A path is either a step's or a carried file's, and never both.
type moving struct {
	carriedTo, carriedFrom map[string]*carried
	// folders go from where they are on disk to where the plan leaves them.
	folders []logfile.Folder
}

// move is where a file is on disk, and where the plan leaves it.
type move struct {
	from, to string
	// A file that rides is hidden or has no rev. It goes where its folder goes, and needs no zone of its own.
	rides bool
}

// carried is a file that is moved unread.
type carried struct {
	move
	rev  string
	file *vault.File // nil for a hidden one
}

func (p *Plan) carriedFiles() []*carried {
	return slices.SortedFunc(maps.Values(p.carriedTo), func(a, b *carried) int { return strings.Compare(a.to, b.to) })
}

func (p *Plan) moves() (moves []move) {
	for _, s := range p.steps {
		if s.From != "" {
			moves = append(moves, move{from: s.From, to: s.Path})
		}
	}
	for _, c := range p.carriedFiles() {
		moves = append(moves, c.move)
	}
	return moves
}

func (p *Plan) isMoved(file string) bool {
	s := p.byPath[file]
	return p.carriedTo[file] != nil || s != nil && s.From != ""
}

// OriginOf returns where a file of the plan is on disk.
func (p *Plan) OriginOf(file string) string {
	if s := p.byPath[file]; s != nil && s.From != "" {
		return s.From
	}
	if c := p.carriedTo[file]; c != nil {
		return c.from
	}
	return file
}

// Taken reports whether the plan leaves anything at a path, without reading it.
func (p *Plan) Taken(file string) bool {
	if s, known := p.byPath[file]; known {
		return s.New != nil
	}
	if p.carriedTo[file] != nil || p.After.File(file) != nil {
		return true
	}
	if p.carriedFrom[file] != nil || !disk.Exists(p.files().Path(file)) {
		return false
	}
	// A disk that ignores case shows a file that has left under every spelling.
	isOtherSpelling := func(from string) bool { return from != file && filename.Same(from, file) }
	for from := range p.carriedFrom {
		if isOtherSpelling(from) {
			return false
		}
	}
	return !slices.ContainsFunc(p.steps, func(s *Step) bool { return isOtherSpelling(s.From) })
}

// Move renames a file to a path that is free. Only what may hold links is read.
func (p *Plan) Move(from, to string, role Role) error {
	holdsLinks := func(file string) bool { return filename.IsNote(file) || filename.IsCanvas(file) }
	switch f := p.After.File(from); {
	case p.byPath[from] != nil, p.byPath[to] != nil:
	case p.carriedTo[from] != nil && (p.carriedTo[from].rides || !holdsLinks(to)):
		p.carry(p.carriedTo[from], to)
		return nil
	case f != nil && f.Rev != "" && !holdsLinks(from) && !holdsLinks(to):
		p.carry(&carried{move: move{from: from, to: from}, rev: f.Rev, file: f}, to)
		return nil
	}
	return p.moveBytes(from, to, role)
}

func (p *Plan) carry(c *carried, to string) {
	p.After.Put(c.to, nil)
	if c.file != nil {
		p.After.PutFile(to, c.file)
	}
	delete(p.carriedTo, c.to)
	delete(p.carriedFrom, c.from)
	c.to = to
	if c.from != to {
		p.carriedTo[to], p.carriedFrom[c.from] = c, c
	}
}

// unload turns the carried files that have to do with a path into steps, since their bytes are now wanted.
func (p *Plan) unload(file string) error {
	var chain []*carried
	for paths := []string{file}; len(paths) > 0; paths = paths[1:] {
		for _, c := range []*carried{p.carriedTo[paths[0]], p.carriedFrom[paths[0]]} {
			if c == nil || p.carriedTo[c.to] != c {
				continue
			}
			if c.rev == "" {
				return fault.New(fault.Invalid, "%s moves with its folder, and cannot be changed in the same breath", c.to).WithHint("Make two changes.")
			}
			delete(p.carriedTo, c.to)
			delete(p.carriedFrom, c.from)
			chain, paths = append(chain, c), append(paths, c.from, c.to)
		}
	}
	for _, c := range chain {
		source, err := p.step(c.from)
		if err != nil {
			return err
		}
		source.New, source.To, source.Role = nil, c.to, Exact
	}
	for _, c := range chain {
		p.AssumeAbsent(c.to)
		target := p.byPath[c.to]
		target.New, target.From, target.Role = p.byPath[c.from].Old, c.from, Exact
	}
	return nil
}

func (p *Plan) moveBytes(from, to string, role Role) error {
	source, err := p.step(from)
	if err != nil {
		return err
	}
	// After a change of case alone, a disk that ignores case would show the old file.
	if filename.Same(cmp.Or(source.From, from), to) {
		p.AssumeAbsent(to)
	}
	data, origin := source.New, source.From
	if origin == "" && source.Old != nil && source.To == "" {
		origin = from
	}
	if err := p.Put(from, nil, role); err != nil {
		return err
	}
	if err := p.Put(to, data, max(role, source.Role)); err != nil {
		return err
	}
	if origin != "" && origin != to {
		p.byPath[origin].To, p.byPath[to].From = to, origin
	}
	return nil
}
