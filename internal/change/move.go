package change

import (
	"cmp"
	"slices"

	"nexus/internal/storage/disk"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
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
	if p.carriedTo[file] != nil {
		return true
	}
	s := p.byPath[file]
	return s != nil && s.From != ""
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
	return !p.hasLeftUnderOtherSpelling(file)
}

// hasLeftUnderOtherSpelling reports whether what a disk that ignores case shows at a path is a file that moves away.
func (p *Plan) hasLeftUnderOtherSpelling(file string) bool {
	isOtherSpelling := func(from string) bool { return from != file && filename.Same(from, file) }
	for from := range p.carriedFrom {
		if isOtherSpelling(from) {
			return true
		}
	}
	return slices.ContainsFunc(p.steps, func(s *Step) bool { return isOtherSpelling(s.From) })
}

// Move renames a file to a path that is free. Only what may hold links is read.
func (p *Plan) Move(from, to string, role Role) error {
	if c := p.asCarried(from, to); c != nil {
		p.carry(c, to)
		return nil
	}
	return p.moveBytes(from, to, role)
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
	// Both are taken before Put clears them. A file that this plan made has no origin.
	data := source.New
	origin := source.From
	isWhereItWas := source.From == "" && source.Old != nil && source.To == ""
	if isWhereItWas {
		origin = from
	}
	if err := p.Put(from, nil, role); err != nil {
		return err
	}
	if err := p.Put(to, data, max(role, source.Role)); err != nil {
		return err
	}
	if origin != "" && origin != to {
		p.byPath[origin].To = to
		p.byPath[to].From = origin
	}
	return nil
}
