package host

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
)

// Hermes is Nous Research's agent.
var Hermes = &Host{
	Name:   "hermes",
	Advice: "Hermes asks once before it runs each hook.",
	Hooks:  hermesHooks,
	Home: &Home{
		Config: hermesConfig,
		Agent:  hermesAgent,
		Advice: "Hermes reads its servers and hooks from its own config.yaml. Pass --home to have this added there:",
	},
	readServers: readYAMLServers,
	files:       hermesFiles,
}

var hermesHooks = &Hooks{
	Events: []Hook{
		{"pre_llm_call", BeforeTurn},
		{"pre_tool_call", BeforeTool},
		{"post_tool_call", AfterTool},
	},
	FileTools:     []string{"write_file", "patch"},
	Tell:          func(_, text string) Reply { return Reply{Context: text} },
	Deny:          func(_, reason string) Reply { return Block(reason) },
	DeafAfterTool: true,
}

func hermesFiles(s Setup, files Files) {
	files[s.Config] = yamlServerAndHooks(s.server(), hermesHooks, s.hookCommand())
	s.teach(files, ".agents", "AGENTS.md")
	if own := s.path(".hermes.md"); disk.Exists(own) { // which hides AGENTS.md
		files[own] = markdownBlock(instructions)
	}
}

const hermesDefaultProfile = "default"

func hermesAgent(profile string) string {
	if strings.EqualFold(profile, hermesDefaultProfile) {
		return ""
	}
	return strings.ToLower(profile)
}

func hermesConfig(profile string) (string, error) {
	folder := ""
	if hermesAgent(profile) != "" {
		if !filepath.IsLocal(profile) || strings.ContainsAny(profile, `/\`) {
			return "", fault.New(fault.Usage, "%q is not a profile's name", profile)
		}
		folder = filepath.Join("profiles", profile)
	}
	home, err := hermesHome()
	return filepath.Join(home, folder, "config.yaml"), err
}

func hermesHome() (string, error) {
	if dir := os.Getenv("HERMES_HOME"); dir != "" {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	dir := filepath.Join(home, ".hermes")
	if runtime.GOOS == "windows" && !disk.Exists(dir) {
		dir = filepath.Join(os.Getenv("LOCALAPPDATA"), "hermes")
	}
	return dir, err
}
