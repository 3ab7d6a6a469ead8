package present

import (
	"cmp"
	"fmt"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/service"
	"nexus/internal/team"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// list words the items, or says that there are none.
func list[T any](items []T, none string, each func(T) string) Text {
	const most = 200
	t := Text{Result: lines(items[:min(most, len(items))], each)}
	if len(items) == 0 {
		t.remark("%s", none)
	} else if len(items) > most {
		t.remark("Showing %d of %d; --json lists all.", most, len(items))
	}
	return t
}

func lesson(l team.Lesson) string {
	var marks []string
	for _, mark := range []struct {
		holds bool
		text  string
	}{{l.Pinned, "pinned"}, {l.Count > 1, fmt.Sprintf("taught %d times", l.Count)}, {l.For != "", "for " + l.For}, {l.In != "", "in " + l.In},
		{len(l.Wrong) > 0, fmt.Sprintf("wrong: %q", l.Wrong)}, {!l.Active(), "retired"}} {
		if mark.holds {
			marks = append(marks, mark.text)
		}
	}
	return line("%s %s", l.ID, l.Text+after(" — ", strings.Join(marks, ", ")))
}

// Lessons gives each lesson a line.
func Lessons(l service.Lessons) Text { return list(l.Lessons, "There are no lessons yet.", lesson) }

// Learned shows a lesson, and the pages that it contradicts.
func Learned(l service.Learned) Text {
	t := Change(l.Result)
	t.Result += "lesson " + lesson(l.Lesson)
	if len(l.Pages) > 0 {
		t.Result += "These say so now:\n" + Findings(l.Pages)
	}
	return t
}

func task(t team.Task) string {
	text := fmt.Sprintf("%s %s%s: %s", t.ID, t.Status, after(" for ", t.Assignee), t.Title)
	switch {
	case t.Lapsed:
		text += " (the claim of " + t.Holder + " lapsed)"
	case t.Status == team.InProgress && !t.Until.IsZero():
		text += " (lease until " + t.Until.Format("2006-01-02 15:04") + ")"
	case t.Status == team.Scheduled:
		text += " (from " + t.At.Format("2006-01-02 15:04") + ")"
	case t.Status == team.Todo:
		text += " (after " + strings.Join(t.After, ", ") + ")"
	}
	return line("%s", text+after(" — ", t.Summary)+after(" Pages: ", strings.Join(t.Pages, ", ")))
}

// Tasks gives each task a line.
func Tasks(t service.Tasks) Text { return list(t.Tasks, "No task matches.", task) }

// Tasked shows a task, and for a claim all that its holder needs.
func Tasked(r service.Tasked) Text {
	t := Text{Remarks: Findings(r.Warnings)}
	if r.DryRun {
		t = Change(r.Result)
	}
	t.Result += "task " + task(r.Task)
	if r.Task.Claim != "" {
		t.line("claim %s (pass it as --claim to heartbeat and done)", r.Task.Claim)
	}
	if r.Task.Details != "" {
		t.Result += note.Tidy(r.Task.Details) + "\n"
	}
	t.Result += lines(r.Task.Inputs, func(before team.Task) string { return "after " + task(before) })
	return t
}

func proposal(p team.Proposal) string {
	return line("%s %s, by %s: %s (%s)", p.ID, p.Status, p.Agent, p.Message, message.List(p.Paths, 3).String())
}

// Proposals gives each proposal a line.
func Proposals(p service.Proposals) Text { return list(p.Proposals, "No proposal waits.", proposal) }

// Proposal shows a proposal's diff.
func Proposal(s service.Shown) Text {
	return Text{Result: proposal(s.Proposal) + "\n" + note.Tidy(s.Proposal.Diff) + "\n"}
}

// Objected names a new objection.
func Objected(o service.Objected) Text {
	t := Change(o.Result)
	t.line("objection %s is open", o.Objection.ID)
	return t
}

// Agents gives each agent its status, role and zones.
func Agents(a service.Agents) Text {
	return list(a.Agents, "There are no agents; add one with nexus agent add.", func(p policy.Policy) string {
		return line("%s (%s)%s", p.Name, p.Status+after(", succeeded by ", p.Successor), after(": ", cmp.Or(p.Problem, p.Role))) +
			line("    write %s", cmp.Or(strings.Join(p.Write, " "), "nothing")+after("; add ", strings.Join(p.Add, " "))+after("; deny ", strings.Join(p.Deny, " ")))
	})
}
