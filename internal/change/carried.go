package change

import (
	"maps"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/vault"
)

// carried is a file that is moved unread.
type carried struct {
	move
	rev  string
	file *vault.File // nil for a hidden one
}

// carriedFiles returns them in the order of their new paths.
func (p *Plan) carriedFiles() []*carried {
	byNewPath := func(a, b *carried) int { return strings.Compare(a.to, b.to) }
	return slices.SortedFunc(maps.Values(p.carriedTo), byNewPath)
}

// asCarried returns a file that can move unread, or nil if its bytes are needed.
func (p *Plan) asCarried(from, to string) *carried {
	if p.byPath[from] != nil || p.byPath[to] != nil {
		return nil
	}
	c := p.carriedTo[from]
	if c != nil && (c.rides || !filename.MayHoldLinks(to)) {
		return c
	}
	f := p.After.File(from)
	hasRev := f != nil && f.Rev != ""
	if !hasRev || filename.MayHoldLinks(from) || filename.MayHoldLinks(to) {
		return nil
	}
	return &carried{move: move{from: from, to: from}, rev: f.Rev, file: f}
}

func (p *Plan) carry(c *carried, to string) {
	p.After.Put(c.to, nil)
	if c.file != nil {
		p.After.PutFile(to, c.file)
	}
	p.stopCarrying(c)
	c.to = to
	if c.from != to {
		p.carriedTo[to] = c
		p.carriedFrom[c.from] = c
	}
}

func (p *Plan) stopCarrying(c *carried) {
	delete(p.carriedTo, c.to)
	delete(p.carriedFrom, c.from)
}

// unload turns the carried files that have to do with a path into steps, since their bytes are now wanted.
func (p *Plan) unload(file string) error {
	chain, err := p.takeChain(file)
	if err != nil {
		return err
	}
	// All leave before any arrives, since one may take the place of another.
	for _, c := range chain {
		source, err := p.step(c.from)
		if err != nil {
			return err
		}
		source.New = nil
		source.To = c.to
		source.Role = Exact
	}
	for _, c := range chain {
		p.AssumeAbsent(c.to)
		target := p.byPath[c.to]
		target.New = p.byPath[c.from].Old
		target.From = c.from
		target.Role = Exact
	}
	return nil
}

// takeChain stops carrying the files that leave a path or arrive there, and so on from their other ends.
func (p *Plan) takeChain(file string) ([]*carried, error) {
	var chain []*carried
	for queue := []string{file}; len(queue) > 0; queue = queue[1:] {
		arriving, leaving := p.carriedTo[queue[0]], p.carriedFrom[queue[0]]
		for _, c := range []*carried{arriving, leaving} {
			isCarried := c != nil && p.carriedTo[c.to] == c
			if !isCarried {
				continue
			}
			if c.rev == "" {
				return nil, fault.New(fault.Invalid,
					"%s moves with its folder, and cannot be changed in the same breath", c.to).
					WithHint("Make two changes.")
			}
			p.stopCarrying(c)
			chain = append(chain, c)
			queue = append(queue, c.from, c.to)
		}
	}
	return chain, nil
}
