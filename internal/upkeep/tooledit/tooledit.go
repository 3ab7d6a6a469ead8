// Package tooledit holds an agent's own file tools to the vault's rules: it judges
// such an edit before it is made, and logs it under the agent's name afterwards.
package tooledit

import (
	"cmp"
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
	waiting, _ := outside.Intents.Read(w.Root) // the update below reports a failure
	others := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return waiting[file].Agent == by.Agent && waiting[file].Until.Sub(w.Now()) > IntentLasts-overlap
	})
	record := func(p *change.Plan) error { return outside.Record(p, t.Tx, others) }
	if _, err := t.Make(ctx, change.FoundOutside(""), record); err != nil {
		return change.Result{}, err
	}
	return foreseen, outside.Intents.Update(w.Root, func(intents *map[string]outside.Intent) error {
		maps.DeleteFunc(*intents, func(_ string, i outside.Intent) bool { return !i.Until.After(w.Now()) })
		for _, file := range files {
			local.Put(intents, file, outside.Intent{Agent: by.Agent, Until: w.Now().Add(IntentLasts)})
		}
		return nil
	})
}

// plan returns the edited files by their paths in the vault.
func (r BeforeRequest) plan(p *change.Plan) (files []string, err error) {
	for _, edit := range r.Edits {
		file, err := p.Before.Locate(edit.Path)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
		if err := cmp.Or(foresee(p, file, edit), p.OutOfGit(file)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func foresee(p *change.Plan, file string, edit host.Edit) error {
	old, err := p.Read(file)
	if err != nil {
		return err
	}
	switch data, known := edit.Result(old); {
	case !known && old == nil:
		return p.May(p.Agent, file, policy.Create)
	case !known:
		return p.May(p.Agent, file, policy.Change)
	case data == nil && old != nil:
		return cmp.Or(p.May(p.Agent, file, policy.Delete), remove.Request{Page: file}.Plan(p))
	default:
		return p.Put(file, data, change.Asked)
	}
}

// AfterRequest names the files that a tool has written, and whether as a write or as an edit.
type AfterRequest struct {
	Paths  []string
	Action action.Action
}

type versions struct{ recorded, current []byte }

// Record logs and commits what the tool wrote. What Nexus would have refused is left for sync to find.
func (r AfterRequest) Record(ctx context.Context, w change.Writer, by change.Caller) (change.Result, error) {
	if err := by.Check(); err != nil {
		return change.Result{}, err
	}
	t, err := w.Lock(ctx, change.Options{})
	if err != nil {
		return change.Result{}, err
	}
	defer t.End()
	written, err := r.rewind(ctx, t)
	if err != nil {
		return change.Result{}, err
	}
	result, err := t.MakeOnce(ctx, change.Heading{Caller: by, Action: r.Action}, func(p *change.Plan) error {
		for _, file := range slices.Sorted(maps.Keys(written)) {
			if err := p.AddWritten(file, written[file].recorded, written[file].current); err != nil {
				return err
			}
		}
		return nil
	})
	return result, cmp.Or(err, outside.Intents.Update(w.Root, func(intents *map[string]outside.Intent) error {
		for file := range written {
			delete(*intents, file)
		}
		return nil
	}))
}

// rewind has the turn start from the files as they were before the tool ran.
func (r AfterRequest) rewind(ctx context.Context, t *change.Turn) (map[string]versions, error) {
	snap, err := t.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	base := t.Tx.Baseline()
	earlier := snap.Draft()
	written := map[string]versions{}
	for _, path := range r.Paths {
		file, err := snap.Locate(path)
		if err != nil {
			return nil, err
		}
		current, err := t.Tx.Read(file)
		if err != nil {
			return nil, err
		}
		recorded := base.Read(file)
		if id, _ := base.ID(file); base.Matches(file, id, current) {
			recorded = current
		}
		written[file] = versions{recorded, current}
		earlier.Put(file, recorded)
	}
	t.StartFrom(earlier.Snapshot)
	return written, nil
}
