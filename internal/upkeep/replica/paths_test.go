package replica

import (
	"fmt"
	"testing"

	"nexus/internal/fixture/expect"
)

func TestNamesThatARemoteMayNotWrite(t *testing.T) {
	for file, want := range map[string]bool{
		"wiki/tea.md":        false,
		".gitignore":         false,
		"wiki/.nexus/a":      false,
		".git/config":        true,
		"wiki/.GIT/config":   true,
		".g\u200cit/config":  true,
		"GIT~1/config":       true,
		".nexus/intents":     true,
		"wiki/../../outside": true,
		"/outside":           true,
	} {
		expect.Equal(t, fmt.Sprintf("%q is reserved", file), isReserved(file), want)
	}
}

func TestWhatEachCloneKeepsToItself(t *testing.T) {
	for file, want := range map[string]bool{
		"wiki/.DS_Store":                     true,
		".obsidian/workspace.json":           true,
		".obsidian-phone/workspace.json":     true,
		".obsidian/workspaces.json":          false,
		".obsidian/app.json":                 false,
		".obsidian/plugins/x/workspace.json": false,
		"wiki/workspace.md":                  false,
	} {
		expect.Equal(t, file+" is window state", isWindowState(file), want)
	}
}
