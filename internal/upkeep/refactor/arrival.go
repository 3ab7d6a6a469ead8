package refactor

import (
	"maps"
	"path"
	"slices"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/reference"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// KeepLinks is the last generator. Where a file that a plan makes would take over links that led elsewhere, it
// lengthens them. If they stand where Nexus changes nothing, a file that was asked for is refused.
func KeepLinks(p *change.Plan) error {
	if p.Undoes { // which knows what links to leave
		return nil
	}
	return KeepLinksBut(p, nil)
}

// KeepLinksBut is KeepLinks with some links left alone.
func KeepLinksBut(p *change.Plan, leaves LinkTest) error {
	arrivals := withNamesakes(p)
	if len(arrivals) == 0 {
		return nil
	}
	without := p.After.Draft()
	for file := range arrivals {
		without.Put(file, nil)
	}
	mender := Mender{Before: without.Snapshot, Arrived: slices.Collect(maps.Keys(arrivals)), Leaves: leaves}
	k := keeper{p: p, arrivals: arrivals, Mender: mender.on(p)}
	unmended := p.After.Draft()
	var lengthened []string
	for _, f := range without.Files() {
		taker := k.takerIn(f)
		if taker == nil {
			continue
		}
		if !reference.IsMendable(f.Place) || p.Action.Adopts {
			if err := k.cannotLengthen(f, taker); err != nil {
				return err
			}
			continue
		}
		if err := k.lengthen(f); err != nil {
			return err
		}
		lengthened = append(lengthened, f.Path)
	}
	if len(lengthened) > 0 {
		p.Warn("ambiguous-link", "",
			"a new file has the name of another, so the links to that one in %s now give its path",
			message.List(lengthened, 10))
	}
	return FollowHeadings(p, unmended.Snapshot)
}

// withNamesakes returns the steps that make a file whose name another has, by their paths.
func withNamesakes(p *change.Plan) map[string]*change.Step {
	arrivals := map[string]*change.Step{}
	for _, s := range p.Steps() {
		isNew := s.New != nil && s.From == "" && p.Before.File(s.Path) == nil && !filename.Hidden(s.Path)
		if isNew && reference.HasNamesake(p.Before, s.Path) {
			arrivals[s.Path] = s
		}
	}
	return arrivals
}

// keeper mends the links of a vault without a plan's new files for the vault with them.
type keeper struct {
	Mender
	p        *change.Plan
	arrivals map[string]*change.Step
}

// lengthened returns what a reference must become. One that the plan itself has written means the new file.
func (k keeper) lengthened(f *vault.File, link note.Link) note.Retarget {
	name := link.Name()
	to := k.retarget(f, link)
	if to.Name == "" {
		return note.Retarget{}
	}
	old := k.p.Before.File(k.p.OriginOf(f.Path))
	hasName := func(other note.Link) bool { return other.Name() == name }
	if old == nil || !slices.ContainsFunc(reference.All(k.p.Before, old), hasName) {
		return note.Retarget{}
	}
	was, _ := k.p.Before.Resolve(old.Path, name)
	stays, _ := k.Before.Resolve(f.Path, name)
	if was == nil || was.Path != k.p.OriginOf(stays.Path) {
		return note.Retarget{}
	}
	if link.Field == "" && link.Anchor == "" {
		to.Label = name // so that the page reads as before
	}
	return to
}

// takerIn returns the step whose file would take a link of a file, or nil.
func (k keeper) takerIn(f *vault.File) *change.Step {
	if f.Rev == "" {
		return nil
	}
	for _, link := range reference.All(k.Before, f) {
		if k.lengthened(f, link).Name == "" {
			continue
		}
		for _, candidate := range reference.Fits(k.after, f.Path, link.Name()) {
			if s := k.arrivals[candidate.Path]; s != nil {
				return s
			}
		}
	}
	return nil
}

func (k keeper) lengthen(f *vault.File) error {
	return k.p.Update(f.Path, change.Mended, func(data []byte) ([]byte, error) {
		return reference.Rewrite(k.Before, f, data, func(link note.Link) note.Retarget { return k.lengthened(f, link) })
	})
}

func (k keeper) cannotLengthen(f *vault.File, taker *change.Step) error {
	isChosen := taker.Role >= change.Exact && f.Place != schema.Log && !k.p.Undoes
	if isChosen {
		return wouldTakeOver(taker.Path, f.Path)
	}
	k.p.Warn("ambiguous-link", f.Path, "its links to %q may now open %s; give them their folder",
		linkName(taker.Path), taker.Path)
	return nil
}

func wouldTakeOver(taker, linking string) error {
	return fault.New(fault.Conflict, "%s would take over the links to %q in %s, which Nexus does not change",
		taker, linkName(taker), linking).WithHint("Choose another name.")
}

func linkName(file string) string { return filename.TrimMD(path.Base(file)) }
