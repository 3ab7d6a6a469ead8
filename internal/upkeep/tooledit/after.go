package tooledit

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"nexus/internal/change"
	"nexus/internal/storage/action"
	"nexus/internal/upkeep/outside"
)

// AfterRequest names the files that a tool has written, and whether as a write or as an edit.
type AfterRequest struct {
	Paths  []string
	Action action.Action
}

// written holds by path the files that a tool has written.
type written map[string]versions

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
	files, err := r.rewind(ctx, t)
	if err != nil {
		return change.Result{}, err
	}
	result, refusal := t.MakeOnce(ctx, change.Heading{Caller: by, Action: r.Action}, files.plan)
	// The intents go after a refusal too, or they would keep sync off the files.
	err = outside.Intents.Update(w.Root, files.dropIntents)
	return result, cmp.Or(refusal, err)
}

// rewind has the turn start from the files as they were before the tool ran.
func (r AfterRequest) rewind(ctx context.Context, t *change.Turn) (written, error) {
	snap, err := t.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	base := t.Tx.Baseline()
	earlier := snap.Draft()
	files := written{}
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
		files[file] = versions{recorded: recorded, current: current}
		earlier.Put(file, recorded)
	}
	t.StartFrom(earlier.Snapshot)
	return files, nil
}

func (files written) plan(p *change.Plan) error {
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if err := p.AddWritten(file, files[file].recorded, files[file].current); err != nil {
			return err
		}
	}
	return nil
}

func (files written) dropIntents(intents *map[string]outside.Intent) error {
	for file := range files {
		delete(*intents, file)
	}
	return nil
}
