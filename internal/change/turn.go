package change

import (
	"context"
	"errors"

	policy "nexus/agents-policy"
	"nexus/internal/fault"
	"nexus/internal/storage/action"
	"nexus/internal/storage/store"
	"nexus/vault"
)

// Turn is one hold of the vault's lock, in which several entries can be made.
type Turn struct {
	Writer
	// Tx is nil in a dry run that took no lock.
	Tx     *store.Tx
	DryRun bool

	// fresh is a snapshot that no entry of this turn has outdated.
	fresh *vault.Snapshot
}

// Begin starts a turn. A dry run takes no lock.
func (w Writer) Begin(ctx context.Context, o Options) (*Turn, error) {
	if o.DryRun {
		return &Turn{Writer: w, DryRun: true}, nil
	}
	return w.Lock(ctx, o)
}

// Lock is Begin for a verb whose dry run too compares with git, which takes the lock.
func (w Writer) Lock(ctx context.Context, o Options) (*Turn, error) {
	tx, err := w.Store().Begin(ctx)
	if err != nil {
		return nil, err
	}
	if err := tx.CheckReady(); err != nil {
		tx.Close()
		return nil, err
	}
	return &Turn{Writer: w, Tx: tx, DryRun: o.DryRun}, nil
}

// End gives the lock back.
func (t *Turn) End() {
	if t.Tx != nil {
		t.Tx.Close()
	}
}

// Snapshot returns the files as the turn's last entry left them.
func (t *Turn) Snapshot(ctx context.Context) (*vault.Snapshot, error) {
	if t.fresh != nil {
		return t.fresh, nil
	}
	v, err := t.Open(ctx)
	if err != nil {
		return nil, err
	}
	t.fresh = v.Snapshot()
	return t.fresh, nil
}

// StartFrom has the next entry planned on a snapshot that the files on disk would not give.
func (t *Turn) StartFrom(snap *vault.Snapshot) { t.fresh = snap }

// Heading is what an entry starts with. Its plan may still change any of it.
type Heading struct {
	Caller
	Action  action.Action
	Message string
}

// ByNexus heads an entry of Nexus's own.
func ByNexus(a action.Action, text string) Heading {
	return Heading{Caller: Caller{Agent: policy.Nexus}, Action: a, Message: text}
}

// FoundOutside heads an entry for what someone did without Nexus.
func FoundOutside(text string) Heading {
	return Heading{Caller: Caller{Agent: policy.External}, Action: action.Sync, Message: text}
}

const maxAttempts = 5

// Make plans one entry and applies it. It plans again if a person saves one of the files meanwhile.
func (t *Turn) Make(ctx context.Context, h Heading, plan Stage) (Result, error) {
	for range maxAttempts {
		result, err := t.MakeOnce(ctx, h, plan)
		if !errors.Is(err, store.ErrMoved) {
			return result, err
		}
	}
	return Result{}, fault.New(fault.Conflict, "another program keeps saving the same file").WithHint("Try again.")
}

// MakeOnce is Make for a plan that holds only on the snapshot given to StartFrom.
// The last moment to cancel is when the plan is ready: a write is never given up halfway.
func (t *Turn) MakeOnce(ctx context.Context, h Heading, plan Stage) (Result, error) {
	snap, err := t.Snapshot(ctx)
	if err != nil {
		return Result{}, err
	}
	t.fresh = nil
	p := NewPlan(snap, h.Agent, h.Project, t.Now())
	p.Action = h.Action
	p.Message = h.Message
	p.tx = t.Tx
	if err := plan(p); err != nil {
		return Result{}, err
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	result, err := t.carryOut(p)
	changedNothing := err == nil && result.ID == "" && p.Merge == nil
	if changedNothing {
		t.fresh = snap
	}
	return result, err
}

func (t *Turn) carryOut(p *Plan) (Result, error) {
	if t.DryRun || t.Tx == nil {
		return t.preview(p)
	}
	return t.apply(t.Tx, p)
}

// Make is a whole turn in which an agent that is active makes one entry.
func (w Writer) Make(ctx context.Context, by Caller, a action.Action, o Options, plan Stage) (Result, error) {
	if err := by.Check(); err != nil {
		return Result{}, err
	}
	t, err := w.Begin(ctx, o)
	if err != nil {
		return Result{}, err
	}
	defer t.End()
	heading := Heading{Caller: by, Action: a, Message: o.Message}
	return t.Make(ctx, heading, func(p *Plan) error {
		if _, err := p.Before.Team.Active(by.Agent); err != nil {
			return err
		}
		return plan(p)
	})
}
