package host

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"nexus/internal/text/jsonedit"
	"nexus/internal/text/lazy"
	"nexus/internal/text/tomledit"
)

// Codex is OpenAI's coding agent.
var Codex = &Host{
	Name: "codex",
	Advice: "Codex reads .codex only in a trusted project, and skips new or changed hooks " +
		"until you trust them in /hooks.",
	Hooks:      codexHooks,
	Client:     Client{RepeatsInstructions: true},
	Stores:     codexStores,
	servers:    codexConfig,
	readServer: codexEntry.reader(inTOML),
	files:      codexFiles,
	grants:     codexGrants,
}

const codexConfig, codexHooksFile = ".codex/config.toml", ".codex/hooks.json"

var codexEntry = entry{"mcp_servers", serverName}

// Its hooks are named and answered as Claude Code's are.
var codexHooks = &Hooks{
	Events:    codexEvents(),
	FileTools: []string{"apply_patch", "Edit", "Write"},
	Tell:      tellInSpecificOutput,
	Deny:      denyInSpecificOutput,
	file:      codexHooksFile,
	distrust:  codexDistrust,
}

func codexEvents() []Hook {
	events := slices.Clone(claudeCodeEvents)
	end := slices.IndexFunc(events, func(h Hook) bool { return h.Moment == End })
	events[end].longest = 3 * time.Second
	return events
}

func codexStores() []string {
	return []string{inHome("CODEX_HOME", ".codex", "sessions"), inHome("CODEX_HOME", ".codex", "archived_sessions")}
}

func codexFiles(s Setup, files Files) {
	writableRoot := func(vault string) setting {
		return listedAt(vault, "sandbox_workspace_write", "writable_roots").onlyIf(s.widensSandbox())
	}
	files[s.path(codexConfig)] = inTOML.file(
		codexEntry.running(s.server, defaultAt("approve", under(codexEntry, "default_tools_approval_mode")...)),
		s.environmentAt("shell_environment_policy", "set"),
		s.opening(writableRoot),
		setting{add: withoutMarkers, remove: withoutMarkers},
	)
	files[s.path(codexHooksFile)] = inJSON.file(s.hookCommand().inGroups(codexHooks, time.Second))
	s.teach(files, ".agents", "AGENTS.md")
	s.teachAlso(files, "AGENTS.override.md")
}

func (s Setup) widensSandbox() bool { return s.isInCode() && !s.KeepsSandbox }

func codexGrants(s Setup) []string {
	if !s.widensSandbox() {
		return []string{toolsGrant}
	}
	const sandbox = "a wider sandbox, in which any shell command can write the vault, zones or not " +
		"(--keep-sandbox leaves this out): "
	return []string{toolsGrant, sandbox + s.Vault}
}

var markerLines = lazy.Regexp(`(?m)^(` + beginComment + `|` + endComment + `)(\r?\n|\z)`)

// withoutMarkers drops the lines that the first release has around its entry.
func withoutMarkers(_ format, text string) (string, error) {
	return markerLines.ReplaceAllString(text, ""), nil
}

// codexDistrust says nothing where Codex has no settings, as when it runs on another machine.
func codexDistrust(c Connection, hooks []byte) string {
	config, exists := homeFile("CODEX_HOME", ".codex", "config.toml")
	if !exists {
		return ""
	}
	states := tomledit.Get(string(config), []string{"hooks", "state"}).Map()
	var skipped []string
	for _, hook := range claudeCodeEvents {
		for _, at := range (hookCommand{host: c.Host}).handlersIn(string(hooks), hook) {
			state := states[fmt.Sprintf("%s:%s:%d:%d",
				filepath.Join(c.Dir, codexHooksFile), snakeCase(hook.Name), at.inEvent, at.inGroup)]
			isTrusted := state.Get("trusted_hash").Str == codexHash(string(hooks), at)
			if !isTrusted || state.Get("enabled").Type == gjson.False {
				skipped = append(skipped, hook.Name)
			}
		}
	}
	if len(skipped) == 0 {
		return ""
	}
	return "it skips " + strings.Join(skipped, ", ") + " until you trust them in /hooks"
}

var wordStart = lazy.Regexp(`\B[A-Z]`)

func snakeCase(name string) string { return strings.ToLower(wordStart.ReplaceAllString(name, "_$0")) }

// codexHash is what Codex keeps of a handler that is trusted: a digest of its JSON, with the keys in order.
func codexHash(hooks string, at handlerPlace) string {
	type handler struct {
		Async         bool   `json:"async"`
		Command       string `json:"command"`
		StatusMessage string `json:"statusMessage,omitempty"`
		Timeout       int    `json:"timeout"`
		Type          string `json:"type"`
	}
	identity := struct {
		Event   string     `json:"event_name"`
		Hooks   [1]handler `json:"hooks"`
		Matcher string     `json:"matcher,omitempty"`
	}{Event: snakeCase(at.event), Matcher: jsonedit.Get(hooks, under(at.group(), "matcher")).Str}
	_ = json.Unmarshal([]byte(jsonedit.Get(hooks, at.handler()).Raw), &identity.Hooks[0]) // else it is not trusted
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(identity) // strings always fit
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(text.Bytes())))
}
