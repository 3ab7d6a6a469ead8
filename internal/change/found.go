package change

import (
	"cmp"
	"time"

	"nexus/internal/model/custody"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/schema"
)

// AddFound adds a change that is on disk already. It needs Path, Old and New, with
// full revs, and From for a move.
func (p *Plan) AddFound(base *store.Baseline, c logfile.Change) {
	if c.From != "" {
		p.Found = append(p.Found, store.Found{Path: c.From, Old: c.Old}, store.Found{Path: c.Path, New: c.New})
	} else {
		p.Found = append(p.Found, store.Found{Path: c.Path, Old: c.Old, New: c.New})
	}
	onDisk := func(file string) []byte {
		data, _ := p.Before.Read(file) // it only serves to count lines
		return data
	}
	p.Lines = append(p.Lines, Classify(c, base.Read, onDisk))
}

// Classify gives a change its kind and its line counts.
func Classify(c logfile.Change, before, after func(path string) []byte) logfile.Change {
	c.Kind = kindOf(c)
	if c.Kind == logfile.Changed {
		c.Added, c.Removed = countLines(before(c.Path), after(c.Path))
	}
	return c
}

func kindOf(c logfile.Change) logfile.Kind {
	switch {
	case c.From != "":
		return logfile.Moved
	case c.Old == "":
		return logfile.Created
	case c.New == "":
		return logfile.Removed
	}
	return logfile.Changed
}

// ExcuseClips adds an accepted line for each noticed change to a source that is
// ordinary use of Obsidian. The log can then tell it from tampering for good.
func (p *Plan) ExcuseClips(recorded func(path string) []byte) error {
	layout := &p.Before.Schema.Layout
	var altered []logfile.Change
	for _, c := range p.Lines {
		hasOtherBytes := c.Old != "" && c.Old != c.New
		if hasOtherBytes && layout.Place(c.Path) == schema.Raw {
			altered = append(altered, c)
		}
	}
	if len(altered) == 0 { // which spares the reading of the whole log
		return nil
	}
	history, err := p.Before.History(time.Time{})
	if err != nil {
		return err
	}
	seals := custody.Seals(history, layout)
	for _, c := range altered {
		seal, isSealed := seals[cmp.Or(c.From, c.Path)]
		if !isSealed || custody.Excused(p.Before, c.Path, seal, recorded) {
			p.Lines = append(p.Lines, logfile.Change{Kind: logfile.Accepted, Path: c.Path, New: c.New})
		}
	}
	return nil
}
