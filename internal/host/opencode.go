package host

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// OpenCode is the open-source coding agent of that name. A plugin stands in for the hooks that it lacks.
var OpenCode = &Host{
	Name:       "opencode",
	Hooks:      openCodeHooks,
	JoinsTeam:  true,
	Stores:     func() []string { return []string{openCodeDatabase()} },
	servers:    openCodeConfig,
	readServer: openCodeEntry.reader(inJSONWithComments),
	files:      openCodeFiles,
	grants:     openCodeGrants,
}

const openCodeConfig, openCodePluginFile = "opencode.json", ".opencode/plugins/nexus.js"

var openCodeEntry = entry{"mcp", serverName}

// The plugin sends these events, and reads the replies that Claude Code does.
var openCodeHooks = &Hooks{
	Events:    slices.DeleteFunc(slices.Clone(claudeCodeEvents), isNotSentByPlugin),
	FileTools: []string{"write", "edit", "apply_patch"},
	Tell:      tellInSpecificOutput,
	Deny:      denyInSpecificOutput,
	database:  openCodeDatabase,
	file:      openCodePluginFile,
}

// isNotSentByPlugin is true of the moments that it sends as a SessionStart.
func isNotSentByPlugin(h Hook) bool { return h.Moment == HelperStart || h.Moment == Compaction }

// openCodeDatabase is in the same place on every system.
func openCodeDatabase() string {
	name := cmp.Or(os.Getenv("OPENCODE_DB"), "opencode.db")
	if filepath.IsAbs(name) {
		return name
	}
	return inHome("XDG_DATA_HOME", ".local/share", "opencode/"+name)
}

//go:embed opencode.js
var openCodePlugin string

func openCodeFiles(s Setup, files Files) {
	external := []string{"permission", "external_directory"}
	allowed := func(vault string) setting {
		return defaultAt("allow", under(external, filepath.ToSlash(vault)+"/**")...).onlyIf(s.isInCode())
	}
	settings := []setting{openCodeEntry.with(
		valueAt("local", under(openCodeEntry, "type")...),
		valueAt(s.server.words(), under(openCodeEntry, "command")...),
	)}
	if s.isInCode() {
		settings = append(settings, byPattern(external[:1]), byPattern(external))
	}
	files[s.path(openCodeConfig)] = inJSONWithComments.file(append(settings, s.opening(allowed))...)

	values, _ := json.Marshal(struct { // strings always fit
		Command   []string `json:"command"`
		FileTools []string `json:"fileTools"`
		Agent     string   `json:"agent"`
		Project   string   `json:"project"`
	}{s.hookWords(), openCodeHooks.FileTools, s.Agent, s.Project})
	files[s.path(openCodePluginFile)] = wholeFile(strings.Replace(openCodePlugin, "CONNECTION", string(values), 1))
	s.teach(files, ".agents", "AGENTS.md")
}

// byPattern spells a permission that is one word for everything as the table that means the same.
func byPattern(path []string) setting {
	add := func(f format, text string) (string, error) {
		if word := f.get(text, path); word.Type == gjson.String {
			return f.set(text, path, map[string]string{"*": word.Str})
		}
		return text, nil
	}
	return setting{add: add, remove: unchanged}
}

// openCodeGrants names no tools, since OpenCode asks for none unless its user has said so.
func openCodeGrants(s Setup) []string {
	if !s.isInCode() {
		return []string{}
	}
	return []string{vaultGrant + s.Vault}
}
