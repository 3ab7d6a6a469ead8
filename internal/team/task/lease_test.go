package task_test

import (
	"testing"
	"time"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/team/task"
)

func TestWhoMayClaim(t *testing.T) {
	t.Parallel()
	v := vaultWithTasks(t)
	for _, row := range []struct {
		name, agent, id string
		lease           time.Duration
		code            fault.Code
		words           string
	}{
		{"its assignee", "codex", "ready", 0, "", ""},
		{"that one's helper", "codex/scout", "ready", 0, "", ""},
		{"the owner", "owner", "ready", 0, "", ""},
		{"anyone, if it is nobody's", "hermes", "nobodys", 0, "", ""},
		{"anyone, if its claim lapsed", "hermes", "lapsed", 0, "", ""},
		{"not another agent", "hermes", "ready", 0, fault.Denied, "nexus task edit ready --for hermes"},
		{"nobody twice", "codex", "claimed", 0, fault.Conflict, "is claimed by codex until 2026-03-02 09:00"},
		{"not before its time", "codex", "later", 0, fault.Conflict, "is scheduled for 2026-03-03"},
		{"not before its turn", "codex", "waiting", 0, fault.Conflict, "comes after ready"},
		{"not once it is cancelled", "codex", "dropped", 0, fault.Conflict, "is cancelled"},
		{"not with none ready", "hermes", "", 0, fault.NotFound, "no task is ready for hermes"},
		{"not for over a week", "codex", "ready", 169 * time.Hour, fault.Usage, "from 1s to 168h"},
	} {
		t.Run(row.name, func(t *testing.T) {
			r := task.ClaimRequest{ID: row.id, Lease: row.lease, Options: dry}
			answer, err := v.As(row.agent).ClaimTask(t.Context(), r)
			expect.Refusal(t, err, row.code, row.words)
			if row.code == "" {
				expect.Equal(t, "holder", answer.Task.Holder, row.agent)
			}
		})
	}
	t.Run("with no id it is the oldest that is ready", func(t *testing.T) {
		answer := testvault.Must(v.As("codex").ClaimTask(t.Context(), task.ClaimRequest{Options: dry}))
		expect.Equal(t, "id", answer.Task.ID, "ready")
	})
	t.Run("the claimer is given what it needs", func(t *testing.T) {
		answer := testvault.Must(v.As("codex").ClaimTask(t.Context(), task.ClaimRequest{ID: "unblocked", Options: dry}))
		expect.Equal(t, "details", answer.Task.Details, "Details.")
		expect.Equal(t, "inputs", idsOf(answer.Task.Inputs), []string{"finished"})
	})
}

func TestWhoMayFinish(t *testing.T) {
	t.Parallel()
	v := vaultWithTasks(t)
	second := testvault.Must(v.As("codex").ClaimTask(t.Context(), task.ClaimRequest{ID: "lapsed"})).Task
	expect.Text(t, v.Read(second.Path), "claims: 2", "!"+second.Claim)
	for _, row := range []struct {
		name, agent, id, token string
		code                   fault.Code
		words                  string
	}{
		{"the first holder, with no token", "codex", "claimed", "", "", ""},
		{"a later holder, with its token", "codex", second.ID, second.Claim, "", ""},
		{"a helper that has the token", "codex/scout", second.ID, second.Claim, "", ""},
		{"the owner, with no claim", "owner", "ready", "", "", ""},
		{"no later holder without it", "codex", second.ID, "", fault.Conflict, "claimed more than once"},
		{"no helper without it", "codex/scout", "claimed", "", fault.Conflict, "is claimed by codex"},
		{"no other agent, even with it", "hermes", second.ID, second.Claim, fault.Conflict, "is claimed by codex"},
		{"nobody with another token", "owner", second.ID, "old", fault.Conflict, "not the current claim"},
		{"no agent with no claim", "codex", "ready", "", fault.Conflict, "is not claimed"},
	} {
		t.Run(row.name, func(t *testing.T) {
			r := task.FinishRequest{ID: row.id, Claim: row.token, Summary: "Drawn", Options: dry}
			answer, err := v.As(row.agent).FinishTask(t.Context(), r)
			expect.Refusal(t, err, row.code, row.words)
			if row.code == "" {
				expect.Equal(t, "status", answer.Task.Status, task.Done)
				expect.Equal(t, "summary", answer.Task.Summary, "Drawn")
			}
		})
	}
}

func TestAHeartbeatRenewsALeaseAndLogsNothing(t *testing.T) {
	t.Parallel()
	v := vaultWithTasks(t)
	codex := v.As("codex")
	log := v.Read("log.md")
	testvault.Must(codex.Heartbeat(t.Context(), task.HeartbeatRequest{ID: "claimed"}))
	expect.Equal(t, "the log", v.Read("log.md"), log)

	finish := task.FinishRequest{ID: "claimed", Options: dry}
	v.Now = v.Now.Add(task.DefaultLease - time.Second)
	_, err := codex.FinishTask(t.Context(), finish)
	expect.Refusal(t, err, "")

	v.Now = v.Now.Add(time.Second)
	_, err = codex.FinishTask(t.Context(), finish)
	expect.Refusal(t, err, fault.Conflict, "lapsed at 2026-03-02 09:30")
}
