package briefing

import (
	"slices"

	policy "nexus/agents-policy"
	"nexus/internal/storage/action"
	"nexus/internal/team/decision"
	"nexus/internal/team/proposal"
	"nexus/internal/team/task"
	"nexus/internal/text/note"
	"nexus/lint"
	"nexus/vault"
)

// graveRules find what only the owner can settle, so each briefing repeats it.
var graveRules = []string{"merge-conflict", "secret", "raw-modified", "log-rewritten", "zone-violation"}

func (p *page) graveFindings(findings []lint.Finding) {
	var lines []string
	for _, f := range findings {
		if slices.Contains(graveRules, f.Rule) {
			lines = append(lines, p.link(f.Path)+": "+p.rule(f.Rule))
		}
	}
	p.items(slices.Compact(lines), 3, "`nexus lint`")
}

func (p *page) proposals() {
	var lines []string
	for _, pr := range proposal.Waiting(p.snap) {
		lines = append(lines, p.Say("%s proposes: %s %s", "Предложение от %s: %s %s",
			note.Escape(pr.Agent), p.link(pr.Path), note.Code("nexus proposal approve "+pr.ID)))
	}
	p.items(lines, 5, "`nexus proposal ls`")
}

func (p *page) objections() {
	var lines []string
	for _, o := range decision.Objections(p.snap) {
		lines = append(lines, p.Say("%s objects to %s: “%s”", "Возражение от %s к %s: «%s»",
			note.Escape(o.Agent), p.link(o.Path), quote(o.Text)))
	}
	p.items(lines, 3, "`nexus lint`")
}

// messages lists what was said to the owner, the last first.
func (p *page) messages(entries []*vault.Entry) {
	var lines []string
	for _, e := range slices.Backward(entries) {
		if e.For != policy.Owner || !action.Of(e.Action).TellsOwner {
			continue
		}
		lines = append(lines, p.Say("%s tells you: “%s” %s", "%s пишет вам: «%s» %s",
			note.Escape(e.Agent), note.Plain(e.Message, 300), logCommand(e)))
	}
	p.items(lines, 5, "`nexus log`")
}

func (p *page) stuckTasks(tasks []task.Task) {
	var lines []string
	for _, t := range tasks {
		switch {
		case t.Lapsed:
			lines = append(lines, p.Say("The claim of %s on %s lapsed with no result",
				"%s: срок работы над задачей %s истёк, результата нет", note.Escape(t.Holder), p.link(t.Path)))
		case t.Status == task.Triage:
			lines = append(lines, p.Say("The task %s needs an assignee", "Задаче %s нужен исполнитель", p.link(t.Path)))
		}
	}
	p.items(lines, 3, "`nexus task ls`")
}
