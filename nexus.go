// Package nexus lets a Go program act as one of a vault's agents.
//
// [Open] a vault under a name. Ask it for [Vault.Context] before you start, find pages with [Vault.Search],
// ask what was decided with [Vault.Recall], record what you decide with [Vault.Remember],
// change pages with [Vault.Write], [Vault.Edit] or [Vault.Apply], and leave a [Vault.Handoff] before you stop.
// Each does what the command of that name does: a change is checked against the schema and the agent's
// zones, logged and committed, as one transaction.
//
// Every error is an [*Error], and errors.Is tells its kind: see [ErrNotFound]. A context that ends stops a wait
// for the lock or the building of the search index. A change that has begun to be written is finished.
//
// A program that runs on Windows should import time/tzdata, for the vault's time zone.
// To walk pages and links, see the package nexus/vault. The exported names stay compatible in later releases.
package nexus

import (
	"context"
	"time"

	"nexus/internal/document/pdf"
	"nexus/internal/fault"
	"nexus/internal/meaning/model"
	"nexus/internal/model/discover"
	"nexus/internal/reading/page"
	"nexus/internal/reading/query"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/service"
	"nexus/search"
)

// Vault is one caller's way into one vault. It holds nothing open, so it needs no closing and sees
// each later change. Goroutines can share it, and other programs can use the vault meanwhile.
type Vault struct{ service *service.Service }

// Caller is who acts.
type Caller struct {
	// Agent is a name from .agents, or "owner". A caller with none can only read.
	Agent string
	// Project is what the agent works on, if anything. It can widen the agent's zones.
	Project string
}

// Open opens the vault in a folder, which nexus init has made or adopted.
func Open(ctx context.Context, dir string, as Caller) (*Vault, error) {
	if dir == "" {
		return nil, public(fault.New(fault.Usage, "no folder is named"))
	}
	found, err := discover.Vault(dir, "")
	if err != nil {
		return nil, public(err)
	}
	s := &service.Service{Root: found.Vault, Caller: service.CallerNamed(as.Agent, as.Project), Now: time.Now}
	s.Model = model.UsersFolder()
	s.PDFCache = pdf.UsersCache()
	if _, err := s.Open(ctx); err != nil {
		return nil, public(err)
	}
	return &Vault{s}, nil
}

// Search ranks the notes for a question in Russian or English, and returns at most limit of them, or with 0 all.
// A question may hold "a phrase", -word, and tag:, type:, status:, by:, in: and since: filters.
func (v *Vault) Search(ctx context.Context, question string, limit int) (search.Answer, error) {
	answer, err := v.service.Search(ctx, query.Request{Query: question, Limit: limit})
	return answer, public(err)
}

// Context returns what the agent must know before it acts, as Markdown for a model: its zones, the last hand-off,
// lessons, messages and tasks, and the best passages on a topic, which may be empty.
// The least important lines are dropped to fit maxTokens. With 0 that is 2,000.
func (v *Vault) Context(ctx context.Context, topic string, maxTokens int) (string, error) {
	answer, err := v.service.Context(ctx, agentcontext.Request{Topic: topic, MaxTokens: maxTokens})
	return answer.Content, public(err)
}

// Page is a file, or one section of it.
type Page struct {
	// Path is from the vault's root, with forward slashes.
	Path string
	// Rev stands for the bytes of the whole file. Pass it as the Base of a change.
	Rev     string
	Content string
}

// Read returns a file by its path or by a name that a link could use. "PAGE#Heading" gives one section.
func (v *Vault) Read(ctx context.Context, name string) (Page, error) {
	read, err := v.service.Read(ctx, page.ReadRequest{Page: name})
	return Page{Path: read.Path, Rev: read.Rev, Content: read.Content}, public(err)
}
