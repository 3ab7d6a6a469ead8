package change

import (
	"context"
	"slices"
	"time"

	"nexus/internal/fault"
	"nexus/internal/storage/store"
	"nexus/vault"
)

// Stage judges a plan or adds to it.
type Stage func(*Plan) error

// Writer applies plans to one vault.
type Writer struct {
	Root string
	Now  func() time.Time
	// Notice, if set, hears what a recovery found.
	Notice func(fault.Finding)
	// Guards may refuse a plan or add warnings, and Generators add Nexus's own text to it.
	Guards, Generators []Stage
}

// Store returns the vault's files and this clone's state.
func (w Writer) Store() store.Store { return store.Store{Root: w.Root} }

// Open opens the vault for reading, once a change that is half made has been finished.
func (w Writer) Open(ctx context.Context) (*vault.Vault, error) {
	findings := w.Store().Settle(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for _, finding := range findings {
		if w.Notice != nil {
			w.Notice(finding)
		}
	}
	return vault.Open(w.Root)
}

// Check judges a plan and completes it: zones, fields, guards, generated files.
func (w Writer) Check(p *Plan) error {
	stages := slices.Concat(
		[]Stage{(*Plan).checkZones, (*Plan).checkMessage, (*Plan).checkFiles, (*Plan).checkGit, (*Plan).fill},
		p.Checks,
		[]Stage{(*Plan).guardSteering, (*Plan).takeUpRules},
		w.Guards,
		w.Generators,
		[]Stage{(*Plan).keepMendedPrivate, (*Plan).keepOutsideEditsOpen},
	)
	for _, stage := range stages {
		if err := stage(p); err != nil {
			return err
		}
	}
	return nil
}
