package host_test

import (
	"path/filepath"
	"strings"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/host"
	"nexus/internal/storage/disk"
)

// Each file is as the first release wrote it, with something that its user then added.
func TestAnEarlierConnectionIsUpgraded(t *testing.T) {
	t.Parallel()
	const (
		hooks = `{"hooks": {"Stop": [{"hooks": [` +
			`{"type": "command", "command": "/old/nexus hook HOST --agent scout --vault /old", "timeout": 5}, ` +
			`{"type": "command", "command": "beep"}]}]}}`
		toml = "# nexus connect: begin\n[mcp_servers.nexus]\ncommand = '/old/nexus'\n" +
			"args = ['mcp', '--vault', '/old']\ndefault_tools_approval_mode = 'prompt'\n# nexus connect: end\n"
		yaml = "mcp_servers:\n  nexus:\n    command: /old/nexus\n    args: [mcp]\n    timeout: 5\n" +
			"    tools: {exclude: [ingest]}\nhooks:\n  pre_tool_call:\n    - matcher: write_file|patch|mine\n" +
			"      command: /old/nexus hook hermes --agent scout --vault /old\n      timeout: 7\n"
		servers = `{"mcpServers": {"nexus": {"command": "/old/nexus", "args": ["mcp"], "env": {"TZ": "UTC"}}}}`
	)
	for _, row := range []struct {
		host          *host.Host
		file, earlier string
		want          []string
	}{
		{host.ClaudeCode, ".claude/settings.json", hooks, []string{"beep", "!nexus"}},
		{host.ClaudeCode, ".mcp.json", servers, []string{`"TZ": "UTC"`, "/bin/nexus"}},
		{host.Codex, ".codex/hooks.json", hooks, []string{`"timeout": 5}`, "beep", "UserPromptSubmit"}},
		{host.Codex, codexConfig, toml, []string{"'prompt'", "!approve", "writable_roots", "!nexus connect"}},
		{host.Hermes, hermesConfig, yaml, []string{"ingest", "timeout: 7", "mine|terminal", "pre_verify"}},
	} {
		t.Run(row.file, func(t *testing.T) {
			editor := editorOf(row.host, inRepository(t, row.host), row.file)
			upgraded := testvault.Must(editor.Add([]byte(strings.ReplaceAll(row.earlier, "HOST", row.host.Name))))
			expect.Text(t, string(upgraded), append(row.want, "!/old")...)
			expect.Text(t, string(testvault.Must(editor.Remove(upgraded))), "!nexus")
		})
	}
}

func TestAnotherVaultTakesTheGrantsOfTheFormer(t *testing.T) {
	t.Parallel()
	for _, h := range host.All {
		s := inRepository(t, h)
		connectTo(t, h, s)
		s.Vault = "/moved"
		connectTo(t, h, s)
		for file := range h.Files(s) {
			text, _, _ := disk.Read(file)
			expect.Text(t, string(text), "!my vault")
		}
	}
}

func TestHooksThatAreMissingAreOutdated(t *testing.T) {
	t.Parallel()
	for _, h := range []*host.Host{host.ClaudeCode, host.Codex, host.Hermes, host.Gemini, host.OpenCode} {
		s := inRepository(t, h)
		expect.Equal(t, h.Name+" with no file", h.IsOutdated(s), true)
		connectTo(t, h, s)
		expect.Equal(t, h.Name+" connected", h.IsOutdated(s), false)
	}
}

func TestWhyAHostWouldSkipTheHooks(t *testing.T) {
	const approved = `{"approvals": [{"event": "pre_llm_call", ` +
		`"command": "/bin/nexus hook hermes --agent scout --vault '/my vault' --project atlas"}]}`
	for _, row := range []struct {
		name       string
		host       *host.Host
		file, text string
		want       []string
	}{
		{"nothing is said", host.ClaudeCode, "home/settings.json", "{}", nil},
		{"all are off", host.ClaudeCode, "home/settings.json", `{"disableAllHooks": true}`, []string{"disable"}},
		{"Codex is elsewhere", host.Codex, "home/other", "", nil},
		{"none is trusted", host.Codex, "home/config.toml", "", []string{"SessionStart", "Stop", "/hooks"}},
		{"one is approved", host.Hermes, "home/shell-hooks-allowlist.json", approved, []string{
			"pre_tool_call", "!pre_llm_call",
		}},
		{"all are accepted", host.Hermes, hermesSecrets, "HERMES_ACCEPT_HOOKS=1\r\n", nil},
	} {
		t.Run(row.name, func(t *testing.T) {
			s := inRepository(t, row.host)
			t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(s.Dir, "home"))
			t.Setenv("CODEX_HOME", filepath.Join(s.Dir, "home"))
			save(t, filepath.Join(s.Dir, row.file), row.text)
			connectTo(t, row.host, s)
			reason := row.host.Distrust(s.Connection)
			expect.Equal(t, "there is a reason in "+reason, reason != "", row.want != nil)
			expect.Text(t, reason, row.want...)
		})
	}
}
