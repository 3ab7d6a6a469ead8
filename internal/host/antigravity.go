package host

// Antigravity is Google's agent IDE.
// It is given no hooks: their format is unconfirmed, and a wrong reply denies a tool.
var Antigravity = &Host{
	Name:       "antigravity",
	servers:    antigravityServers,
	readServer: usualEntry.reader(inJSON),
	files:      antigravityFiles,
}

const antigravityServers = ".agents/mcp_config.json"

func antigravityFiles(s Setup, files Files) {
	files[s.path(antigravityServers)] = inJSON.file(usualEntry.running(s.server))
	s.teach(files, ".agents", "AGENTS.md")
}
