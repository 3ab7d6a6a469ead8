package policyfile_test

import (
	"fmt"
	"testing"

	policy "nexus/agents-policy"
	"nexus/internal/fixture/expect"
	"nexus/internal/model/policyfile"
)

func TestAPolicyIsReadAsItWasWritten(t *testing.T) {
	t.Parallel()
	says := func(p policy.Policy) string {
		return fmt.Sprintf("%q", []any{p.Role, p.Write, p.Add, p.Deny, p.Status, p.Instructions, p.Problem})
	}
	for name, written := range map[string]policy.Policy{
		"no zones":             {Status: policy.Active},
		"globs that YAML uses": {Write: []string{"**/*.md", "{project}/a, b"}, Status: policy.Active},
		"a role with a colon":  {Role: "Scout: #1", Add: []string{"raw"}, Deny: []string{"ops"}, Status: policy.Paused},
		"instructions":         {Instructions: "Look.\n\nTell.", Status: policy.Active},
	} {
		expect.Equal(t, name, says(policy.Parse("scout", policyfile.Text(written))), says(written))
	}
}

func TestANewAgentIsActiveAndShowsEveryField(t *testing.T) {
	t.Parallel()
	got := string(policyfile.Text(policy.Policy{Role: "Scout"}))
	expect.Equal(t, "text", got, "---\nrole: Scout\nwrite: []\nadd: []\ndeny: []\nstatus: active\n---\n")
}
