package schedule

import (
	"path/filepath"
	"time"

	"nexus/internal/fault"
	"nexus/internal/storage/store"
)

// Request asks for a scheduler to call a program's tick on the vault, or to stop.
type Request struct {
	// Scheduler is this system's own where it is empty.
	Scheduler, Program string
	// DryRun only returns the setup.
	DryRun bool
}

// Install sets it up. From then on, a run that does not come is missed.
func (r Request) Install(root string, today func() (time.Time, error)) (Setup, error) {
	setup, err := For(Scheduler(r.Scheduler), r.Program, root)
	if err != nil || r.DryRun {
		return setup, err
	}
	if !filepath.IsAbs(r.Program) {
		return setup, fault.New(fault.Usage, "this program was built by go run, and will be gone").
			WithHint("Install it first: go install ./cmd/nexus")
	}
	if err := (store.Store{Root: root}).Prepare(); err != nil {
		return setup, err
	}
	if err := setup.Install(); err != nil {
		return setup, err
	}
	if caveat := setup.Caveat(); caveat != "" {
		setup.Warnings = append(setup.Warnings, fault.Warning("schedule", "", "%s", caveat))
	}
	return setup, State.Update(root, func(runs *Runs) error {
		day, err := today()
		if err != nil {
			return err
		}
		if runs.First.IsZero() {
			runs.First = day
		}
		return nil
	})
}

// Remove takes it back.
func (r Request) Remove(root string) (Setup, error) {
	setup, err := For(Scheduler(r.Scheduler), r.Program, root)
	if err != nil || r.DryRun {
		return setup, err
	}
	if err := setup.Remove(); err != nil {
		return setup, err
	}
	return setup, State.Update(root, func(runs *Runs) error {
		runs.First = time.Time{}
		return nil
	})
}
