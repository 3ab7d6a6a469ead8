// Package tooledit holds an agent's own file tools to the vault's rules: it judges
// such an edit before it is made, and logs it under the agent's name afterwards.
package tooledit

import (
	"context"
	"maps"
	"slices"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/host"
	"nexus/internal/storage/action"
	"nexus/internal/storage/local"
	"nexus/internal/upkeep/outside"
	"nexus/internal/upkeep/remove"
)

// IntentLasts covers the time that a host may wait for its user's permission.
const IntentLasts = 10 * time.Minute

// overlap is how close together two calls of one agent are taken to run side by side.
const overlap = 2 * time.Second

// BeforeRequest is what a tool is about to do to files in the vault.
type BeforeRequest struct{ Edits []host.Edit }

// Allow refuses what Nexus would refuse. For what it allows it records any
// outside edit of those files, and leaves an intent that keeps sync off them. The result is a dry run's.
func (r BeforeRequest) Allow(ctx context.Context, w change.Writer, by change.Caller) (change.Result, error) {
	if err := w.Store().CheckIdle(); err != nil {
		return change.Result{}, err
	}
	var files []string
	foreseen, err := w.Make(ctx, by, action.Write, change.Options{DryRun: true}, func(p *change.Plan) (err error) {
		files, err = r.plan(p)
		return err
	})
	if err != nil {
		return change.Result{}, err
	}
	t, err := w.Lock(ctx, change.Options{})
	if err != nil {
		return change.Result{}, err
	}
	defer t.End()
	if err := recordEarlierEdits(ctx, t, by.Agent, files); err != nil {
		return change.Result{}, err
	}
	return foreseen, leaveIntents(w, by.Agent, files)
}

// plan returns the edited files by their paths in the vault.
func (r BeforeRequest) plan(p *change.Plan) (files []string, err error) {
	for _, edit := range r.Edits {
		file, err := p.Before.Locate(edit.Path)
		if err != nil {
			return nil, err
		}
		if err := foresee(p, file, edit); err != nil {
			return nil, err
		}
		if err := p.OutOfGit(file); err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// foresee plans an edit. Where its result cannot be known, the agent needs the zone for any.
func foresee(p *change.Plan, file string, edit host.Edit) error {
	old, err := p.Read(file)
	if err != nil {
		return err
	}
	data, known := edit.Result(old)
	switch {
	case !known && old == nil:
		return p.May(p.Agent, file, policy.Create)
	case !known:
		return p.May(p.Agent, file, policy.Change)
	case data == nil && old != nil:
		if err := p.May(p.Agent, file, policy.Delete); err != nil {
			return err
		}
		return remove.Request{Page: file}.Plan(p)
	}
	return put(p, file, data, edit.IsWhole)
}

// put lets a page that is written anew leave out the fields that Nexus filled in.
func put(p *change.Plan, file string, data []byte, isWhole bool) error {
	if isWhole {
		return p.Rewrite(file, data)
	}
	return p.Put(file, data, change.Asked)
}

// recordEarlierEdits keeps what someone else did to the files from being logged as the agent's.
// It passes over a file that another call of the same agent is writing right now.
func recordEarlierEdits(ctx context.Context, t *change.Turn, agent string, files []string) error {
	waiting, _ := outside.Intents.Read(t.Root) // leaveIntents reports a failure
	isBeingWritten := func(file string) bool {
		intent := waiting[file]
		return intent.Agent == agent && intent.Until.Sub(t.Now()) > IntentLasts-overlap
	}
	others := slices.DeleteFunc(slices.Clone(files), isBeingWritten)
	record := func(p *change.Plan) error { return outside.Record(p, t.Tx, others) }
	_, err := t.Make(ctx, change.FoundOutside(""), record)
	return err
}

// leaveIntents also drops those that have lapsed.
func leaveIntents(w change.Writer, agent string, files []string) error {
	hasLapsed := func(_ string, intent outside.Intent) bool { return !intent.Until.After(w.Now()) }
	return outside.Intents.Update(w.Root, func(intents *map[string]outside.Intent) error {
		maps.DeleteFunc(*intents, hasLapsed)
		for _, file := range files {
			local.Put(intents, file, outside.Intent{Agent: agent, Until: w.Now().Add(IntentLasts)})
		}
		return nil
	})
}
