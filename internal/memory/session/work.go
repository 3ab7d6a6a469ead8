package session

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nexus/internal/host"
	"nexus/internal/storage/action"
	"nexus/internal/transcript"
	"nexus/vault"
)

// work is what a session has done that no hand-off tells of.
type work struct {
	turns []turn
	// followsHandoff is set where it gave one, and went on.
	followsHandoff bool
	files, commits []string
}

// isReal does not count a commit that follows a hand-off, which only finishes what that tells of.
func (w work) isReal() bool {
	return len(w.files) > 0 || slices.ContainsFunc(w.turns, turn.isInquiry) || len(w.commits) > 0 && !w.followsHandoff
}

func (r read) unrecordedWork(ctx context.Context, v *vault.Vault) (work, error) {
	logged, err := r.logged(v)
	if err != nil {
		return work{}, err
	}
	companions := r.companions(v.Root)
	last := r.lastHandoff(ctx, v, logged, companions)
	w := work{followsHandoff: last != nil}
	if last == nil {
		last = &handedOff{}
	}
	w.turns = turnsFrom(r.transcript.Entries, last.place)
	w.addCalls(w.turns)
	for _, helper := range r.transcript.Helpers {
		if !helper.Began.Before(last.time) {
			w.addCalls(turnsFrom(helper.Entries, 0))
		}
	}
	if !w.followsHandoff {
		w.files = append(w.files, r.Files...)
	}
	if !w.followsHandoff && len(companions) == 0 { // or else the log cannot tell whose they are
		w.addLogged(logged)
	}
	in := r.repository(v.Root)
	w.addSaved(ctx, in)
	w.files = r.named(v.Root, w.files)
	w.addCommitted(ctx, in, r.Reflog)
	return w, nil
}

func (w *work) addCalls(turns []turn) {
	for _, t := range turns {
		for _, c := range t.calls() {
			w.files = append(w.files, c.Files...)
			w.commits = union(w.commits, c.Commits)
		}
	}
}

// addLogged adds the pages that it wrote. Records, lessons and tasks speak for themselves.
func (w *work) addLogged(logged []vault.Entry) {
	for _, e := range logged {
		for _, c := range e.Changes {
			if c.Asked() && !action.Of(e.Action).IsEvent {
				w.files = append(w.files, c.Path)
			}
		}
	}
}

func isShell(c *transcript.Call) bool { return c.IsShell }

func commits(c *transcript.Call) bool { return c.CommitCommand != "" }

// addSaved adds the files that were saved during a turn that used the shell, of whose doings no hook hears.
func (w *work) addSaved(ctx context.Context, in repository) {
	if !slices.ContainsFunc(w.turns, func(t turn) bool { return slices.ContainsFunc(t.calls(), isShell) }) {
		return
	}
	w.files = append(w.files, in.savedWhen(ctx, func(saved time.Time) bool {
		during := slices.IndexFunc(w.turns, func(t turn) bool { return t.wasRunning(saved, isShell) })
		if during >= 0 {
			w.turns[during].savedFiles = true
		}
		return during >= 0
	})...)
}

// addCommitted adds the commits that git did not announce, back to the move that was the last when the session began.
func (w *work) addCommitted(ctx context.Context, in repository, opening string) {
	if len(w.files) == 0 && !slices.ContainsFunc(w.turns, turn.didWork) {
		return
	}
	const most = 100
	var found []string
	for _, m := range in.moves(ctx, most) {
		if m.mark == opening {
			break
		}
		isKnown := slices.ContainsFunc(w.commits, func(c string) bool { return strings.HasPrefix(c, m.hash) })
		if m.isCommit && !isKnown && w.accountsFor(m) {
			found = slices.Insert(found, 0, m.hash+" "+m.subject)
		}
	}
	w.commits = append(w.commits, found...)
}

// accountsFor tells the session's commits, and those of its changes, from a person's and another session's.
func (w work) accountsFor(commit move) bool {
	namesIt := func(c *transcript.Call) bool { return commits(c) && strings.Contains(c.CommitCommand, commit.subject) }
	madeIt := func(t turn) bool {
		return t.wasRunning(commit.time, commits) || slices.ContainsFunc(t.calls(), namesIt)
	}
	wasChanged := func(committed string) bool {
		isIt := func(file string) bool { return strings.HasSuffix("/"+committed, "/"+file) }
		return slices.ContainsFunc(w.files, isIt)
	}
	return slices.ContainsFunc(w.turns, madeIt) || !w.followsHandoff && slices.ContainsFunc(commit.files, wasChanged)
}

// named returns each file once, from the vault or the session's folder if it is in one, and none of the host's memory.
func (r read) named(root string, files []string) (names []string) {
	for _, file := range union(files) {
		if (&host.Event{Transcript: r.Transcript}).IsOwnMemory(file) {
			continue
		}
		for _, base := range []string{root, r.Folder} {
			if inside, err := filepath.Rel(base, file); err == nil && filepath.IsAbs(file) && filepath.IsLocal(inside) {
				file = inside
			}
		}
		names = append(names, filepath.ToSlash(file))
	}
	return union(names)
}
