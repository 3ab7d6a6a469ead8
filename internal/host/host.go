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

	// servers is the file with its MCP entries, from the folder that it is connected in.
	servers string
	// readServers reads them from that file.
	readServers func(data []byte) (map[string]Server, error)
	// files adds the editor of each file that a connection needs.
	files func(Setup, Files)
}

// Home is a host's configuration in the home folder.
type Home struct {
	// Config returns the file of a profile, or with "" the default one's.
	Config func(profile string) (string, error)
	// Agent returns the agent that a profile stands for, or "".
	Agent func(profile string) string
	// Advice leads the entry that a user is asked to add there.
	Advice string
}

// All lists the hosts.
var All = []*Host{ClaudeCode, Codex, Hermes, Antigravity}

// Find returns the host with a name.
func Find(name string) (*Host, error) {
	for _, h := range All {
		if h.Name == name {
			return h, nil
		}
	}
	return nil, fault.New(fault.Usage, "the host %q is none of %s", name, strings.Join(Names(), ", "))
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
	servers, err := h.readServers(withoutBOM(data))
	if ours := servers[serverName]; ours.Command != "" { // another's entry may be of a shape that gives an error
		return append([]string{ours.Command}, ours.Args...), nil
	}
	if err != nil {
		return nil, err
	}
	return nil, fault.New(fault.NotFound, "%s has no nexus server", file)
}
