// Package policyfile is an agent's file in .agents: where it is, and how a new one is written.
package policyfile

import (
	"cmp"

	policy "nexus/agents-policy"
	"nexus/internal/text/note"
)

// Path returns the file of an agent.
func Path(name string) string { return ".agents/" + name + ".md" }

// Text returns the text of the file for a policy.
func Text(p policy.Policy) []byte {
	body := ""
	if p.Instructions != "" {
		body = p.Instructions + "\n"
	}
	return note.Compose(body,
		note.Pair{Key: "role", Value: note.Text(p.Role)},
		note.Pair{Key: "write", Value: note.Items(p.Write...)},
		note.Pair{Key: "add", Value: note.Items(p.Add...)},
		note.Pair{Key: "deny", Value: note.Items(p.Deny...)},
		note.Pair{Key: "status", Value: note.Text(cmp.Or(p.Status, policy.Active))},
	)
}
