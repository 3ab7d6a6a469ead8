package host

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"nexus/internal/text/lazy"
)

// ClaudeCode is Anthropic's coding agent.
var ClaudeCode = &Host{
	Name:       "claude-code",
	Hooks:      claudeCodeHooks,
	Stores:     func() []string { return []string{inHome("CLAUDE_CONFIG_DIR", ".claude", "projects")} },
	servers:    claudeCodeServers,
	readServer: usualEntry.reader(inJSON),
	files:      claudeCodeFiles,
	grants:     func(s Setup) []string { return []string{toolsGrant, vaultGrant + s.Vault} },
}

const (
	claudeCodeServers = ".mcp.json"
	// claudeCodeLocal alone is read from a subfolder too, and grants with no need to trust the folder.
	claudeCodeLocal  = ".claude/settings.local.json"
	claudeCodeShared = ".claude/settings.json"
)

var claudeCodeHooks = &Hooks{
	Events:    claudeCodeEvents,
	FileTools: []string{"Write", "Edit", "MultiEdit", "NotebookEdit"},
	Tell:      tellInSpecificOutput,
	Deny:      denyInSpecificOutput,
	file:      claudeCodeLocal,
	distrust:  claudeCodeDistrust,
}

var claudeCodeEvents = []Hook{
	{Name: "SessionStart", Moment: SessionStart},
	{Name: "SubagentStart", Moment: HelperStart, IsOptional: true},
	{Name: "UserPromptSubmit", Moment: Prompt, IsOptional: true},
	{Name: "PreToolUse", Moment: BeforeTool},
	{Name: "PostToolUse", Moment: AfterTool},
	{Name: "Stop", Moment: Stop},
	{Name: "PreCompact", Moment: Compaction, IsOptional: true},
	{Name: "SessionEnd", Moment: End, IsOptional: true},
}

func claudeCodeFiles(s Setup, files Files) {
	hooks := s.hookCommand().inGroups(claudeCodeHooks, time.Second)
	local := inJSON.file(
		listedAt(serverName, "enabledMcpjsonServers"),
		listedAt("mcp__"+serverName, "permissions", "allow"),
		s.opening(claudeCodeGrant),
		s.environmentAt("env"),
		hooks,
	)
	local.IsLocal = true
	files[s.path(claudeCodeLocal)] = local
	files[s.path(".claude/.gitignore")] = block(beginComment, endComment, filepath.Base(claudeCodeLocal)+"\n")
	files[s.path(claudeCodeShared)] = inJSON.file(hooks.absent()) // where the first release has them
	files[s.path(claudeCodeServers)] = inJSON.file(usualEntry.running(s.server))
	s.teach(files, ".claude", "CLAUDE.md")
}

var globCharacters = lazy.Regexp(`[*?\[\]()\\]`)

// claudeCodeGrant writes the rule's path as a pattern from the root, where a drive is a folder.
func claudeCodeGrant(vault string) setting {
	path := filepath.ToSlash(vault)
	if drive, isDrive := strings.CutSuffix(filepath.VolumeName(vault), ":"); isDrive {
		path = "/" + strings.ToLower(drive) + path[len(drive+":"):]
	}
	rule := "Edit(/" + globCharacters.ReplaceAllString(path, `\$0`) + "/**)"
	return together(listedAt(rule, "permissions", "allow"), listedAt(vault, "permissions", "additionalDirectories"))
}

// claudeCodeDistrust reads the settings from the one that counts most.
func claudeCodeDistrust(c Connection, local []byte) string {
	shared, _ := os.ReadFile(filepath.Join(c.Dir, claudeCodeShared))
	users, _ := homeFile("CLAUDE_CONFIG_DIR", ".claude", "settings.json")
	for _, settings := range [][]byte{local, shared, users} {
		switch gjson.GetBytes(settings, "disableAllHooks").Type {
		case gjson.True:
			return "its settings have disableAllHooks"
		case gjson.False:
			return ""
		}
	}
	return ""
}

func tellInSpecificOutput(event, text string) Reply {
	return Reply{Specific: &SpecificOutput{Event: event, Context: text}}
}

func denyInSpecificOutput(event, reason string) Reply {
	return Reply{Specific: &SpecificOutput{Event: event, Decision: "deny", Reason: reason}}
}
