package host

// ClaudeCode is Anthropic's coding agent.
var ClaudeCode = &Host{
	Name:        "claude-code",
	Advice:      "Claude Code asks once whether to trust the nexus server.",
	Hooks:       claudeCodeHooks,
	servers:     claudeCodeServers,
	readServers: readJSONServers,
	files:       claudeCodeFiles,
}

const claudeCodeServers = ".mcp.json"

var claudeCodeHooks = &Hooks{
	Events:    claudeCodeEvents,
	FileTools: []string{"Write", "Edit", "MultiEdit", "NotebookEdit"},
	Tell:      tellInSpecificOutput,
	Deny:      denyInSpecificOutput,
}

var claudeCodeEvents = []Hook{
	{"SessionStart", SessionStart},
	{"PreToolUse", BeforeTool},
	{"PostToolUse", AfterTool},
	{"Stop", Stop},
}

func claudeCodeFiles(s Setup, files Files) {
	files[s.path(claudeCodeServers)] = jsonServer(s.server())
	files[s.path(".claude/settings.json")] = jsonHooks(claudeCodeHooks, s.hookCommand())
	s.teach(files, ".claude", "CLAUDE.md")
	// It does not read the vault's AGENTS.md by itself.
	guide := s.path("CLAUDE.md")
	if !s.isInCode() && !AreOneFile(guide, s.path("AGENTS.md")) {
		files[guide] = markdownBlock("@AGENTS.md\n")
	}
}

func tellInSpecificOutput(event, text string) Reply {
	return Reply{Specific: &SpecificOutput{Event: event, Context: text}}
}

func denyInSpecificOutput(event, reason string) Reply {
	return Reply{Specific: &SpecificOutput{Event: event, Decision: "deny", Reason: reason}}
}
