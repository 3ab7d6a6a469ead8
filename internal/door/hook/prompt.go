package hook

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"nexus/internal/host"
	"nexus/internal/rhythm/reminder"
)

// freshFor is how long a context serves a chat that has no start to bring it up to date.
const freshFor = 6 * time.Hour

// prompt adds what the user's words touch. For a host with no hook at a session's start, it stands in for that too.
func (c call) prompt(ctx context.Context) string {
	if c.host.Hooks.Has(host.SessionStart) {
		if c.Helper != "" { // whose prompt is no user's, and whose session is its parent's
			return ""
		}
		c.follow(ctx)
		return c.remind(ctx, c.conversation(), "", nil)
	}
	told := c.keepBriefed(ctx)
	known := c.conversation()
	isNews := func(mark string) bool { return !slices.Contains(known.Lessons, keyOf(mark)) }
	parts := []string{told, c.remind(ctx, known, told, isNews)}
	if isOwed, _ := c.wantsHandoff(ctx); isOwed { // a prompt never fails
		parts = append(parts, askForHandoff)
	}
	return strings.TrimSpace(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n"))
}

// crashAsError is deferred. A panic's exit code is the one that tells a host to drop the user's prompt.
func crashAsError(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the prompt's hook crashed: %v", cause)
	}
}

// keepBriefed gives the context again once compaction has taken it, and what is new once it is stale.
func (c call) keepBriefed(ctx context.Context) string {
	known := c.conversation()
	holdsContext := c.holdsContext(known)
	isStale := c.Now().Sub(known.Briefed) > freshFor
	if isStale {
		c.countAnew(ctx, known)
	}
	// Its terminal has been where another conversation left it.
	if known.Briefed.IsZero() && (c.Helper != "" || holdsContext) {
		c.noteMove()
	}
	if !holdsContext || isStale {
		c.settleBeforeContext(ctx, !holdsContext && !known.Briefed.IsZero())
	}
	c.follow(ctx)
	switch {
	case !holdsContext:
		return c.brief(ctx)
	case isStale:
		return c.catchUp(ctx, known)
	}
	return ""
}

func (c call) holdsContext(known conversation) bool {
	if c.History != nil {
		return strings.Contains(c.History.Prompts, contextOpening)
	}
	transcript, _ := c.transcript(known)
	mark := c.host.Hooks.SummaryMark
	isCompacted := mark != "" && strings.Contains(transcript, mark)
	return !known.Briefed.IsZero() && !isCompacted
}

// remind leaves out what is told with the same prompt.
func (c call) remind(ctx context.Context, known conversation, told string, isNews func(string) bool) string {
	holds := c.holdings(known)
	has := func(mark string) bool { return strings.Contains(told, mark) || holds(mark) }
	r := reminder.Request{IsNews: isNews, Has: has}
	if !c.options.NoRecall && !strings.Contains(c.Prompt, askForHandoff) {
		r.Prompt = c.Prompt
	}
	found, err := c.Remind(ctx, r)
	if err != nil || found.Text == "" { // a prompt never fails
		return ""
	}
	_, _ = c.update(func(known *conversation) { known.Shown = append(known.Shown, keysOf(found.Marks)...) })
	return found.Text
}
