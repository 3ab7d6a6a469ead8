package roster_test

import (
	"testing"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/team/roster"
)

// mixedTeam has codex paused, and antigravity retired in favour of hermes.
func mixedTeam(t *testing.T) *testvault.Vault {
	v := testvault.English(t)
	v.Save(".agents/codex.md", "---\nstatus: paused\n---\n")
	v.Save(".agents/antigravity.md", "---\nstatus: retired\nsuccessor: hermes\n---\n")
	return v
}

func TestAdd(t *testing.T) {
	t.Parallel()
	v := mixedTeam(t)
	for _, row := range []struct {
		name, by, agent string
		code            fault.Code
		// words are those of the refusal, or else of the diff.
		words string
	}{
		{"a new agent", "owner", "scout-2", "", "+write: [wiki/**]"},
		{"by an agent", "hermes", "scout", fault.Denied, "only the owner writes .agents/scout.md"},
		{"a name that is taken", "owner", "codex", fault.Conflict, "the agent codex exists"},
		{"a reserved name", "owner", "external", fault.Invalid, "cannot be an agent's name"},
		{"a path", "owner", "../scout", fault.Invalid, "cannot be an agent's name"},
	} {
		t.Run(row.name, func(t *testing.T) {
			r := roster.AddRequest{Name: row.agent, Write: []string{"wiki/**"}}
			r.DryRun = true
			result, err := v.As(row.by).AddAgent(t.Context(), r)
			expect.Refusal(t, err, row.code, row.words)
			if row.code == "" {
				expect.Text(t, result.Diff, row.words)
			}
		})
	}
}

func TestStatus(t *testing.T) {
	t.Parallel()
	v := mixedTeam(t)
	for _, row := range []struct {
		name, by, agent, status, successor string
		code                               fault.Code
		// words are those of the refusal, or else of the diff.
		words string
	}{
		{"a pause", "owner", "Hermes", policy.Paused, "", "", "+status: paused"},
		{"a retirement", "owner", "codex", policy.Retired, "hermes", "", "+successor: hermes"},
		{"a return ends the succession", "owner", "antigravity", policy.Active, "", "", "-successor: hermes"},
		{"by an agent", "hermes", "codex", policy.Active, "", fault.Denied, "only the owner"},
		{"by a paused agent", "codex", "codex", policy.Active, "", fault.Denied, "codex is paused"},
		{"of the owner", "owner", "owner", policy.Paused, "", fault.Invalid, "always active"},
		{"of a stranger", "owner", "bob", policy.Paused, "", fault.NotFound, `no agent "bob"`},
		{"a pause in retirement", "owner", "antigravity", policy.Paused, "", fault.Conflict, "nexus agent resume"},
		{"its own successor", "owner", "codex", policy.Retired, "codex/a", fault.Invalid, "cannot succeed itself"},
		{"a retired successor", "owner", "codex", policy.Retired, "antigravity", fault.Invalid, "is retired"},
	} {
		t.Run(row.name, func(t *testing.T) {
			r := roster.StatusRequest{Name: row.agent, Status: row.status, Successor: row.successor}
			r.DryRun = true
			result, err := v.As(row.by).SetAgentStatus(t.Context(), r)
			expect.Refusal(t, err, row.code, row.words)
			if row.code == "" {
				expect.Text(t, result.Diff, row.words)
			}
		})
	}
}

func TestWhoIsAddressedAndAdmitted(t *testing.T) {
	t.Parallel()
	team := mixedTeam(t).Snapshot().Team
	for _, row := range []struct {
		name, agent           string
		addressing, admission fault.Code
	}{
		{"the owner", "owner", "", ""},
		{"a helper", "hermes/scout", "", ""},
		{"a paused agent", "codex", "", ""},
		{"a retired agent", "antigravity", fault.Invalid, ""},
		{"a stranger", "bob", fault.NotFound, fault.Denied},
		{"nobody", "", "", fault.Denied},
	} {
		t.Run(row.name, func(t *testing.T) {
			_, err := roster.Addressee(team, row.agent)
			expect.Refusal(t, err, row.addressing, row.agent)
			expect.Refusal(t, roster.Admit(team, change.Caller{Agent: row.agent}), row.admission, row.agent)
		})
	}
}
