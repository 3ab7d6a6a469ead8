package agentcontext_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/synth"
	"nexus/internal/fixture/testvault"
	"nexus/internal/memory/handoff"
	"nexus/internal/memory/lesson"
	"nexus/internal/memory/record"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/team/task"
	"nexus/internal/text/moment"
)

// monthsOfWork saves 300 records, of which those with a number in special are given.
func monthsOfWork(v *testvault.Vault, special map[int]string) {
	words := synth.New(10, 1, v.Now)
	var note strings.Builder
	for i := range 300 {
		line, isGiven := special[i]
		if !isGiven {
			line = fmt.Sprintf("Decided:** Choice%d is %s, because %s", i, words.Prose(6), words.Prose(12))
		}
		when := v.Now.Add(time.Duration(i-300) * 12 * time.Hour)
		fmt.Fprintf(&note, "## %s · codex\n- **%s ^%08x\n", when.Format(moment.Minute), line, i)
	}
	v.Save("wiki/projects/atlas/atlas-handoffs.md", note.String())
}

func TestMonthsOfWorkFitTheBudget(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	monthsOfWork(v, map[int]string{
		0:   "Decided:** One binary, no daemon",
		1:   "Decided:** The request timeout is 30 seconds",
		140: "Fact (pinned):** The customer is a school",
		150: "Next:** Renew the certificate",
		160: "Decided:** The request timeout is 5 seconds",
	})
	for _, budget := range []int{1000, 2000} {
		c := testvault.Must(v.As("claude-code@atlas").Context(t.Context(), agentcontext.Request{MaxTokens: budget}))
		expect.Text(t, c.Content,
			"One binary, no daemon (00000000)", "pinned: The customer is a school", "Renew the certificate",
			"Choice298 ",
			"timeout is 5 seconds (000000a0)\n  - (older) Decided, 2025-10-03: The request timeout is 30 seconds",
			"… (", "!Choice170 ", "condense")
		if c.Tokens > budget {
			t.Errorf("the context takes %d tokens of %d", c.Tokens, budget)
		}
	}
	whole := testvault.Must(v.As("claude-code@atlas").Context(t.Context(), agentcontext.Request{MaxTokens: 100_000}))
	expect.Text(t, whole.Content, "Choice170 ", "!…", "!Left out")
}

func TestNoSectionShowsWhatHasEnded(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	codex := v.As("codex@atlas")
	lines := handoff.Lines{Decided: []string{"Jobs run on Celery"}}
	old := testvault.Must(codex.Handoff(t.Context(), handoff.Request{Lines: lines})).Records[0]
	reversal := record.RememberRequest{Text: "Workers poll", Replaces: []string{old.ID}}
	testvault.Must(codex.Remember(t.Context(), reversal))
	v.Save("wiki/projects/atlas/old.md", "---\ntype: decision\nstatus: accepted\n---\nJobs run on Celery.\n")
	v.Save("wiki/projects/atlas/new.md",
		"---\ntype: decision\nstatus: accepted\nsupersedes: old\naccepted_by: codex (author)\n---\n")
	c := testvault.Must(v.As("hermes@atlas").Context(t.Context(), agentcontext.Request{Topic: "what runs jobs?"}))
	expect.Text(t, c.Content, "Workers poll", "new.md (accepted by its author codex)", "!Celery", "!old.md")
}

func TestAnotherProjectsWorkStaysThere(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	inBeacon := v.As("hermes@beacon")
	testvault.Must(inBeacon.AddTask(t.Context(), task.AddRequest{Title: "Paint", Terms: task.Terms{For: new("codex")}}))
	ownLesson := lesson.AddRequest{Text: "Prime first", ThisProject: true, Pin: true}
	testvault.Must(inBeacon.AddLesson(t.Context(), ownLesson))
	testvault.Must(inBeacon.Remember(t.Context(), record.RememberRequest{Text: "The lamp is red"}))
	testvault.Must(v.As("owner").Remember(t.Context(), record.RememberRequest{Text: "We are metric"}))
	expectContexts(t, v, []contextCase{
		{"its own", "codex@beacon", []string{"ready: Paint", "Prime first", "The lamp is red", "We are metric"}},
		{"another", "codex@atlas", []string{"!Paint", "!Prime first", "!The lamp is red", "We are metric"}},
		{"none", "codex", []string{"ready: Paint", "- beacon: 1 record standing", "We are metric"}},
	})
	_, err := v.As("codex@atlas").ClaimTask(t.Context(), task.ClaimRequest{})
	expect.Refusal(t, err, fault.NotFound, "is of the project beacon")
	claimed := testvault.Must(v.As("codex@beacon").ClaimTask(t.Context(), task.ClaimRequest{}))
	expect.Equal(t, "its own claim", claimed.Task.Title, "Paint")
}

func TestAReaderWithNoProjectSeesItsOwnHandoffOnAny(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	lines := handoff.Lines{Did: []string{"Drew the coast"}, Next: []string{"Draw the hills"}}
	testvault.Must(v.As("hermes@atlas").Handoff(t.Context(), handoff.Request{Lines: lines}))
	contextOf := func(agent string) string {
		return testvault.Must(v.As(agent).Context(t.Context(), agentcontext.Request{})).Content
	}
	expect.Text(t, contextOf("hermes"), "on project atlas", "Drew the coast", "Draw the hills")
	expect.Text(t, contextOf("codex"), "!Last hand-off")
}
