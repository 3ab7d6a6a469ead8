// Package proposal is a change that waits for someone who may make it: its note, its approval and its rejection.
package proposal

import (
	"cmp"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/model/notekind"
	"nexus/internal/team/opsnote"
	"nexus/vault"
)

// Status is where a proposal stands.
type Status string

// The statuses.
const (
	Pending  Status = "pending"
	Approved Status = "approved"
	Rejected Status = "rejected"
)

// Proposal is a change that was asked for.
type Proposal struct {
	ID      string   `json:"id"`
	Path    string   `json:"path"`
	Status  Status   `json:"status"`
	Agent   string   `json:"agent"`
	Project string   `json:"project,omitempty"`
	Action  string   `json:"action"`
	Message string   `json:"message"`
	Paths   []string `json:"paths"`
	Created string   `json:"created"`
	// Diff is set by WithDiff.
	Diff string `json:"diff,omitempty"`
}

func all(snap *vault.Snapshot) []Proposal {
	proposals := []Proposal{}
	for _, f := range notekind.Proposals.In(snap) {
		if f.Text("id") != "" {
			proposals = append(proposals, read(f))
		}
	}
	slices.SortStableFunc(proposals, func(a, b Proposal) int { return cmp.Compare(a.Created, b.Created) })
	return proposals
}

func read(f *vault.File) Proposal {
	return Proposal{
		ID:      f.Text("id"),
		Path:    f.Path,
		Status:  Status(f.Status()),
		Agent:   f.Text("agent"),
		Project: f.Text("project"),
		Action:  f.Text("action"),
		Message: f.Text("title"),
		Paths:   append([]string{}, f.List("paths")...),
		Created: f.Text("created"),
	}
}

// Waiting returns the pending proposals, oldest first.
func Waiting(snap *vault.Snapshot) []Proposal {
	return slices.DeleteFunc(all(snap), func(p Proposal) bool { return p.Status != Pending })
}

// leftBy returns a proposal as a plan leaves it, or nil.
func leftBy(p *change.Plan, id string) *Proposal {
	for _, proposal := range all(p.After.Snapshot) {
		if proposal.ID == id {
			return &proposal
		}
	}
	return nil
}

// WithDiff returns the proposal with the diff from its note.
func (pr Proposal) WithDiff(snap *vault.Snapshot) (Proposal, error) {
	data, err := snap.File(pr.Path).Read()
	_, diff, _ := strings.Cut(split(data).head, diffHeading)
	pr.Diff = fenced(diff)
	return pr, err
}

func find(snap *vault.Snapshot, id string) (Proposal, error) {
	return opsnote.Pick(all(snap), opsnote.Proposal, id, func(p Proposal) string { return p.ID })
}

// ListRequest asks for the proposals that wait, or for all.
type ListRequest struct {
	All bool `json:"all,omitempty"`
}

// List is a list of proposals.
type List struct {
	Proposals []Proposal `json:"proposals"`
}

// List returns them, oldest first.
func (r ListRequest) List(snap *vault.Snapshot) (List, error) {
	if r.All {
		return List{all(snap)}, nil
	}
	return List{Waiting(snap)}, nil
}

// ShowRequest asks for one proposal with its diff.
type ShowRequest struct {
	ID string `json:"id"`
}

// Detail is one proposal with its diff.
type Detail struct {
	Proposal Proposal `json:"proposal"`
}

// Show returns it.
func (r ShowRequest) Show(snap *vault.Snapshot) (Detail, error) {
	found, err := find(snap, r.ID)
	if err != nil {
		return Detail{}, err
	}
	found, err = found.WithDiff(snap)
	return Detail{found}, err
}
