package query

import (
	"context"
	"time"

	"nexus/internal/fault"
	"nexus/internal/meaning/model"
	"nexus/internal/meaning/vectors"
	"nexus/search"
)

// TickEmbeds is how long a tick embeds. A scheduler may be waiting for the briefing that it prints.
const TickEmbeds = time.Minute

// EmbedRequest asks for the vault's vectors to be brought up to date.
type EmbedRequest struct {
	// InBackground leaves the work to another process that is at it.
	InBackground bool
}

// StatusRequest asks how far they are.
type StatusRequest struct{}

// Status is how things stand with the model.
type Status struct {
	// Installed is false for a model that cannot be used, and Problem then says why.
	Installed bool   `json:"installed"`
	Problem   string `json:"problem,omitempty"`
	Path      string `json:"path"`
	// Pending of the Total notes and records are not embedded yet.
	Pending int `json:"pending"`
	Total   int `json:"total"`
}

// Embed does all that is pending. If ctx ends, the next call goes on from there.
func (s Searcher) Embed(ctx context.Context, r EmbedRequest) (Status, error) {
	if r.InBackground {
		s.Options.Wait = time.Second // which outlasts a search's catching up
	}
	if err := search.Embed(ctx, s.Snapshot, s.Options); err != nil {
		return Status{}, err
	}
	return s.progress()
}

// Status is StatusOf with the vault's count.
func (s Searcher) Status(StatusRequest) (Status, error) {
	if status := StatusOf(model.Folder(s.Options.ModelDir), s.Root); !status.Installed {
		return status, nil
	}
	return s.progress()
}

// StatusOf reads the whole model for damage. root is that of a vault, or empty.
func StatusOf(folder model.Folder, root string) Status {
	status := Status{Path: string(folder)}
	if !vectors.IsExpected(folder, root) {
		return status
	}
	err := folder.Check()
	status.Installed = err == nil
	if status.Installed {
		return status
	}
	refusal := fault.From(err)
	status.Problem = refusal.Message + ". " + refusal.Hint
	if !folder.IsInstalled() {
		status.Problem += " To do without one, run nexus model remove."
	}
	return status
}

func (s Searcher) progress() (status Status, err error) {
	status = Status{Installed: true, Path: s.Options.ModelDir}
	status.Pending, status.Total, err = search.Pending(s.Snapshot, s.Options)
	return status, err
}
