package host

import (
	_ "embed"
	"encoding/json"
	"path/filepath"

	"github.com/kballard/go-shellquote"

	"nexus/internal/model/discover"
)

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

//go:embed skill.md
var skill string

const instructions = "## Shared memory\n" +
	"The team's memory is a Nexus vault. Use the tools of the `nexus` MCP server, or the `nexus` command.\n" +
	"Start with `context`. Before you decide or investigate something, `search` for it: " +
	"it may have been settled or tried.\n" +
	"When corrected, add a `lesson`. Before you stop, leave a `handoff`.\n"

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

func (s Setup) server() Server {
	return Server{Command: s.Program, Args: append([]string{"mcp"}, s.identity()...)}
}

func (s Setup) hookCommand() hookCommand {
	words := append([]string{filepath.ToSlash(s.Program), "hook", s.Host}, s.identity()...)
	return hookCommand{host: s.Host, line: shellquote.Join(words...)}
}
