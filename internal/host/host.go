// Package host knows the programs that agents run in: where each keeps its
// configuration, what its hooks are called, and how it wants them answered.
//
// All that is known of one host is in the file of its name. The other files are formats that several share.
package host

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"

	"nexus/internal/fault"
	"nexus/internal/model/discover"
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
	return nil, fault.New(fault.Usage, "the host %q is none of %s", name, strings.Join(Names(nil), ", "))
}

// Names lists the hosts for which keep is true, or with nil all.
func Names(keep func(*Host) bool) (names []string) {
	for _, h := range All {
		if keep == nil || keep(h) {
			names = append(names, h.Name)
		}
	}
	return names
}

// HasHooks reports whether the host calls nexus hook.
func (h *Host) HasHooks() bool { return h.Hooks != nil }

// Connection is one host set up as one agent in one folder.
type Connection struct {
	Host    string `json:"host"`
	Dir     string `json:"dir"`
	Agent   string `json:"agent"`
	Project string `json:"project,omitempty"`
	// Config is the host's file in the home folder, when that is to be edited.
	Config string `json:"config,omitempty"`
}

// Setup is a connection with the paths of its vault and of the nexus binary.
type Setup struct {
	Connection
	Vault, Program string
}

// Files holds editors by the absolute path of their file. The key "" stands for a home that is left to the user.
type Files map[string]Editor

//go:embed skill.md
var skill string

const instructions = "## Shared memory\n" +
	"The team's memory is a Nexus vault. Use the tools of the `nexus` MCP server, or the `nexus` command.\n" +
	"Start with `context`. Before you decide or investigate something, `search` for it: " +
	"it may have been settled or tried.\n" +
	"When corrected, add a `lesson`. Before you stop, leave a `handoff`.\n"

// Files returns the editor of each file that a connection needs.
func (h *Host) Files(s Setup) Files {
	files := Files{}
	if s.isInCode() {
		pointer, _ := json.Marshal(discover.Pointer{Vault: s.Vault, Project: s.Project}) // strings always fit
		files[s.path(discover.PointerFile)] = wholeFile(string(pointer) + "\n")
	}
	h.files(s, files)
	return files
}

// isInCode reports whether the host is connected in a code repository, and not in the vault.
func (s Setup) isInCode() bool { return s.Dir != s.Vault }

func (s Setup) path(name string) string { return filepath.Join(s.Dir, name) }

// teach adds the skill under a folder, and in a code repository the instructions to a guide. A vault has its own.
func (s Setup) teach(files Files, skillsIn, guide string) {
	files[s.path(skillsIn+"/skills/nexus/SKILL.md")] = wholeFile(skill)
	if s.isInCode() {
		files[s.path(guide)] = markdownBlock(instructions)
	}
}

func (s Setup) identity() []string {
	flags := []string{"--agent", s.Agent, "--vault", filepath.ToSlash(s.Vault)}
	if s.Project != "" {
		flags = append(flags, "--project", s.Project)
	}
	return flags
}

func (s Setup) server() Server { return Server{s.Program, append([]string{"mcp"}, s.identity()...)} }

func (s Setup) hookCommand() hookCommand {
	words := append([]string{filepath.ToSlash(s.Program), "hook", s.Host}, s.identity()...)
	return hookCommand{host: s.Host, line: shellquote.Join(words...)}
}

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
	return nil, cmp.Or[error](err, fault.New(fault.NotFound, "%s has no nexus server", file))
}
