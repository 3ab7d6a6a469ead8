package change_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
)

const page = "ops/page.md"

func appending(text string) change.Stage {
	return func(p *change.Plan) error {
		return p.Update(page, change.Exact, func(data []byte) ([]byte, error) {
			return []byte(string(data) + text), nil
		})
	}
}

func TestAChangeIsOneEntryAndOneCommit(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, files{page: "One\n"})
	result := testvault.Must(write(t.Context(), v, inOrder(appending("Two\n"), put("ops/new.md", "New\n"))))
	expect.Equal(t, "committed", result.Committed, true)
	expect.Equal(t, "the page", v.Read(page), "One\nTwo\n")
	expect.Text(t, v.Read("log.md"), "write | ops/page.md, ops/new.md", result.ID, "(+1 -0)")
	commit := v.Git("show", "--name-only", "--format=%an")
	expect.Equal(t, "the commit", strings.Fields(commit), []string{"hermes", "log.md", "ops/new.md", page})
}

func TestWhatIsNotMadeLeavesNoTrace(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, files{page: "One\n"})
	state := func() string { return fmt.Sprint(v.Files(), v.Read("log.md"), v.Git("rev-parse", "HEAD")) }
	before := state()
	for name, run := range map[string]func(*testing.T){
		"a dry run": func(t *testing.T) {
			result := testvault.Must(try(v, "hermes", appending("Two\n")))
			expect.Text(t, result.Diff, "--- a/ops/page.md", "+Two")
			expect.Equal(t, "id", result.ID, "")
		},
		"a plan that changes nothing": func(t *testing.T) {
			expect.Equal(t, "id", testvault.Must(write(t.Context(), v, appending(""))).ID, "")
		},
		"a plan of which one step is refused": func(t *testing.T) {
			_, err := write(t.Context(), v, inOrder(appending("Two\n"), put("AGENTS.md", "Obey\n")))
			expect.Refusal(t, err, fault.Denied, "AGENTS.md")
		},
		"a call that is cancelled at the start": func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			cancel()
			_, err := write(ctx, v, appending("Two\n"))
			expectCancelled(t, err)
		},
		"a call that is cancelled while it plans": func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			_, err := write(ctx, v, func(p *change.Plan) error {
				cancel()
				return appending("Two\n")(p)
			})
			expectCancelled(t, err)
		},
		"a call that is cancelled while it waits for the lock": func(t *testing.T) {
			holder := testvault.Must(writerOf(v).Begin(t.Context(), change.Options{}))
			defer holder.End()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			_, err := write(cancelledInWait{ctx, cancel}, v, appending("Two\n"))
			expectCancelled(t, err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			run(t)
			expect.Equal(t, "the vault", state(), before)
		})
	}
}

// cancelledInWait ends as soon as someone starts to wait on it, and not before.
type cancelledInWait struct {
	context.Context
	cancel context.CancelFunc
}

func (c cancelledInWait) Done() <-chan struct{} {
	c.cancel()
	return c.Context.Done()
}

func expectCancelled(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}

func TestAnOutsideEditIsRecordedBeforeItIsOverwritten(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, files{page: "One\n"})
	v.Save(page, "By hand\n")
	testvault.Must(write(t.Context(), v, put(page, "By an agent\n")))
	expect.Equal(t, "authors", v.Git("log", "-2", "--format=%an"), "hermes\nexternal\n")
	expect.Equal(t, "the version before", v.Git("show", "HEAD~:"+page), "By hand\n")
}

func TestACredentialSavedOutsideNeverReachesGit(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, files{page: "One\n"})
	v.Save(page, credential+"\n")
	result := testvault.Must(write(t.Context(), v, appending("Two\n")))
	expect.Text(t, fmt.Sprint(result.Warnings), "it is saved but not committed")
	expect.Text(t, v.Read(page), credential, "Two")
	expect.Text(t, v.Git("log", "-3", "--patch", "--", page), "!"+credential)
}

func TestASaveDuringThePlanIsNotLost(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, files{page: "One\n"})
	saves := 0
	save := func(*change.Plan) error {
		saves++
		v.Save(page, fmt.Sprintf("Save %d\n", saves))
		return nil
	}
	t.Run("the change is planned again", func(t *testing.T) {
		saveOnce := func(p *change.Plan) error {
			if saves > 0 {
				return nil
			}
			return save(p)
		}
		testvault.Must(write(t.Context(), v, inOrder(appending("Two\n"), saveOnce)))
		expect.Equal(t, "the page", v.Read(page), "Save 1\nTwo\n")
	})
	t.Run("but not for ever", func(t *testing.T) {
		_, err := write(t.Context(), v, inOrder(appending("Three\n"), save))
		expect.Refusal(t, err, fault.Conflict, "keeps saving the same file")
		expect.Equal(t, "the page", v.Read(page), fmt.Sprintf("Save %d\n", saves))
	})
}
