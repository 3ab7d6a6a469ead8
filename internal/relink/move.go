// Package relink plans the changes that must keep the link graph whole: moving,
// removing, undoing, and the repairs of lint --fix.
package relink

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/filename"
	"nexus/schema"
)

// Move plans the move of a page, an attachment or a folder, and mends the links
// that it would break or redirect. base, if given, is the rev of a single file.
func Move(p *change.Plan, page, target, base string) error {
	from, isFolder, err := origin(p, page)
	if err != nil {
		return err
	}
	to, err := destination(p, from, target, isFolder)
	if err != nil || to == from {
		return err
	}
	moves, order := map[string]string{from: to}, []string{from}
	if isFolder {
		if filename.Under(to, from) {
			return fault.New(fault.Usage, "cannot move %s into itself", from)
		}
		moves, order = map[string]string{}, nil
		for _, f := range p.After.Under(from) {
			moves[f.Path], order = to+f.Path[len(from):], append(order, f.Path)
		}
	} else if err := p.CheckBase(from, base); err != nil {
		return err
	}
	before := p.After.Draft()
	for _, from := range order {
		if err := moveFile(p, from, moves[from]); err != nil {
			return err
		}
	}
	return mend(p, before.Snapshot, moves, nil)
}

func origin(p *change.Plan, page string) (from string, isFolder bool, err error) {
	folder, err := p.Before.Locate(page)
	isFolder = err == nil && len(p.After.Under(folder)) > 0
	// With both atlas.md and atlas/, "atlas" is the page and "atlas/" the folder.
	if isFolder && (strings.HasSuffix(page, "/") || strings.HasSuffix(page, `\`) || p.After.File(folder+".md") == nil) {
		return folder, true, nil
	}
	from, err = p.After.Find(page)
	return from, false, err
}

// destination reads a target as mv does, except that a bare name with no
// extension renames a file where it is.
func destination(p *change.Plan, from, target string, isFolder bool) (string, error) {
	target = strings.ReplaceAll(target, `\`, "/")
	to, err := p.Before.Locate(target)
	if err != nil {
		return "", err
	}
	name, ext := norm.NFC.String(path.Base(target)), path.Ext(from)
	switch {
	case strings.HasSuffix(target, "/") || to == "." || to != from && (len(p.After.Under(to)) > 0 || p.Before.IsFolder(to)) &&
		(isFolder || !filename.Same(to+ext, from)):
		return path.Join(to, path.Base(from)), nil
	case isFolder, strings.EqualFold(path.Ext(name), ext), !filename.IsNote(from) && path.Ext(name) != "", filename.Hidden(to):
	case strings.Contains(target, "/"):
		return destination(p, from, target+ext, false)
	default:
		return destination(p, from, path.Join(path.Dir(from), name+ext), false)
	}
	if filename.Same(path.Base(to), name) { // as typed, so that case alone can change
		to = path.Join(path.Dir(to), name)
	}
	return p.Spell(to), nil
}

func moveFile(p *change.Plan, from, to string) error {
	if err := removable(p, from); err != nil {
		return err
	}
	if err := p.Early(to, policy.Create); err != nil {
		return err
	}
	switch other := p.Occupant(to); {
	case other == from:
	case other != "" && other != to:
		return p.CaseClash(to, other)
	default:
		if data, err := p.Read(to); err != nil {
			return err
		} else if data != nil {
			return fault.New(fault.Conflict, "%s exists", to).WithHint("Choose another name, or merge the two and remove one.")
		}
	}
	role, layout := change.Exact, &p.Before.Schema.Layout
	if layout.Place(to) == schema.Wiki && layout.Place(from) != schema.Wiki {
		role = change.Asked
	}
	return p.Move(from, to, role)
}

func removable(p *change.Plan, file string) error {
	if resolved, err := p.Real(file); err != nil {
		return err
	} else if resolved != file {
		return fault.New(fault.Invalid, "%s is a symlink, which Nexus does not move or remove", file)
	}
	return p.Early(file, policy.Delete)
}

// Remove plans the removal of a file. Unless forced, the plan is refused if
// pages still link to it once all its operations are done.
func Remove(p *change.Plan, page, base string, force bool) error {
	file, err := p.After.Find(page)
	if folder, _ := p.Before.Locate(page); fault.Is(err, fault.NotFound) && len(p.After.Under(folder)) > 0 {
		return fault.New(fault.Usage, "%s is a folder", folder).WithHint("Remove its files by name; nexus apply does many at once.")
	}
	if err == nil {
		err = removable(p, file)
	}
	if err != nil {
		return err
	}
	if err := p.CheckBase(file, base); err != nil {
		return err
	}
	checkLinks(p, file, force)
	return p.Put(file, nil, change.Exact)
}

func checkLinks(p *change.Plan, file string, force bool) {
	p.Checks = append(p.Checks, func(p *change.Plan) error {
		linking := stillLinking(p, file)
		if len(linking) > 0 && !force {
			return fault.New(fault.Conflict, "%s is still linked from %s", file, fault.List(linking, 10)).
				WithHint("Take those links out, archive the page with --set status=archived, or use nexus rm --force.")
		} else if len(linking) > 0 {
			p.Warn("broken-link", "", "the links to %s in %s are now broken", file, fault.List(linking, 10))
		}
		return nil
	})
}

// stillLinking returns the notes whose links led to a removed file, and still have that name.
func stillLinking(p *change.Plan, file string) []string {
	gone := p.Before.File(file)
	if gone == nil || p.After.File(file) != nil {
		return nil
	}
	suspects := slices.Clone(p.Before.Citers(gone))
	for _, e := range p.Before.In(gone) {
		if e.Counts() && e.From.Place != schema.Raw {
			suspects = append(suspects, e.From)
		}
	}
	var linking []string
	for _, old := range suspects {
		if f := p.After.File(old.Path); f != nil && slices.ContainsFunc(references(p.After.Snapshot, f), func(name string) bool {
			was, _ := p.Before.Resolve(f.Path, name)
			return was == gone
		}) {
			linking = append(linking, f.Path)
		}
	}
	slices.Sort(linking)
	return slices.Compact(linking)
}
