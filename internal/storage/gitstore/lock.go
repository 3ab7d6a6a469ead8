package gitstore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"nexus/internal/storage/disk"
)

// lockMark is the whole content of a git lock that Nexus holds. The lock comes
// into being with it, and git never writes it, so it proves whose a lock is.
const lockMark = "held by nexus; its next command removes this file\n"

// Locked is a repository whose index and branch no one else can move.
type Locked struct {
	*Repo
	branch string
	held   []string
}

func (r *Repo) indexLock() string { return filepath.Join(r.dir, "index.lock") }

// Lock takes git's own locks on the index and the branch. The caller holds the
// vault's lock, so any lock with Nexus's mark was left by a crash. Another
// program's lock is waited for, and never removed.
func (r *Repo) Lock(wait time.Duration) (*Locked, error) {
	if r.access.Way == Refused {
		return nil, r.access.Refusal
	}
	l := &Locked{Repo: r}
	if err := l.takeAll(time.Now().Add(wait)); err != nil {
		l.Release()
		return nil, err
	}
	return l, nil
}

func (l *Locked) takeAll(deadline time.Time) error {
	if err := l.take(l.indexLock(), deadline); err != nil {
		return err
	}
	at, err := l.Position()
	if err != nil {
		return err
	}
	if at.Branch == "" {
		return errors.New("git's HEAD is detached; check out a branch")
	}
	l.branch = at.Branch
	// Git locks the branch itself when it is asked to move it.
	if l.access.Way == Direct {
		if err := l.take(filepath.Join(l.common, l.branch+".lock"), deadline); err != nil {
			return err
		}
	}
	if operation := InProgress(l.root); operation != "" {
		return fmt.Errorf("a git %s is in progress", operation)
	}
	return nil
}

func (l *Locked) take(lock string, deadline time.Time) error {
	staged, err := disk.Stage(l.scratch(), lock, []byte(lockMark), 0o666)
	if err != nil {
		return err
	}
	for pause := time.Millisecond; ; pause = min(2*pause, 20*time.Millisecond) {
		if err := os.MkdirAll(filepath.Dir(lock), 0o777); err != nil {
			return err
		}
		err := staged.Claim()
		taken := errors.Is(err, fs.ErrExist)
		leftByACrash := taken && isOurs(lock)
		if err == nil || leftByACrash {
			l.held = append(l.held, lock)
			return nil
		}
		if !taken && !disk.IsNotExist(err) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("another program holds %s; if no git command is running, remove that file", lock)
		}
		time.Sleep(pause)
	}
}

func isOurs(lock string) bool {
	if info, err := os.Stat(lock); err != nil || info.Size() != int64(len(lockMark)) {
		return false
	}
	content, _ := os.ReadFile(lock)
	return string(content) == lockMark
}

// Release gives up the locks.
func (l *Locked) Release() {
	for _, lock := range slices.Backward(l.held) {
		_ = disk.Remove(lock) // if it stays, the next Lock takes it over
	}
	l.held = nil
	l.Tidy()
}

// AwaitOthers waits a while for another program to let go of the index, as git
// does once it has switched the files of a checkout.
func (r *Repo) AwaitOthers(wait time.Duration) {
	deadline := time.Now().Add(wait)
	for disk.Exists(r.indexLock()) && !isOurs(r.indexLock()) && time.Now().Before(deadline) {
		time.Sleep(10 * time.Millisecond)
	}
}
