package hook

import (
	"context"

	"nexus/internal/host"
	"nexus/internal/rhythm/activity"
	"nexus/internal/transcript"
)

// substantial is how many edits and entries make a conversation worth a hand-off.
const substantial = 5

const askForHandoff = transcript.RequestOpening +
	"with Nexus's handoff tool, or nexus handoff: " +
	"what you did, what you decided and why, what you rejected and why, and what comes next. " +
	"Close the steps that are done, and end any record that it shows to be outdated. You are asked only once."

// repeatAnswer is for a headless run, which prints only the last message.
const repeatAnswer = " Then end by repeating your last answer in full, since your user may see only your last message."

func (c call) stop(ctx context.Context) (host.Reply, error) {
	c.follow(ctx)
	if isOwed, err := c.wantsHandoff(ctx); err != nil || !isOwed {
		return host.Reply{}, err
	}
	return host.Block(askForHandoff + repeatAnswer), nil
}

func (c call) wantsHandoff(ctx context.Context) (bool, error) {
	known := c.conversation()
	if c.Stopping || c.Helper != "" || known.Asked {
		return false, nil
	}
	work, err := c.work(ctx, known)
	if err != nil || work.IsExcused || work.Handoffs > 0 || work.Entries+known.Edits < substantial {
		return false, err
	}
	known, err = c.update(func(known *conversation) { known.Asked = true })
	return !known.Asked && err == nil, err
}

// work counts what the agent has logged in the conversation.
func (c call) work(ctx context.Context, known conversation) (activity.Tally, error) {
	tally, err := c.Tally(ctx, activity.TallyRequest{Since: known.Began})
	tally.Entries -= known.Earlier.Entries
	tally.Handoffs -= known.Earlier.Handoffs
	return tally, err
}

// countAnew starts the count of a conversation's work: at its start, and as it goes on after its hand-off was settled.
func (c call) countAnew(ctx context.Context, known conversation) {
	began := known.Began
	if !known.Briefed.IsZero() || known.Edits > 0 {
		work, _ := c.work(ctx, known) // at worst no hand-off is asked for
		isSettled := known.Asked || work.Handoffs > 0
		if !isSettled {
			return
		}
		began = c.Now()
	}
	earlier, _ := c.Tally(ctx, activity.TallyRequest{Since: began})
	_, _ = c.update(func(known *conversation) {
		known.Began = began
		known.Earlier = earlier
		known.Edits = 0
		known.Asked = false
	})
}
