// Package session follows a conversation in a host, and records what it leaves when it ends, is compacted or
// falls silent: an automatic hand-off if it gave none, its tokens, and its transcript if the owner asked for that.
//
// Settling one twice adds nothing, so any of these moments may come, in any order, or be missed.
package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"nexus/internal/change"
	"nexus/internal/storage/local"
	"nexus/internal/text/shortid"
	"nexus/vault"
)

// Session is what this clone knows of one.
type Session struct {
	Host    string `json:"host"`
	ID      string `json:"id"`
	Agent   string `json:"agent"`
	Project string `json:"project"`
	// Transcript is a file or a database, and Folder where the host was started.
	Transcript string `json:"transcript"`
	Folder     string `json:"folder"`

	// Opened is when a hook first heard of it, and Earlier has the entries that the log had in that same second.
	Opened  time.Time `json:"opened"`
	Earlier []string  `json:"earlier"`
	// Reflog is the newest entry that the folder's repository had then.
	Reflog string `json:"reflog"`
	// Seen is about when a hook last heard of it.
	Seen time.Time `json:"seen"`
	// Files are those that its own tools changed.
	Files []string `json:"files"`

	// HasLeft is set once its end has been told of, so that only its tokens are still to be read again.
	HasEnded bool `json:"ended"`
	HasLeft  bool `json:"left"`
	// IsSettled is set once it was settled after it fell silent. A host may write its last lines after its last hook.
	IsSettled bool `json:"settled"`
}

const (
	folder = "sessions"
	// lasts is how long a silent one is remembered, in case it is resumed.
	lasts = 30 * 24 * time.Hour
	// seenEvery spares most events a write.
	seenEvery = time.Minute
	// maxFiles bounds the state of a long one.
	maxFiles = 200
)

// key also tells apart two that have no id.
func (s Session) key() string { return shortid.Of(s.Host, s.Agent, cmp.Or(s.ID, s.Transcript)) }

func (s Session) file() local.File[Session] { return local.File[Session](folder + "/" + s.key()) }

func (s Session) caller() change.Caller { return change.Caller{Agent: s.Agent, Project: s.Project} }

// all returns those that are remembered. One that is damaged is lost to the sweep, until its next event.
func all(root string) (sessions []Session) {
	for _, file := range local.In[Session](root, folder) {
		if s, err := file.Read(root); err == nil {
			sessions = append(sessions, s)
		}
	}
	return sessions
}

// Sighting is an event of a session. Its Files are those that a tool has just changed.
type Sighting struct{ Session }

// Note remembers it, and returns what is known of the session, with an error too. It waits for no writer of the vault.
func (seen Sighting) Note(ctx context.Context, root string, now time.Time) (Session, error) {
	known, _ := seen.file().Read(root) // Update tells of one that is damaged
	if known.isUpToDate(seen, now) {
		return known, nil
	}
	if known.Opened.IsZero() {
		seen.open(ctx, root, now)
		known = seen.Session
	}
	err := seen.file().Update(root, func(s *Session) error {
		if s.Opened.IsZero() {
			*s = seen.Session
			s.Files = nil
		}
		s.Transcript = cmp.Or(seen.Transcript, s.Transcript)
		s.Files = union(s.Files, seen.Files)
		s.Files = s.Files[:min(len(s.Files), maxFiles)]
		s.Seen = now
		s.HasEnded = seen.HasEnded
		s.HasLeft, s.IsSettled = false, false
		known = *s
		return nil
	})
	return known, err
}

func (s Session) isUpToDate(seen Sighting, now time.Time) bool {
	hasNews := len(union(s.Files, seen.Files)) > len(s.Files) || cmp.Or(seen.Transcript, s.Transcript) != s.Transcript
	return !hasNews && !s.IsSettled && !s.HasLeft && s.HasEnded == seen.HasEnded && now.Sub(s.Seen).Abs() < seenEvery
}

func (s *Session) open(ctx context.Context, root string, now time.Time) {
	s.Opened, s.Seen = now, now
	if newest := s.repository(root).moves(ctx, 1); len(newest) > 0 {
		s.Reflog = newest[0].mark
	}
	v, err := vault.Open(root)
	if err != nil { // the context tells of that
		return
	}
	entries, _ := s.entriesSince(v, now) // at worst one of them is taken for its own
	for _, e := range entries {
		s.Earlier = append(s.Earlier, e.ID)
	}
}

// Settle notes it, and records what the session has left so far.
func (seen Sighting) Settle(ctx context.Context, w change.Writer) error {
	s, noteErr := seen.Note(ctx, w.Root, w.Now())
	v, err := w.Open(ctx)
	if err != nil {
		return err
	}
	s.Seen = w.Now()
	r := s.read(ctx)
	if err = r.leave(ctx, w, v); err == nil && s.HasEnded {
		_ = s.file().Update(w.Root, func(known *Session) error { // at worst the sweep looks again
			known.HasLeft = known.HasEnded
			return nil
		})
	}
	return errors.Join(err, recordUsage(ctx, w, r.readings(v.Schema)), noteErr)
}

// union returns the texts of several lists, each once, in the order in which they first stand.
func union(lists ...[]string) (all []string) {
	isIn := map[string]bool{}
	for _, text := range slices.Concat(lists...) {
		if !isIn[text] {
			all = append(all, text)
		}
		isIn[text] = true
	}
	return all
}
