package session

import (
	"slices"
	"strings"
	"time"

	"nexus/internal/transcript"
)

// turn is a prompt, and what the agent said and did about it.
type turn struct {
	prompt string
	// began is the prompt's time, or that of the hand-off which the turn goes on from.
	began time.Time
	done  []transcript.Entry
	// savedFiles is set for one in which the shell changed a file.
	savedFiles bool
}

// turnsFrom returns those with entries from a place on. A command to the host, such as /model, starts none.
func turnsFrom(entries []transcript.Entry, from int) (turns []turn) {
	var current turn
	for i, e := range entries {
		switch {
		case !e.IsAgents:
			turns = appendTurn(turns, current, i > from)
			current = turn{prompt: e.Text, began: e.Time}
		case i < from:
			current.began = e.Time
		default:
			current.done = append(current.done, e)
		}
	}
	return appendTurn(turns, current, len(entries) > from)
}

func appendTurn(turns []turn, t turn, isInQuestion bool) []turn {
	isRequest := t.prompt != "" && !strings.HasPrefix(t.prompt, "/")
	if isInQuestion && (isRequest || len(t.done) > 0) {
		return append(turns, t)
	}
	return turns
}

// calls returns those that did not fail.
func (t turn) calls() (calls []*transcript.Call) {
	for _, e := range t.done {
		if e.Call != nil && !e.Call.HasFailed {
			calls = append(calls, e.Call)
		}
	}
	return calls
}

// manyCalls make an inquiry real work, though it changed nothing.
const manyCalls = 15

func (t turn) isInquiry() bool { return len(t.calls()) >= manyCalls }

func (t turn) didWork() bool {
	changes := func(c *transcript.Call) bool { return len(c.Files) > 0 || commits(c) }
	return t.savedFiles || t.isInquiry() || slices.ContainsFunc(t.calls(), changes)
}

// wasRunning reports whether the turn was under way at a time, and made a call that is wanted.
func (t turn) wasRunning(at time.Time, isWanted func(*transcript.Call) bool) bool {
	if !slices.ContainsFunc(t.calls(), isWanted) {
		return false
	}
	const slack = time.Second // which git drops
	return !at.Before(t.began.Add(-slack)) && !at.After(t.done[len(t.done)-1].Time.Add(slack))
}

// answer has all its last words in a row, since the very last may only answer the request for a hand-off.
// It is empty for a turn that was cut off.
func (t turn) answer() string {
	var words []string
	for _, e := range slices.Backward(t.done) {
		if e.Call != nil {
			break
		}
		words = slices.Insert(words, 0, e.Text)
	}
	return strings.Join(slices.Compact(words), "\n")
}
