package task_test

import (
	"fmt"
	"testing"
	"time"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/team/task"
)

var dry = change.Options{DryRun: true}

// vaultWithTasks has a task in each state, which its id tells. It is 09:00 on 2 March.
func vaultWithTasks(t *testing.T) *testvault.Vault {
	v := testvault.English(t)
	const claimed = "status: in-progress\nassignee: codex\nholder: codex\nlease: x\nclaims: 1\n"
	for id, fields := range map[string]string{
		"nobodys":   "status: triage",
		"ready":     "status: todo\nassignee: codex\ncreated: 2026-01-01",
		"unblocked": "status: todo\nassignee: codex\ncreated: 2026-02-01\nafter: [finished]",
		"waiting":   "status: todo\nassignee: codex\nafter: [ready]",
		"stranded":  "status: todo\nassignee: codex\nafter: [dropped]",
		"later":     "status: todo\nassignee: codex\nat: 2026-03-03",
		"claimed":   claimed + "lease_until: 2026-03-02T09:00:01Z",
		"lapsed":    claimed + "lease_until: 2026-03-02T09:00:00Z\ncreated: 2026-03-01",
		"finished":  "status: done\nassignee: hermes\nsummary: It works",
		"dropped":   "status: cancelled",
	} {
		v.Save("ops/tasks/"+id+".md", "---\n"+fields+"\n---\n# The "+id+" one\n\nDetails.\n")
	}
	return v
}

func TestStatusFollowsFromTimeAndOtherTasks(t *testing.T) {
	t.Parallel()
	v := vaultWithTasks(t)
	got := map[string]task.Status{}
	for _, each := range testvault.Must(task.All(v.Snapshot(), v.Now)) {
		got[each.ID] = each.Status
	}
	expect.Equal(t, "statuses", got, map[string]task.Status{
		"nobodys":   task.Triage,
		"ready":     task.Ready,
		"unblocked": task.Ready,
		"waiting":   task.Todo,
		"stranded":  task.Todo,
		"later":     task.Scheduled,
		"claimed":   task.InProgress,
		"lapsed":    task.Ready,
		"finished":  task.Done,
		"dropped":   task.Cancelled,
	})
}

func TestList(t *testing.T) {
	t.Parallel()
	v := vaultWithTasks(t)
	for _, row := range []struct {
		name    string
		request task.ListRequest
		want    []string
		code    fault.Code
	}{
		{"oldest first", task.ListRequest{Statuses: []string{"ready"}}, []string{"ready", "unblocked", "lapsed"}, ""},
		{"only the open ones", task.ListRequest{For: "hermes"}, nil, ""},
		{"all of a helper's agent", task.ListRequest{For: "hermes/scout", All: true}, []string{"finished"}, ""},
		{"no such status", task.ListRequest{Statuses: []string{"late"}}, nil, fault.Usage},
	} {
		t.Run(row.name, func(t *testing.T) {
			list, err := v.As("").Tasks(t.Context(), row.request)
			expect.Refusal(t, err, row.code, `a task is never "late"`)
			expect.Equal(t, "tasks", idsOf(list.Tasks), row.want)
		})
	}
}

func idsOf(tasks []task.Task) (ids []string) {
	for _, each := range tasks {
		ids = append(ids, each.ID)
	}
	return ids
}

func TestAddAt(t *testing.T) {
	t.Parallel()
	v := testvault.New(t, t.TempDir(), "Europe/Moscow", "en")
	v.Now = time.Date(2026, 3, 1, 22, 0, 0, 0, time.UTC) // which is 2 March there
	for _, row := range []struct {
		at, want string
		status   task.Status
	}{
		{"today", "2026-03-02T00:00:00+03:00", task.Ready},
		{"tomorrow", "2026-03-03T00:00:00+03:00", task.Scheduled},
		{"3d", "2026-03-05T00:00:00+03:00", task.Scheduled},
		{"2h", "2026-03-02T03:00:00+03:00", task.Scheduled},
		{"2026-04-01T10:30", "2026-04-01T10:30:00+03:00", task.Scheduled},
	} {
		t.Run(row.at, func(t *testing.T) {
			r := task.AddRequest{Title: "Draw", Terms: task.Terms{For: new("codex"), At: &row.at}, Options: dry}
			added := testvault.Must(v.As("hermes").AddTask(t.Context(), r)).Task
			expect.Equal(t, "at", added.At.Format(time.RFC3339), row.want)
			expect.Equal(t, "status", added.Status, row.status)
		})
	}
}

func TestEdit(t *testing.T) {
	t.Parallel()
	v := vaultWithTasks(t)
	assign := func(agent string) task.Terms { return task.Terms{For: &agent} }
	at := func(when string) task.Terms { return task.Terms{At: &when} }
	after := func(ids ...string) task.Terms { return task.Terms{After: &ids} }
	for _, row := range []struct {
		name, id string
		terms    task.Terms
		status   task.Status
		code     fault.Code
		words    string
	}{
		{"an assignee makes it ready", "nobodys", assign("Codex"), task.Ready, "", ""},
		{"none sends it back", "ready", assign(""), task.Triage, "", ""},
		{"no time frees it", "later", at(""), task.Ready, "", ""},
		{"so does no task before it", "stranded", after(), task.Ready, "", ""},
		{"a task before it holds it up", "ready", after("later"), task.Todo, "", ""},
		{"no terms", "ready", task.Terms{}, "", fault.Usage, "there is nothing to change"},
		{"no time that can be read", "ready", at("soon"), "", fault.Usage, "tomorrow, 12h, 3d"},
		{"a stranger", "ready", assign("bob"), "", fault.NotFound, `no agent "bob"`},
		{"no such task before it", "ready", after("none"), "", fault.NotFound, `no task "none"`},
		{"one that is claimed", "claimed", assign("hermes"), "", fault.Conflict, "is claimed by codex"},
		{"one that is done", "finished", assign("codex"), "", fault.Conflict, "task finished is done"},
		{"after itself", "ready", after("ready"), "", fault.Invalid, "cycle: ready after ready\n"},
		{"a cycle", "ready", after("waiting"), "", fault.Invalid, "cycle: ready after waiting after ready\n"},
	} {
		t.Run(row.name, func(t *testing.T) {
			r := task.EditRequest{ID: row.id, Terms: row.terms, Options: dry}
			answer, err := v.As("antigravity").EditTask(t.Context(), r)
			expect.Refusal(t, err, row.code, row.words)
			if row.code == "" {
				expect.Equal(t, "status", answer.Task.Status, row.status)
			}
		})
	}
}

func TestCancelWarnsOfWhatItStrandsAndRedrawsTheBoard(t *testing.T) {
	t.Parallel()
	v := vaultWithTasks(t)
	answer := testvault.Must(v.As("hermes").CancelTask(t.Context(), task.CancelRequest{ID: "ready"}))
	expect.Text(t, fmt.Sprint(answer.Warnings), "ops/tasks/waiting.md", "nexus task edit waiting --after")
	expect.Text(t, v.Read("mocs/tasks.md"), "## In progress (1)", "## Ready (2)", "## Cancelled (2)")
}
