package remove

import (
	"path"
	"slices"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/reference"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/message"
	"nexus/schema"
	"nexus/vault"
)

// RefuseIfLinked has a plan refused if it leaves links to a file that it removes.
func RefuseIfLinked(p *change.Plan, file string) {
	p.Checks = append(p.Checks, func(p *change.Plan) error {
		linking := stillLinking(p, file)
		if len(linking) == 0 {
			return nil
		}
		archive := message.Verb("archive")
		force := message.Verb("rm").With("force", "")
		return fault.New(fault.Conflict, "%s is still linked from %s", file, message.List(linking, 10)).
			WithHint("Take those links out, archive the page with %s, or use %s.", archive, force)
	})
}

// WarnOfLinks has a plan name the links that it leaves to a file that it removes.
func WarnOfLinks(p *change.Plan, file string) {
	p.Checks = append(p.Checks, func(p *change.Plan) error {
		if linking := stillLinking(p, file); len(linking) > 0 {
			warnOf(p, file, linking)
		}
		return nil
	})
}

func warnOf(p *change.Plan, file string, linking []string) {
	if heir, _ := p.After.Resolve(linking[0], path.Base(file)); heir != nil {
		p.Warn("broken-link", "", "the links to %s in %s are now broken, or lead to its namesake %s",
			file, message.List(linking, 10), heir.Path)
	} else {
		p.Warn("broken-link", "", "the links to %s in %s are now broken", file, message.List(linking, 10))
	}
}

// CheckLinksSince refuses a removal if a page that has changed since an entry
// links to the file. The links that were there before it only warn.
func CheckLinksSince(p *change.Plan, file, entry string) {
	changed := changedSince(p.Before, entry)
	isChanged := func(f *vault.File) bool { return changed[f.Path] }
	gone := p.Before.File(file)
	if gone != nil && slices.ContainsFunc(linkingTo(p.Before, gone), isChanged) {
		RefuseIfLinked(p, file)
	} else {
		WarnOfLinks(p, file)
	}
}

// changedSince returns the paths that the entries after one name.
func changedSince(snap *vault.Snapshot, entry string) map[string]bool {
	history, _ := snap.Log() // without it no page counts as changed
	since := slices.IndexFunc(history, func(e logfile.Entry) bool { return e.ID == entry })
	changed := map[string]bool{}
	for _, e := range history[since+1:] {
		for _, c := range e.Changes {
			changed[c.Path] = true
		}
	}
	return changed
}

func linkingTo(snap *vault.Snapshot, f *vault.File) []*vault.File {
	linking := slices.Clone(snap.Citers(f))
	for _, namesake := range snap.Namesakes(f.Path) {
		for _, e := range snap.In(namesake) {
			isMeant := namesake == f || snap.Meant(e.From.Path, e.Link.Name()) == f
			if isMeant && e.Counts() && e.From.Place != schema.Raw && e.From != f {
				linking = append(linking, e.From)
			}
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
		if f := p.After.File(old.Path); f != nil && stillNames(p, f, gone) {
			linking = append(linking, f.Path)
		}
	}
	slices.Sort(linking)
	return slices.Compact(linking)
}

// stillNames reports whether a note, as the plan leaves it, has a name that led to a file before the plan.
func stillNames(p *change.Plan, f, gone *vault.File) bool {
	for _, link := range reference.All(p.After.Snapshot, f) {
		if was, _ := p.Before.Resolve(f.Path, link.Name()); was == gone || p.Before.Meant(f.Path, link.Name()) == gone {
			return true
		}
	}
	return false
}
