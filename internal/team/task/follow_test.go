package task_test

import (
	"testing"

	policy "nexus/agents-policy"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/team/roster"
	"nexus/internal/team/task"
	"nexus/internal/upkeep/undo"
)

func TestASuccessorTakesOverTheOpenTasks(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	add := func(agent string) task.Task {
		request := task.AddRequest{Title: "Fire", Terms: task.Terms{For: &agent}}
		return testvault.Must(v.As("owner").AddTask(t.Context(), request)).Task
	}
	waiting, claimed, done, others := add("codex"), add("codex/scout"), add("codex"), add("antigravity")
	testvault.Must(v.As("codex/scout").ClaimTask(t.Context(), task.ClaimRequest{ID: claimed.ID}))
	testvault.Must(v.As("owner").FinishTask(t.Context(), task.FinishRequest{ID: done.ID}))
	before := v.Files()

	retire := roster.StatusRequest{Name: "codex", Status: policy.Retired, Successor: "hermes"}
	result := testvault.Must(v.As("owner").SetAgentStatus(t.Context(), retire))
	for file, assignee := range map[string]string{
		waiting.Path: "hermes", claimed.Path: "hermes", done.Path: "codex", others.Path: "antigravity",
	} {
		expect.Text(t, v.Read(file), "assignee: "+assignee+"\n", "!holder", "!in-progress")
	}
	testvault.Must(v.As("owner").Undo(t.Context(), undo.Request{ID: result.ID}))
	expect.Equal(t, "the files after an undo", v.Files(), before)
}
