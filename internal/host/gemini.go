package host

import (
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"
)

// Gemini is Google's Gemini CLI.
var Gemini = &Host{
	Name:       "gemini",
	Advice:     "Gemini CLI reads .gemini only in a folder that you trust, and only when it is started right there.",
	Hooks:      geminiHooks,
	JoinsTeam:  true,
	Stores:     func() []string { return []string{inHome("GEMINI_CLI_HOME", "", ".gemini/tmp")} },
	servers:    geminiSettings,
	readServer: usualEntry.reader(inJSONWithComments),
	files:      geminiFiles,
	grants:     func(s Setup) []string { return []string{toolsGrant, vaultGrant + s.Vault} },
}

const geminiSettings, geminiPolicyFile = ".gemini/settings.json", ".gemini/nexus-policy.toml"

var geminiHooks = &Hooks{
	Events: []Hook{
		{Name: "BeforeAgent", Moment: Prompt},
		{Name: "BeforeTool", Moment: BeforeTool},
		{Name: "AfterTool", Moment: AfterTool},
		{Name: "AfterAgent", Moment: Stop},
		{Name: "SessionEnd", Moment: End, IsOptional: true},
	},
	FileTools: []string{"write_file", "replace"},
	Tell:      tellInSpecificOutput,
	Deny:      func(_, reason string) Reply { return Reply{Decision: "deny", Reason: reason} },
	complete:  func(e *Event, sent gjson.Result) { e.HasFailed = sent.Get("tool_response.error").Value() != nil },
	file:      geminiSettings,

	notSetUp: []Hook{
		// A headless run puts this hook's answer before its prompt, and a resume then drops both.
		{Name: "SessionStart", Moment: SessionStart},
		// This one fires at each step, whether the chat is then compressed or not.
		{Name: "PreCompress", Moment: Compaction},
	},
	SummaryMark: "<state_snapshot>",
}

func geminiFiles(s Setup, files Files) {
	command := s.hookCommand()
	if runtime.GOOS == "windows" && strings.ContainsAny(command.line[:1], `'"`) {
		command.line = "& " + command.line // or PowerShell would only print the program's name
	}
	included := func(vault string) setting {
		return listedAt(vault, "context", "includeDirectories").onlyIf(s.isInCode())
	}
	files[s.path(geminiSettings)] = inJSONWithComments.file(
		usualEntry.running(s.server, defaultAt(true, under(usualEntry, "trust")...)),
		s.opening(included),
		geminiPolicyPaths(),
		command.inGroups(geminiHooks, time.Millisecond),
	)
	files[s.path(geminiPolicyFile)] = wholeFile(geminiPolicy(s))
	s.teach(files, ".agents", "GEMINI.md")
}

// geminiPolicyPaths starts a list with the user's own folder, which Gemini reads by itself only while there is none.
func geminiPolicyPaths() setting {
	path := []string{"policyPaths"}
	fresh := []string{"~/.gemini/policies", geminiPolicyFile}
	listed := listedAt(geminiPolicyFile, path...)
	add := func(f format, text string) (string, error) {
		if len(f.get(text, path).Array()) == 0 {
			return f.set(text, path, fresh)
		}
		return listed.add(f, text)
	}
	remove := func(f format, text string) (string, error) {
		if f.has(text, path, fresh) {
			return f.remove(text, path), nil
		}
		return listed.remove(f, text)
	}
	return setting{add, remove}
}

// geminiPattern matches a file tool's arguments, in JSON, if they name a file of the vault.
// A dot may only follow a letter, so no path leads out. Gemini refuses a repeated group that has a repetition.
func geminiPattern(s Setup) string {
	const separator, inside = `(/|\\\\)`, `[^"./\\:~]\.?([^".:]|[^"./\\:]\.)*`
	folders := strings.Split(filepath.ToSlash(s.Vault), "/")
	for i, folder := range folders {
		folders[i] = regexp.QuoteMeta(folder)
	}
	vault := strings.Join(folders, separator) + separator
	if !s.isInCode() {
		vault = "(" + vault + "|)"
	}
	return `\x00"file_path":"` + vault + inside + `"\x00`
}

// geminiPolicy allows the file tools on the vault's files. It yields to any rule of the user's.
func geminiPolicy(s Setup) string {
	type rule struct {
		Tools    []string `toml:"toolName"`
		Pattern  string   `toml:"argsPattern"`
		Decision string   `toml:"decision"`
		Priority int      `toml:"priority"`
		Modes    []string `toml:"modes"`
	}
	allowed := rule{
		Tools:    geminiHooks.FileTools,
		Pattern:  geminiPattern(s),
		Decision: "allow",
		Modes:    []string{"default"},
	}
	text, _ := toml.Marshal(map[string][]rule{"rule": {allowed}}) // strings always fit
	return "# Written by nexus connect.\n" + string(text)
}
