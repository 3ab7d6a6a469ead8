package session

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/host"
	"nexus/internal/storage/action"
	"nexus/internal/transcript"
	"nexus/vault"
)

// work is what a session has done that no hand-off tells of.
type work struct {
	// said has all its entries, of which those from the place of from are in question.
	said []transcript.Entry
	from int
	// followsHandoff is set where it gave one, and went on.
	followsHandoff bool
	files, commits []string
	// calls counts those that succeeded, and changes those among them that changed a file or made a commit.
	calls, changes int
}

// mark changes with real work, and not with more talk, so a long chat leaves no hand-off at each pause.
func (w work) mark(hasEnded bool) string {
	last := len(w.said) - 1
	isAnswered := last >= 0 && w.said[last].IsAgents && w.said[last].Call == nil
	return fmt.Sprint(w.from, w.changes, len(w.files), w.calls/manyCalls, isAnswered || hasEnded, hasEnded)
}

// manyCalls make an inquiry real work, though it changed nothing.
const manyCalls = 15

// isReal does not count a commit that follows a hand-off, which only finishes what that tells of.
func (w work) isReal() bool {
	return len(w.files) > 0 || w.calls >= manyCalls || len(w.commits) > 0 && !w.followsHandoff
}

// entries returns what the session's agent has logged since it was opened, in it or in another session.
func (s Session) entries(v *vault.Vault) ([]vault.Entry, error) {
	history, err := v.History(s.Opened)
	return slices.DeleteFunc(history, func(e vault.Entry) bool {
		isEarlier := e.Time.Before(s.Opened.Truncate(time.Second)) || slices.Contains(s.Earlier, e.ID)
		isLater := e.Time.After(s.Seen.Add(silence))
		return isEarlier || isLater || policy.Base(e.Agent) != policy.Base(s.Agent) || action.Of(e.Action).IsAutomatic
	}), err
}

// companions returns the agent's other sessions that ran beside this one.
func (s Session) companions(root string) []Session {
	return slices.DeleteFunc(all(root), func(other Session) bool {
		until := other.Seen
		if !other.HasEnded {
			until = until.Add(silence)
		}
		return other.key() == s.key() || other.Agent != s.Agent || !until.After(s.Opened)
	})
}

func isHandoff(e transcript.Entry) bool {
	return e.Call != nil && e.Call.IsHandoff && !e.Call.HasFailed
}

func (r read) unrecordedWork(ctx context.Context, v *vault.Vault) (work, error) {
	logged, err := r.entries(v)
	if err != nil {
		return work{}, err
	}
	companions := r.companions(v.Root)
	w := work{said: r.transcript.Entries}
	handedOff := w.startAfterCall()
	if !w.followsHandoff && !hasAnyHandedOff(ctx, companions, logged) {
		handedOff = w.startAfterEntry(logged, r.Seen)
	}
	w.addCalls(w.said[w.from:])
	for _, helper := range r.transcript.Helpers {
		if !w.followsHandoff || helper.Began.After(handedOff) && !handedOff.IsZero() {
			w.addCalls(helper.Entries)
		}
	}
	if !w.followsHandoff {
		w.files = append(w.files, r.Files...)
	}
	if !w.followsHandoff && len(companions) == 0 { // or else the log cannot tell whose they are
		w.addLogged(logged)
	}
	w.files = r.named(v.Root, w.files)
	// Alone, those of the repository could be the user's.
	if !w.followsHandoff && (w.isReal() || w.changes > 0) {
		w.commits = union(w.commits, r.commitsSinceOpening(ctx, v.Root))
	}
	return w, nil
}

// startAfterCall looks for the last hand-off in the transcript, and returns its time.
func (w *work) startAfterCall() time.Time {
	for i, e := range slices.Backward(w.said) {
		if isHandoff(e) {
			w.from, w.followsHandoff = i+1, true
			return e.Time
		}
	}
	return time.Time{}
}

// startAfterEntry looks for it in the log, which also has one that was left by a script.
func (w *work) startAfterEntry(logged []vault.Entry, seen time.Time) time.Time {
	for _, entry := range slices.Backward(logged) {
		if !action.Handoff.Is(entry.Action) {
			continue
		}
		after := entry.Time.Add(time.Second) // the log drops the fraction
		w.followsHandoff = true
		for w.from < len(w.said) && (w.said[w.from].Time.Before(after) || seen.Before(after)) {
			w.from++
		}
		return after
	}
	return time.Time{}
}

// hasAnyHandedOff reports whether a hand-off in the log may be that of another session.
func hasAnyHandedOff(ctx context.Context, sessions []Session, logged []vault.Entry) bool {
	isLogged := slices.ContainsFunc(logged, func(e vault.Entry) bool { return action.Handoff.Is(e.Action) })
	return isLogged && slices.ContainsFunc(sessions, func(s Session) bool {
		return slices.ContainsFunc(s.read(ctx).transcript.Entries, isHandoff)
	})
}

func (w *work) addCalls(entries []transcript.Entry) {
	for _, e := range entries {
		if e.Call != nil && !e.Call.HasFailed {
			w.calls++
			if len(e.Call.Files) > 0 || e.Call.RunsCommit {
				w.changes++
			}
			w.files = append(w.files, e.Call.Files...)
			w.commits = union(w.commits, e.Call.Commits)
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
