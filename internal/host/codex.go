package host

import (
	"github.com/pelletier/go-toml/v2"

	"nexus/internal/fault"
)

// Codex is OpenAI's coding agent.
var Codex = &Host{
	Name:        "codex",
	Advice:      "Codex skips new hooks until you trust them in /hooks, and reads .codex only in a trusted project.",
	Hooks:       codexHooks,
	servers:     codexServers,
	readServers: readTOMLServers,
	files:       codexFiles,
}

const codexServers = ".codex/config.toml"

// Its hooks are named and answered as Claude Code's are.
var codexHooks = &Hooks{
	Events:    claudeCodeEvents,
	FileTools: []string{"apply_patch", "Edit", "Write"},
	Tell:      tellInSpecificOutput,
	Deny:      denyInSpecificOutput,
}

func codexFiles(s Setup, files Files) {
	files[s.path(codexServers)] = tomlServer(s.server())
	files[s.path(".codex/hooks.json")] = jsonHooks(codexHooks, s.hookCommand())
	s.teach(files, ".agents", "AGENTS.md")
}

func readTOMLServers(data []byte) (map[string]Server, error) {
	var config struct {
		Servers map[string]Server `toml:"mcp_servers"`
	}
	err := toml.Unmarshal(data, &config)
	return config.Servers, err
}

func tomlServer(s Server) Editor {
	entry, _ := toml.Marshal(s) // strings always fit
	editor := block("# nexus connect: begin", "# nexus connect: end", "[mcp_servers.nexus]\n"+string(entry))
	add := func(data []byte) ([]byte, error) {
		data, err := editor.Add(data)
		if err != nil {
			return nil, err
		}
		if _, err := readTOMLServers(withoutBOM(data)); err != nil {
			return nil, fault.New(fault.Invalid,
				"it would not be valid TOML; if it has a nexus server of its own, take that out: %v", err)
		}
		return data, nil
	}
	return Editor{Add: add, Remove: editor.Remove}
}
