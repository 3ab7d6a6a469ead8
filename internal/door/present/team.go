package present

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/memory/lesson"
	"nexus/internal/service"
	"nexus/internal/team/proposal"
	"nexus/internal/team/roster"
	"nexus/internal/team/task"
	"nexus/internal/team/token"
	"nexus/internal/text/message"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
)

func lessonLine(p *Passage, l lesson.Lesson) {
	var marks []string
	if l.Pinned {
		marks = append(marks, "pinned")
	}
	if l.Count > 1 {
		marks = append(marks, fmt.Sprintf("taught %d times", l.Count))
	}
	if l.For != "" {
		marks = append(marks, "for "+l.For)
	}
	if l.In != "" {
		marks = append(marks, "in "+l.In)
	}
	if len(l.Wrong) > 0 {
		marks = append(marks, fmt.Sprintf("wrong: %q", l.Wrong))
	}
	if !l.Holds() {
		marks = append(marks, "retired")
	}
	p.line("%s %s", l.ID, l.Text+after(" — ", strings.Join(marks, ", ")))
}

// Lessons gives each lesson a line.
func Lessons(l lesson.List) Text { return list(l.Lessons, "There are no lessons yet.", lessonLine) }

// Lesson shows a lesson that was changed, and the pages that it contradicts.
func Lesson(r service.LessonResult) Text {
	t := Change(r.Result)
	t.Result.add("lesson ")
	lessonLine(&t.Result, r.Lesson)
	if len(r.Pages) > 0 {
		t.Result.line("These say so now:")
		t.Result = append(t.Result, Findings(r.Pages)...)
	}
	return t
}

func taskLine(p *Passage, t task.Task) {
	text := fmt.Sprintf("%s %s%s: %s", t.ID, t.Status, after(" for ", t.Assignee), t.Title)
	switch {
	case t.Lapsed:
		text += " (the claim of " + t.Holder + " lapsed)"
	case t.Status == task.InProgress && !t.Until.IsZero():
		text += " (lease until " + t.Until.Format(moment.Minute) + ")"
	case t.Status == task.Scheduled:
		text += " (from " + t.At.Format(moment.Minute) + ")"
	case t.Status == task.Todo:
		text += " (after " + strings.Join(t.After, ", ") + ")"
	}
	p.line("%s", text+after(" — ", t.Summary)+after(" Pages: ", strings.Join(t.Pages, ", ")))
}

// Tasks gives each task a line.
func Tasks(l task.List) Text { return list(l.Tasks, "No task matches.", taskLine) }

// Task shows a task that was changed, and for a claim all that its holder needs.
func Task(r service.TaskResult) Text {
	t := Text{Remarks: Findings(r.Warnings)}
	if r.DryRun {
		t = Change(r.Result)
	}
	t.Result.add("task ")
	taskLine(&t.Result, r.Task)
	if r.Task.Claim != "" {
		t.Result.line("claim %s (pass it as %s to heartbeat and done)", r.Task.Claim, message.Flag("claim"))
	}
	if r.Task.Details != "" {
		t.Result.add(note.Tidy(r.Task.Details) + "\n")
	}
	for _, before := range r.Task.Inputs {
		t.Result.add("after ")
		taskLine(&t.Result, before)
	}
	return t
}

func proposalLine(p *Passage, pr proposal.Proposal) {
	p.line("%s %s, by %s: %s (%s)", pr.ID, string(pr.Status), pr.Agent, pr.Message, message.List(pr.Paths, 3))
}

// Proposals gives each proposal a line.
func Proposals(l proposal.List) Text { return list(l.Proposals, "No proposal waits.", proposalLine) }

// Proposal shows a proposal's diff.
func Proposal(d proposal.Detail) (t Text) {
	proposalLine(&t.Result, d.Proposal)
	t.Result.add("\n" + note.Tidy(d.Proposal.Diff) + "\n")
	return t
}

// Agents gives each agent its status, role and zones.
func Agents(l roster.List) Text {
	return list(l.Agents, "There are no agents; add one with nexus agent add.", func(p *Passage, agent policy.Policy) {
		status := agent.Status + after(", succeeded by ", agent.Successor)
		p.line("%s (%s)%s", agent.Name, status, after(": ", cmp.Or(agent.Problem, agent.Role)))
		zones := cmp.Or(strings.Join(agent.Write, " "), "nothing") +
			after("; add ", strings.Join(agent.Add, " ")) +
			after("; deny ", strings.Join(agent.Deny, " "))
		p.line("    write %s", zones)
	})
}

// NewToken shows a token, this once.
func NewToken(issued token.Issued) (t Text) {
	t.Result.line("%s", issued.Token)
	t.Remarks.line("It is not shown again. Send it as Authorization: Bearer TOKEN. Its id is %s.", issued.ID)
	return t
}

// Tokens gives each token a line.
func Tokens(l token.List) Text { return tokenLines("", l) }

// RevokedTokens names those that were ended.
func RevokedTokens(l token.List) Text { return tokenLines("revoked ", l) }

func tokenLines(lead string, l token.List) (t Text) {
	for _, key := range l.Tokens {
		t.Result.add(lead)
		t.Result.line("%s %s %s %s", key.ID, key.Created.Format(time.DateOnly), key.Agent, key.Project)
	}
	return t
}
