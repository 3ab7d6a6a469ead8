package outside

import (
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/custody"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
)

// AcceptRequest is the owner's word that files are right as they stand: sources, policies, SCHEMA.md or the log.
type AcceptRequest struct {
	Paths []string `json:"paths"`
	// Seen, if set, is the rev that a file had when the owner looked at it, or "" if it was gone.
	Seen *string `json:"-"`
	change.Options
}

// Plan plans the entry that vouches for them.
func (r AcceptRequest) Plan(p *change.Plan) error {
	for _, path := range r.Paths {
		if err := r.accept(p, path); err != nil {
			return err
		}
	}
	return nil
}

func (r AcceptRequest) accept(p *change.Plan, typed string) error {
	if p.Agent != policy.Owner {
		return fault.New(fault.Denied, "only the owner accepts an outside edit").
			WithHint("Tell the owner with %s.", message.Verb("say").With("for", policy.Owner))
	}
	file, notFound := p.Before.Find(typed)
	err := notFound
	if fault.Is(notFound, fault.NotFound) { // a removal can be accepted too
		file, err = p.Before.Locate(typed)
	}
	if err != nil {
		return err
	}
	history, err := p.Before.History(time.Time{})
	if err != nil {
		return err
	}
	layout := &p.Before.Schema.Layout
	if layout.Place(file) == schema.Log {
		acceptLog(p, history)
		return nil
	}
	data, err := p.Read(file)
	if err != nil {
		return err
	}
	if r.Seen != nil && *r.Seen != change.Rev(data) {
		return fault.New(fault.Conflict, "%s has changed again since this page was shown; look at it anew", file)
	}
	seal, sealed := custody.Seals(history, layout)[file]
	if data == nil && !sealed {
		return notFound
	}
	if layout.Place(file) != schema.Raw && !custody.Steers(file) {
		return fault.New(fault.Usage, "%s needs no accepting; only sources, policies, SCHEMA.md and the log do", file).
			WithHint("%s records other outside edits.", message.Verb("sync"))
	}
	if rev := change.Rev(data); !note.SameRev(seal.Rev, rev) {
		p.Lines = append(p.Lines, logfile.Change{Kind: logfile.Accepted, Path: file, Old: seal.Rev, New: rev})
	}
	return nil
}

// acceptLog vouches for each entry that no longer says what it said when it was committed.
func acceptLog(p *change.Plan, history []logfile.Entry) {
	ledger, _ := store.Store{Root: p.Before.Root}.Ledger() // without git there is nothing to accept
	for _, rewrite := range custody.Rewrites(history, ledger) {
		p.Lines = append(p.Lines, rewrite.Accepted(p.Before.Schema.Layout.Log))
	}
}
