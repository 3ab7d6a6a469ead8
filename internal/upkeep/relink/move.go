// Package relink plans the changes that must keep the link graph whole: moving,
// removing, undoing, and the repairs of lint --fix.
package relink

import (
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/schema"
	"nexus/vault"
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
	if !isFolder {
		if err := p.CheckBase(from, base); err != nil {
			return err
		}
	}
	before := p.After.Draft()
	moves := map[string]string{from: to}
	if isFolder {
		moves, err = moveFolder(p, from, to)
	} else {
		err = moveFile(p, from, to)
	}
	if err != nil {
		return err
	}
	return Mend(p, before.Snapshot, moves, nil)
}

// moveFolder returns each file's new path by its old one.
func moveFolder(p *change.Plan, from, to string) (map[string]string, error) {
	if filename.Under(filename.Fold(to), filename.Fold(from)) {
		return nil, fault.New(fault.Usage, "cannot move %s into itself", from)
	}
	if other := p.Occupant(to); other != "" {
		return nil, fault.New(fault.Conflict, "%s exists, and is a file", other).WithHint("Choose another name.")
	}
	moves := map[string]string{}
	for _, f := range slices.Clone(p.After.Under(from)) {
		if f.Rev == "" { // which goes along with the folder
			continue
		}
		moves[f.Path] = to + f.Path[len(from):]
		if err := moveFile(p, f.Path, moves[f.Path]); err != nil {
			return nil, err
		}
	}
	others, err := p.MoveFolder(from, to, func(string) bool { return false })
	maps.Copy(moves, others)
	return moves, err
}

func origin(p *change.Plan, page string) (from string, isFolder bool, err error) {
	folder, err := p.Before.Locate(page)
	isFolder = err == nil && folder != "." && !filename.Hidden(folder) && p.HasFolder(folder)
	slashed := strings.HasSuffix(page, "/") || strings.HasSuffix(page, `\`)
	// With both atlas.md and atlas/, "atlas" is the page and "atlas/" the folder.
	if isFolder && (slashed || len(p.After.Under(folder)) > 0 && p.After.File(folder+".md") == nil) {
		return folder, true, nil
	}
	from, err = p.After.Find(page)
	if isFolder && fault.Is(err, fault.NotFound) {
		return folder, true, nil
	}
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
	case isFolder && to == from: // only its case can differ
	case strings.HasSuffix(target, "/") || to != from && p.HasFolder(to) && (isFolder || !filename.Same(to+ext, from)):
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
	case p.Taken(to):
		return fault.New(fault.Conflict, "%s exists", to).WithHint("Choose another name, or merge the two and remove one.")
	}
	role, layout := change.Exact, &p.Before.Schema.Layout
	if layout.Place(to) == schema.Wiki && layout.Place(from) != schema.Wiki && !p.KeepsOut(p.OriginOf(from)) {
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
	warnOfAbsent(p)
	checkLinks(p, file, force)
	return p.Put(file, nil, change.Exact)
}

func checkLinks(p *change.Plan, file string, force bool) {
	p.Checks = append(p.Checks, func(p *change.Plan) error {
		linking := stillLinking(p, file)
		if len(linking) > 0 && !force {
			return fault.New(fault.Conflict, "%s is still linked from %s", file, message.List(linking, 10)).
				WithHint("Take those links out, archive the page with --set status=archived, or use nexus rm --force.")
		} else if len(linking) > 0 {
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
	linkedSince := gone != nil && slices.ContainsFunc(linkingTo(p.Before, gone), func(f *vault.File) bool { return changed[f.Path] })
	checkLinks(p, file, !linkedSince)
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
