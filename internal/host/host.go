// Package host knows the programs that agents run in: where each keeps its
// configuration, what its hooks are called, and how it wants them answered.
//
// All that is known of one host is in the file of its name. The other files are formats that several share.
package host

import (
	"os"
	"path/filepath"
	"strings"

	"nexus/internal/fault"
)

// Host is one such program.
type Host struct {
	Name string
	// Advice is what a user has to know after connecting it.
	Advice string
	// Hooks is nil for a host that has none.
	Hooks *Hooks
	// Home is set for a host that reads its servers and hooks only from the user's home folder.
	Home *Home

	// Client is what its MCP client needs.
	Client Client
	// JoinsTeam is set for a host that a new vault has no agent for.
	JoinsTeam bool

	// Stores returns the folders or the databases that have its conversations. It is nil where they are not known.
	Stores func() []string

	// servers is the file with its MCP entries, from the folder that it is connected in.
	servers string
	// readServer reads Nexus's from that file.
	readServer func(data []byte) (Server, error)
	// files adds the editor of each file that a connection needs, and grants says what they allow.
	files  func(Setup, Files)
	grants func(Setup) []string
}

// Client is how a host's MCP client must be answered. The zero value suits one that follows the protocol.
type Client struct {
	// PausesOnErrors is set for one that takes a few tool errors in a row for a broken server.
	PausesOnErrors bool
	// RepeatsInstructions is set for one that puts the server's into the description of each tool.
	RepeatsInstructions bool
}

// Home is a host's configuration in the home folder.
type Home struct {
	// Profile returns the one with a name, or with "" the one that the host would start in.
	Profile func(name string) (Profile, error)
	// Advice leads the entry that a user is asked to add there.
	Advice string
}

// Profile is one of a host's configurations.
type Profile struct {
	// Name is empty for the default one.
	Name, Config string
	// Missing is the refusal to connect one that the host does not have.
	Missing error
}

// All lists the hosts.
var All = []*Host{ClaudeCode, Codex, Hermes, Antigravity, Gemini, OpenCode}

// Find returns the host with a name.
func Find(name string) (*Host, error) {
	for _, h := range All {
		if h.Name == name {
			return h, nil
		}
	}
	return nil, fault.New(fault.Usage, "the host %q is none of %s", name, strings.Join(Names(), ", "))
}

// ClientOf returns the MCP client of the host with a name, or with "" one that follows the protocol.
func ClientOf(name string) (Client, error) {
	if name == "" {
		return Client{}, nil
	}
	h, err := Find(name)
	if err != nil {
		return Client{}, err
	}
	return h.Client, nil
}

// Names lists the hosts.
func Names() []string { return NamesWhere(func(*Host) bool { return true }) }

// NamesWhere lists those for which keep is true.
func NamesWhere(keep func(*Host) bool) (names []string) {
	for _, h := range All {
		if keep(h) {
			names = append(names, h.Name)
		}
	}
	return names
}

// HasHooks reports whether the host calls nexus hook.
func (h *Host) HasHooks() bool { return h.Hooks != nil }

// ServerCommand returns the MCP command as the host's file has it now, or nil if that file was left to the user.
func (h *Host) ServerCommand(c Connection) ([]string, error) {
	file := c.Config
	if h.Home == nil {
		file = filepath.Join(c.Dir, h.servers)
	}
	if file == "" {
		return nil, nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	ours, err := h.readServer(withoutBOM(data))
	switch {
	case err != nil:
		return nil, err
	case ours.Command == "":
		return nil, fault.New(fault.NotFound, "%s has no nexus server", file)
	}
	return ours.words(), nil
}
