// Package refactor moves pages, attachments and folders, and keeps each link leading to the file that it led to.
package refactor

import (
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/schema"
)

// MoveRequest asks for the move of a page, an attachment or a folder.
type MoveRequest struct {
	Page string `json:"page"`
	To   string `json:"to"`
	// Base is the rev that a single file must still have.
	Base string `json:"base,omitempty"`
	change.ZonedOptions
}

// Plan plans the move, and mends the links that it would break or redirect.
func (r MoveRequest) Plan(p *change.Plan) error {
	from, isFolder, err := origin(p, r.Page)
	if err != nil {
		return err
	}
	to, err := destination(p, from, r.To, isFolder)
	if err != nil || to == from {
		return err
	}
	if !isFolder {
		if err := p.CheckBase(from, r.Base); err != nil {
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
	return Mender{Before: before.Snapshot, Moves: moves}.Mend(p)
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
	return p.MatchFolderCase(to), nil
}

func moveFile(p *change.Plan, from, to string) error {
	if err := p.CheckRemovable(from); err != nil {
		return err
	}
	if err := p.CheckZone(to, policy.Create); err != nil {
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
