package tooledit

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"nexus/internal/change"
	"nexus/internal/host"
	"nexus/internal/storage/action"
	"nexus/internal/upkeep/outside"
)

// AfterRequest names the files that a tool has written, and whether as a write or as an edit.
type AfterRequest struct {
	Edits  []host.Edit
	Action action.Action
	// HasFailed is set where the tool wrote nothing, so that whatever is new in the files is someone else's.
	HasFailed bool
}

// written holds by path the files that a tool has written.
type written map[string]versions

type versions struct {
	recorded, current []byte
	isWhole           bool
}

// Record logs and commits what the tool wrote. What Nexus would have refused is left for sync to find.
func (r AfterRequest) Record(ctx context.Context, w change.Writer, by change.Caller) (change.Result, error) {
	if err := by.Check(); err != nil {
		return change.Result{}, err
	}
	if r.HasFailed {
		return change.Result{}, r.release(w, by.Agent)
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

// release gives the files back to sync.
func (r AfterRequest) release(w change.Writer, agent string) error {
	isOfCall := func(file string, intent outside.Intent) bool {
		isThatFile := func(edit host.Edit) bool { return host.AreOneFile(edit.Path, w.Store().Path(file)) }
		return intent.Agent == agent && slices.ContainsFunc(r.Edits, isThatFile)
	}
	return outside.Intents.Update(w.Root, func(intents *map[string]outside.Intent) error {
		maps.DeleteFunc(*intents, isOfCall)
		return nil
	})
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
	for _, edit := range r.Edits {
		file, err := snap.Locate(edit.Path)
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
		files[file] = versions{recorded: recorded, current: current, isWhole: edit.IsWhole}
		earlier.Put(file, recorded)
	}
	t.StartFrom(earlier.Snapshot)
	return files, nil
}

func (files written) plan(p *change.Plan) error {
	for _, file := range slices.Sorted(maps.Keys(files)) {
		v := files[file]
		p.AddWritten(file, v.recorded, v.current)
		if err := put(p, file, v.current, v.isWhole); err != nil {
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
