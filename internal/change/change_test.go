package change_test

import (
	"context"
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/storage/action"
)

// files holds texts by their paths.
type files map[string]string

// vaultWith makes a vault that has some files on record.
func vaultWith(t *testing.T, saved files) *testvault.Vault {
	t.Helper()
	v := testvault.English(t)
	for file, text := range saved {
		v.Save(file, text)
	}
	v.Sync()
	return v
}

// writerOf has no guard and no generator, so that only this package's rules hold.
func writerOf(v *testvault.Vault) change.Writer {
	return change.Writer{Root: v.Root, Now: v.As("").Now}
}

func try(v *testvault.Vault, agent string, plan change.Stage) (change.Result, error) {
	return writerOf(v).Make(context.Background(), v.As(agent).Caller, action.Write, change.Options{DryRun: true}, plan)
}

func write(ctx context.Context, v *testvault.Vault, plan change.Stage) (change.Result, error) {
	return writerOf(v).Make(ctx, change.Caller{Agent: "hermes"}, action.Write, change.Options{}, plan)
}

// attempt is a plan, and how it is refused. The empty code stands for no refusal.
type attempt struct {
	name, agent string
	plan        change.Stage
	code        fault.Code
	words       string
}

func tryAll(t *testing.T, v *testvault.Vault, attempts []attempt) {
	for _, a := range attempts {
		t.Run(a.name, func(t *testing.T) {
			_, err := try(v, a.agent, a.plan)
			expect.Refusal(t, err, a.code, a.words)
		})
	}
}

func put(file, text string) change.Stage {
	return func(p *change.Plan) error { return p.Put(file, []byte(text), change.Exact) }
}

func remove(file string) change.Stage {
	return func(p *change.Plan) error { return p.Put(file, nil, change.Exact) }
}

func move(from, to string) change.Stage {
	return func(p *change.Plan) error { return p.Move(from, to, change.Exact) }
}

func moveFolder(from, to string) change.Stage {
	return func(p *change.Plan) error {
		_, err := p.MoveFolder(from, to, func(string) bool { return false })
		return err
	}
}

func inOrder(stages ...change.Stage) change.Stage {
	return func(p *change.Plan) error {
		for _, stage := range stages {
			if err := stage(p); err != nil {
				return err
			}
		}
		return nil
	}
}
