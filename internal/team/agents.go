// Package team plans how agents work together, all as plain notes: policies,
// hand-offs, lessons, tasks, proposals and objections. It also reads those notes back.
package team

import (
	"cmp"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/fault"
	"nexus/internal/text/note"
)

// PolicyFile returns the text of .agents/NAME.md for a policy.
func PolicyFile(p policy.Policy) []byte {
	body := ""
	if p.Instructions != "" {
		body = p.Instructions + "\n"
	}
	return note.Compose(body,
		note.Pair{Key: "role", Value: note.Text(p.Role)},
		note.Pair{Key: "write", Value: note.Items(p.Write...)},
		note.Pair{Key: "add", Value: note.Items(p.Add...)},
		note.Pair{Key: "deny", Value: note.Items(p.Deny...)},
		note.Pair{Key: "status", Value: note.Text(cmp.Or(p.Status, policy.Active))})
}

// Addressee checks the name of an agent that something is meant for. It may be empty.
func Addressee(team policy.Team, name string) (string, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	p, known := team.Find(name)
	switch {
	case name == "":
	case !known:
		return "", fault.New(fault.NotFound, "there is no agent %q; the team is %s", name, strings.Join(team.Names(), ", "))
	case p.Status == policy.Retired:
		return "", fault.New(fault.Invalid, "%s is retired", name).WithHint("Address %s instead.", cmp.Or(p.Successor, policy.Owner))
	}
	return name, nil
}
