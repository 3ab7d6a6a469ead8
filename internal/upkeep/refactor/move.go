// Package refactor moves and merges pages, renames headings, and keeps each link leading to the text that it led to.
package refactor

import (
	"maps"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/reference"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
)

// MoveRequest asks for the move of a page, an attachment or a folder, or for another name of PAGE#Heading.
type MoveRequest struct {
	Page string `json:"page"`
	To   string `json:"to"`
	// Base is the rev that a single file must still have.
	Base string `json:"base,omitempty"`
	change.ZonedOptions
}

// Plan plans the move, and mends the links that it would break or redirect.
func (r MoveRequest) Plan(p *change.Plan) error {
	from, err := findOrigin(p, r.Page)
	if strings.Contains(r.Page, "#") && (err != nil || !strings.Contains(from.path, "#")) {
		return r.planHeading(p)
	}
	if err != nil {
		return err
	}
	if from.isFolder {
		return r.planFolder(p, from.path)
	}
	return r.planFile(p, from.path)
}

func (r MoveRequest) planFile(p *change.Plan, from string) error {
	to, err := fileDestination(p, from, r.To)
	if err != nil || to == from {
		return err
	}
	if err := p.CheckBase(from, r.Base); err != nil {
		return err
	}
	before := p.After.Draft()
	if err := moveFile(p, from, to); err != nil {
		return err
	}
	return Mender{Before: before.Snapshot, Moves: map[string]string{from: to}}.Mend(p)
}

func (r MoveRequest) planFolder(p *change.Plan, from string) error {
	to, err := folderDestination(p, from, r.To)
	if err != nil || to == from {
		return err
	}
	before := p.After.Draft()
	moves, err := moveFolder(p, from, to)
	if err != nil {
		return err
	}
	if err := (Mender{Before: before.Snapshot, Moves: moves}).Mend(p); err != nil {
		return err
	}
	if err := mendBases(p, from, to); err != nil {
		return err
	}
	return followInRules(p, from, to)
}

// mendBases keeps each .base file looking into a folder that has moved.
func mendBases(p *change.Plan, from, to string) error {
	for _, f := range slices.Clone(p.After.Files()) {
		if !filename.IsBase(f.Path) || f.Rev == "" || !reference.IsMendable(f.Place) {
			continue
		}
		follow := func(data []byte) ([]byte, error) { return note.MoveFolderInBases(f.Path, data, from, to), nil }
		if err := p.Update(f.Path, change.Mended, follow); err != nil {
			return err
		}
	}
	return nil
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
	noneStays := func(string) bool { return false }
	others, err := p.MoveFolder(from, to, noneStays)
	maps.Copy(moves, others)
	return moves, err
}

func moveFile(p *change.Plan, from, to string) error {
	if err := p.CheckRemovable(from); err != nil {
		return err
	}
	if err := p.CheckZone(to, policy.Create); err != nil {
		return err
	}
	if err := checkFree(p, from, to); err != nil {
		return err
	}
	layout := &p.Before.Schema.Layout
	becomesPage := layout.Place(to) == schema.Wiki && layout.Place(from) != schema.Wiki
	if becomesPage && !p.KeepsOut(p.OriginOf(from)) {
		return p.Move(from, to, change.Asked) // which fills in its fields
	}
	return p.Move(from, to, change.Exact)
}

func checkFree(p *change.Plan, from, to string) error {
	switch other := p.Occupant(to); {
	case other == from: // only the case of its name changes
		return nil
	case other != "" && other != to:
		return p.CaseClash(to, other)
	case p.Taken(to):
		return fault.New(fault.Conflict, "%s exists", to).
			WithHint("Choose another name, or join the two with %s.", message.Verb("merge"))
	}
	return nil
}
