package host

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"nexus/internal/text/lazy"
)

// Hermes is Nous Research's agent.
var Hermes = &Host{
	Name:   "hermes",
	Advice: "Hermes skips new or changed hooks until they are approved. " + hermesApproval + ".",
	Hooks:  hermesHooks,
	Client: Client{PausesOnErrors: true},
	Home: &Home{
		Profile: hermesProfile,
		Advice:  "Hermes reads its servers and hooks from its own config.yaml. Pass --home to have this added there:",
	},
	Stores:     hermesStores,
	readServer: readYAMLServer,
	files:      hermesFiles,
}

const hermesApproval = "It asks at a terminal; for the gateway or cron, run it once with --accept-hooks"

var hermesHooks = &Hooks{
	Events:        hermesEvents,
	FileTools:     []string{"write_file", "patch"},
	Tell:          func(_, text string) Reply { return Reply{Context: text} },
	Deny:          func(_, reason string) Reply { return Block(reason) },
	DeafAfterTool: true,
	Terminal:      "terminal",
	complete:      completeHermesEvent,
	database:      hermesDatabaseInUse,
	distrust:      hermesDistrust,
}

var hermesEvents = []Hook{
	{Name: "pre_llm_call", Moment: Prompt},
	{Name: "pre_tool_call", Moment: BeforeTool},
	{Name: "post_tool_call", Moment: AfterTool},
	{Name: "pre_verify", Moment: Stop, IsOptional: true}, // which fires only after an edit by a file tool
	{Name: "on_session_finalize", Moment: End, IsOptional: true},
}

func hermesFiles(s Setup, files Files) {
	files[s.Config] = yamlServerAndHooks(s.server, hermesHooks, s.hookCommand())
	if s.Config != "" {
		profile := filepath.Dir(s.Config)
		files[filepath.Join(profile, skillFile)] = skill()
		files[filepath.Join(profile, ".env")] = hermesEnvironment(s)
	}
	s.teach(files, ".agents", "AGENTS.md")
	s.teachAlso(files, ".hermes.md", "HERMES.md", "AGENTS.override.md")
}

// hermesEnvironment names the vault too, since Hermes works in any folder.
func hermesEnvironment(s Setup) Editor {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	assign := func(name, value string) string { return name + `="` + escape(value) + "\"\n" }
	lines := assign("NEXUS_AGENT", s.Agent) + assign("NEXUS_VAULT", filepath.ToSlash(s.Vault))
	if s.Project != "" {
		lines += assign("NEXUS_PROJECT", s.Project)
	}
	editor := block(beginComment, endComment, lines)
	editor.HoldsSecrets = true
	return editor
}

// completeHermesEvent also reads the hook's environment, which is Hermes's own.
func completeHermesEvent(e *Event, sent gjson.Result) {
	extra := sent.Get("extra").Map()
	e.Session = cmp.Or(e.Session, extra["task_id"].Str) // a tool that a script calls has no other
	e.Prompt = textOf(extra["user_message"])
	e.Stopping = extra["attempt"].Int() > 0
	e.HasFailed = cmp.Or(extra["status"].Str, "ok") != "ok"
	if extra["platform"].Str == "subagent" {
		e.Helper = e.Session
	}
	if _, profile := splitProfile(os.Getenv("HERMES_HOME")); profile != "" {
		e.Profile = profile
	}
	if folder := os.Getenv("TERMINAL_CWD"); !isRelative(folder) {
		e.Cwd = e.Absolute(folder)
	}
	for _, file := range gjson.Get(extra["result"].String(), "files_modified").Array() {
		e.Written = append(e.Written, e.Absolute(file.Str))
	}
	if turns := extra["conversation_history"]; turns.IsArray() {
		e.History = historyOf(turns)
	}
}

// historyOf reads a turn as the model got it, with what hooks added.
func historyOf(turns gjson.Result) *History {
	var prompts, all strings.Builder
	for _, turn := range turns.Array() {
		text := cmp.Or(textOf(turn.Get("api_content")), textOf(turn.Get("content"))) + "\n"
		all.WriteString(text)
		if turn.Get("role").Str == "user" {
			prompts.WriteString(text)
		}
	}
	return &History{Prompts: prompts.String(), All: all.String()}
}

// textOf reads a message that is one text, or a list of texts and pictures.
func textOf(content gjson.Result) string {
	var texts []string
	for _, part := range content.Array() {
		texts = append(texts, cmp.Or(part.Str, part.Get("text").Str))
	}
	return strings.Join(texts, "\n")
}

func hermesDistrust(c Connection, config []byte) string {
	var settings struct {
		AcceptsAll bool                 `yaml:"hooks_auto_accept"`
		Hooks      map[string]yaml.Node `yaml:"hooks"`
	}
	profile := filepath.Dir(c.Config)
	environment, _ := os.ReadFile(filepath.Join(profile, ".env"))
	if yaml.Unmarshal(config, &settings) != nil || settings.AcceptsAll || acceptsHooks.Match(environment) {
		return ""
	}
	var skipped []string
	approvals := hermesApprovals(profile)
	for _, hook := range hermesEvents {
		for _, item := range settings.Hooks[hook.Name].Content {
			line := handlerIn(item).Command
			if (hookCommand{host: c.Host}).wasOurs(line) && !slices.Contains(approvals, approval{hook.Name, line}) {
				skipped = append(skipped, hook.Name)
			}
		}
	}
	if len(skipped) == 0 {
		return ""
	}
	return "it skips " + strings.Join(skipped, ", ") + " until they are approved. " + hermesApproval
}

var acceptsHooks = lazy.Regexp(`(?im)^(export +)?HERMES_ACCEPT_HOOKS *= *['"]?(1|true|yes|on)\b`)

// approval is of one exact command for one event.
type approval struct{ Event, Command string }

func hermesApprovals(profile string) []approval {
	var list struct{ Approvals []approval }
	data, _ := os.ReadFile(filepath.Join(profile, "shell-hooks-allowlist.json"))
	_ = json.Unmarshal(data, &list) // Hermes too takes one that is missing or damaged for empty
	return list.Approvals
}
