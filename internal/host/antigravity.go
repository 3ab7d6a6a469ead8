package host

// Antigravity is Google's agent IDE. It is given no hooks.
var Antigravity = &Host{
	Name:        "antigravity",
	servers:     antigravityServers,
	readServers: readJSONServers,
	files:       antigravityFiles,
}

const antigravityServers = ".agents/mcp_config.json"

func antigravityFiles(s Setup, files Files) {
	files[s.path(antigravityServers)] = jsonServer(s.server())
	s.teach(files, ".agents", "AGENTS.md")
}
