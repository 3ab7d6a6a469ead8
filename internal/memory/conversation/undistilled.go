package conversation

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"nexus/internal/memory/record"
	"nexus/internal/model/chatnote"
	"nexus/internal/storage/action"
	"nexus/internal/text/filename"
	"nexus/schema"
	"nexus/vault"
)

// NothingToKeep starts a say that lists the paths of conversations which were read in vain.
const NothingToKeep = "Nothing to keep"

// Undistilled returns the conversations that nothing has drawn on, newest first: no page or record cites them,
// and nobody has said that they hold nothing to keep.
func Undistilled(snap *vault.Snapshot, history []vault.Entry, book *record.Book) (waiting []*vault.File) {
	for _, f := range snap.Files() {
		if !f.Ignored && chatnote.Is(f) && !isCited(snap, f) {
			waiting = append(waiting, f)
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	named := namesIn(history, book)
	waiting = slices.DeleteFunc(waiting, func(f *vault.File) bool { return named[filename.Stem(f.Path)] })
	slices.SortStableFunc(waiting, func(a, b *vault.File) int { return b.Updated().Compare(a.Updated()) })
	return waiting
}

func isCited(snap *vault.Snapshot, f *vault.File) bool {
	isFromOwnNote := func(e *vault.Edge) bool { return e.Counts() && e.From.Place != schema.Raw }
	return len(snap.Citers(f)) > 0 || slices.ContainsFunc(snap.In(f), isFromOwnNote)
}

// namesIn returns the name of each file that a record or a message gives a path of.
func namesIn(history []vault.Entry, book *record.Book) map[string]bool {
	named := map[string]bool{}
	take := func(text string) {
		if !strings.Contains(text, "/") {
			return
		}
		for word := range strings.FieldsFuncSeq(text, endsPath) {
			named[filename.Stem(strings.TrimRight(word, ".:"))] = true
		}
	}
	for i := range history {
		if action.Say.Is(history[i].Action) && strings.HasPrefix(history[i].Message, NothingToKeep) {
			take(history[i].Message)
		}
	}
	for _, r := range book.Records {
		take(r.Text)
	}
	return named
}

func endsPath(r rune) bool { return strings.ContainsRune(" \n,;#|[]()`\"", r) }

// WaitingRequest asks for the conversations that are yet to be distilled.
type WaitingRequest struct {
	// Project, if set, leaves out those of others.
	Project string
}

// List returns them, newest first.
func (r WaitingRequest) List(snap *vault.Snapshot, now time.Time) ([]*vault.File, error) {
	history, historyErr := snap.Log()
	book, bookErr := record.Read(snap, now)
	if err := cmp.Or(historyErr, bookErr); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(Undistilled(snap, history, book), func(f *vault.File) bool {
		return r.Project != "" && !filename.Same(f.Text("project"), r.Project)
	}), nil
}
