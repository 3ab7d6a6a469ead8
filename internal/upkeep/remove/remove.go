// Package remove removes a file, unless that would break links that nobody knew of.
package remove

import (
	"cmp"
	"slices"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/message"
	"nexus/internal/upkeep/refactor"
	"nexus/schema"
	"nexus/vault"
)

// Request asks for the removal of a file.
type Request struct {
	Page string `json:"page"`
	// Base is the rev that the file must still have.
	Base string `json:"base,omitempty"`
	// Force removes it although pages link to it.
	Force bool `json:"force,omitempty"`
	change.ZonedOptions
}

// Plan plans the removal. Links are looked at once all of the plan's operations are done.
func (r Request) Plan(p *change.Plan) error {
	file, err := p.After.Find(r.Page)
	if folder, _ := p.Before.Locate(r.Page); fault.Is(err, fault.NotFound) && len(p.After.Under(folder)) > 0 {
		return fault.New(fault.Usage, "%s is a folder", folder).
			WithHint("Remove its files by name; %s does many at once.", message.Verb("apply"))
	}
	if err != nil {
		return err
	}
	if err := cmp.Or(p.CheckRemovable(file), p.CheckBase(file, r.Base)); err != nil {
		return err
	}
	refactor.WarnOfAbsent(p)
	if r.Force {
		WarnOfLinks(p, file)
	} else {
		RefuseIfLinked(p, file)
	}
	return p.Put(file, nil, change.Exact)
}

// RefuseIfLinked has a plan refused if it leaves links to a file that it removes.
func RefuseIfLinked(p *change.Plan, file string) {
	p.Checks = append(p.Checks, func(p *change.Plan) error {
		linking := stillLinking(p, file)
		if len(linking) == 0 {
			return nil
		}
		archive := message.Verb("edit").With("set", "status=archived")
		return fault.New(fault.Conflict, "%s is still linked from %s", file, message.List(linking, 10)).
			WithHint("Take those links out, archive the page with %s, or use %s.", archive, message.Verb("rm").With("force", ""))
	})
}

// WarnOfLinks has a plan name the links that it leaves to a file that it removes.
func WarnOfLinks(p *change.Plan, file string) {
	p.Checks = append(p.Checks, func(p *change.Plan) error {
		if linking := stillLinking(p, file); len(linking) > 0 {
			p.Warn("broken-link", "", "the links to %s in %s are now broken", file, message.List(linking, 10))
		}
		return nil
	})
}

// CheckLinksSince refuses a removal if a page that has changed since an entry
// links to the file. The links that were there before it only warn.
func CheckLinksSince(p *change.Plan, file, entry string) {
	history, _ := p.Before.Log() // without it every link counts as new
	since := slices.IndexFunc(history, func(e logfile.Entry) bool { return e.ID == entry })
	changed := map[string]bool{}
	for _, e := range history[since+1:] {
		for _, c := range e.Changes {
			changed[c.Path] = true
		}
	}
	gone := p.Before.File(file)
	if gone != nil && slices.ContainsFunc(linkingTo(p.Before, gone), func(f *vault.File) bool { return changed[f.Path] }) {
		RefuseIfLinked(p, file)
	} else {
		WarnOfLinks(p, file)
	}
}

func linkingTo(snap *vault.Snapshot, f *vault.File) []*vault.File {
	linking := slices.Clone(snap.Citers(f))
	for _, e := range snap.In(f) {
		if e.Counts() && e.From.Place != schema.Raw {
			linking = append(linking, e.From)
		}
	}
	return linking
}

// stillLinking returns the notes whose links led to a removed file, and still have that name.
func stillLinking(p *change.Plan, file string) []string {
	gone := p.Before.File(file)
	if gone == nil || p.After.File(file) != nil {
		return nil
	}
	var linking []string
	for _, old := range linkingTo(p.Before, gone) {
		if f := p.After.File(old.Path); f != nil && slices.ContainsFunc(refactor.References(p.After.Snapshot, f), func(name string) bool {
			was, _ := p.Before.Resolve(f.Path, name)
			return was == gone
		}) {
			linking = append(linking, f.Path)
		}
	}
	slices.Sort(linking)
	return slices.Compact(linking)
}
