//go:build unix

package gitstore

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

// silentRemote stands in for git's program at the remote. It says in a pipe that it has started, and then
// answers nothing until git hangs up. Git adds the remote's path, which the last word takes.
const silentRemote = `exec 2>/dev/null; echo >.git/started; cat 3>&1 >/dev/null; :`

func TestAWaitForTheRemoteEndsWithItsContext(t *testing.T) {
	needGit(t)
	t.Parallel()
	for program, reach := range map[string]func(context.Context, *Repo) error{
		"uploadpack": func(ctx context.Context, r *Repo) error {
			_, err := r.Fetch(ctx, originMain)
			return err
		},
		"receivepack": func(ctx context.Context, r *Repo) error { return r.Push(ctx, originMain) },
	} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			s := newClone(newRemote(t), "A\n")
			s.git("", "config", "remote.origin."+program, silentRemote)
			started := filepath.Join(s.root, ".git", "started")
			s.check(unix.Mkfifo(started, 0o600))
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go func() {
				_, _ = os.ReadFile(started)
				cancel()
			}()

			if err := reach(ctx, s.open()); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want context.Canceled", err)
			}
		})
	}
}
