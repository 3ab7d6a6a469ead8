// Package remove removes a file, unless that would break links that nobody knew of.
package remove

import (
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/message"
	"nexus/internal/upkeep/refactor"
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
	file, err := r.file(p)
	if err != nil {
		return err
	}
	if err := p.CheckRemovable(file); err != nil {
		return err
	}
	if err := p.CheckBase(file, r.Base); err != nil {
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

func (r Request) file(p *change.Plan) (string, error) {
	file, err := p.After.Find(r.Page)
	if !fault.Is(err, fault.NotFound) {
		return file, err
	}
	if folder, _ := p.Before.Locate(r.Page); len(p.After.Under(folder)) > 0 {
		return "", fault.New(fault.Usage, "%s is a folder", folder).
			WithHint("Remove its files by name; %s does many at once.", message.Verb("apply"))
	}
	return "", err
}
