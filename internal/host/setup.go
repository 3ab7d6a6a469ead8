package host

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"

	"nexus/internal/model/discover"
	"nexus/internal/storage/disk"
)

// Connection is one host set up as one agent in one folder.
type Connection struct {
	Host    string `json:"host"`
	Dir     string `json:"dir"`
	Agent   string `json:"agent"`
	Project string `json:"project,omitempty"`
	// Config is the host's file in the home folder, when that is to be edited.
	Config string `json:"config,omitempty"`
	// NoRecall keeps the hook from looking at prompts, and KeepsSandbox leaves the host's as narrow as it was.
	NoRecall     bool `json:"no_recall,omitempty"`
	KeepsSandbox bool `json:"keep_sandbox,omitempty"`
	// Captures has each of its conversations imported.
	Captures bool `json:"capture,omitempty"`
}

// Setup is a connection with the paths of its vault and of the nexus binary.
type Setup struct {
	Connection
	Vault, Program string

	server Server
	// formerVault is the one that the host's file names now, if that is another.
	formerVault string
}

// Files holds editors by the absolute path of their file. The key "" stands for a home that is left to the user.
type Files map[string]Editor

// Files returns the editor of each file that a connection needs.
func (h *Host) Files(s Setup) Files {
	command, _ := h.ServerCommand(s.Connection) // a first connection has none
	if named := filepath.FromSlash(flagIn(command, "--vault")); named != s.Vault {
		s.formerVault = named
	}
	s.server = h.Server(s)
	files := Files{}
	if s.isInCode() {
		files[s.path(discover.PointerFile)] = s.pointer()
	}
	h.files(s, files)
	return files
}

// IsServedBy reports whether an MCP command is for the connection's agent and project.
func (c Connection) IsServedBy(command []string) bool {
	return flagIn(command, "--agent") == c.Agent && flagIn(command, "--project") == c.Project
}

func flagIn(command []string, flag string) string {
	value := slices.Index(command, flag) + 1
	if value == 0 || value == len(command) {
		return ""
	}
	return command[value]
}

// pointer keeps the project that another host's connection has named, where this one names none.
func (s Setup) pointer() Editor {
	add := func(data []byte) ([]byte, error) {
		var earlier discover.Pointer
		_ = json.Unmarshal(data, &earlier) // one that is damaged is written anew
		text, err := json.Marshal(discover.Pointer{Vault: s.Vault, Project: cmp.Or(s.Project, earlier.Project)})
		return append(text, '\n'), err
	}
	return Editor{Add: add, Remove: wholeFile("").Remove}
}

// Grants says what a connection lets the host do without asking its user.
func (h *Host) Grants(s Setup) []string {
	if h.grants == nil {
		return []string{}
	}
	return h.grants(s)
}

const (
	toolsGrant = "the tools of the nexus server"
	vaultGrant = "reading the vault, and editing it within the agent's zones: "
)

// isInCode reports whether the host is connected in a code repository, and not in the vault.
func (s Setup) isInCode() bool { return s.Dir != s.Vault }

func (s Setup) path(name string) string { return filepath.Join(s.Dir, name) }

// opening is a grant of the vault, which takes the place of that of a former one.
func (s Setup) opening(grant func(vault string) setting) setting {
	if s.formerVault == "" {
		return grant(s.Vault)
	}
	return together(grant(s.Vault), grant(s.formerVault).absent())
}

const instructions = "## Shared memory\n" +
	"The team's memory is a Nexus vault. Use the tools of the `nexus` MCP server, or the `nexus` command.\n" +
	"Start with `context`. Before you decide or investigate something, `recall` or `search` for it: " +
	"it may have been settled or tried. `remember` what you settle.\n" +
	"When corrected, add a `lesson`: the team cannot see your host's own memory. " +
	"Before you stop, leave a `handoff`.\n"

// teach adds the skill under a folder, and in a code repository the instructions to a guide. A vault has its own.
func (s Setup) teach(files Files, skillsIn, guide string) {
	files[s.path(skillsIn+"/"+skillFile)] = skill()
	switch {
	case s.isInCode():
		files[s.path(guide)] = markdownBlock(instructions)
	case !AreOneFile(s.path(guide), s.path("AGENTS.md")):
		files[s.path(guide)] = markdownBlock("@AGENTS.md\n")
	}
}

// teachAlso adds the instructions to those guides that are there, and would hide AGENTS.md.
func (s Setup) teachAlso(files Files, guides ...string) {
	for _, guide := range guides {
		if file := s.path(guide); disk.Exists(file) && !AreOneFile(file, s.path("AGENTS.md")) {
			files[file] = markdownBlock(instructions)
		}
	}
}

func (s Setup) identity() []string {
	flags := []string{"--agent", s.Agent, "--vault", filepath.ToSlash(s.Vault)}
	if s.Project != "" {
		flags = append(flags, "--project", s.Project)
	}
	return flags
}

// environmentAt names the agent and its project to a plain nexus in the host's shell.
func (s Setup) environmentAt(path ...string) setting {
	agent := valueAt(s.Agent, under(path, "NEXUS_AGENT")...)
	if s.Project == "" {
		return agent
	}
	return together(agent, valueAt(s.Project, under(path, "NEXUS_PROJECT")...))
}
