package connect

import (
	"cmp"
	"strings"

	"nexus/internal/change"
	"nexus/internal/host"
	"nexus/vault"
)

// EntryRequest asks for the MCP entry that any client can use. It changes nothing.
type EntryRequest struct {
	// Client names the agent where Agent does not. Both may be empty.
	Client, Agent string
	Program       string
}

// Entry is that, in the form that most clients read.
type Entry struct {
	Servers map[string]host.Server `json:"mcpServers"`
	// Stranger is its agent, if the team does not have that one yet.
	Stranger string `json:"-"`
}

// anyAgent stands in where no name was given.
const anyAgent = "assistant"

// Entry returns it. An agent that was asked for by name must be in the team.
func (r EntryRequest) Entry(v *vault.Vault, project string, admit Admit) (e Entry, err error) {
	c := host.Connection{Agent: strings.ToLower(cmp.Or(r.Agent, r.Client, anyAgent)), Project: project}
	if _, isKnown := v.Team.Find(c.Agent); !isKnown && r.Agent == "" {
		e.Stranger = c.Agent
	} else if err := admit(change.Caller{Agent: c.Agent, Project: project}); err != nil {
		return e, err
	}
	h, err := host.Find(r.Client)
	if err != nil {
		h = &host.Host{}
	}
	e.Servers = map[string]host.Server{"nexus": h.Server(host.Setup{Connection: c, Vault: v.Root, Program: r.Program})}
	return e, nil
}
