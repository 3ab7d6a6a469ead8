package host_test

import (
	"path/filepath"
	"slices"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/host"
	"nexus/internal/storage/disk"
)

// These stand for Hermes's files in the home folder.
const hermesConfig, hermesSecrets, hermesSkill = "home/config.yaml", "home/.env", "home/skills/nexus/SKILL.md"

func save(t *testing.T, file, text string) {
	t.Helper()
	expect.Refusal(t, disk.Write(file, []byte(text), 0o666), "")
}

// connectTo writes a connection's files.
func connectTo(t *testing.T, h *host.Host, s host.Setup) {
	t.Helper()
	for file, editor := range h.Files(s) {
		old, _, _ := disk.Read(file)
		save(t, file, string(testvault.Must(editor.Add(old))))
	}
}

// inRepository sets a host up in a temporary folder that is not the vault.
func inRepository(t *testing.T, h *host.Host) host.Setup {
	c := host.Connection{Host: h.Name, Dir: t.TempDir(), Agent: "scout", Project: "atlas"}
	if h.Home != nil {
		c.Config = filepath.Join(c.Dir, hermesConfig)
	}
	return host.Setup{Connection: c, Vault: "/my vault", Program: "/bin/nexus"}
}

func editorOf(h *host.Host, s host.Setup, file string) host.Editor {
	return h.Files(s)[filepath.Join(s.Dir, file)]
}

func filesOf(h *host.Host, s host.Setup) []string {
	var names []string
	for file := range h.Files(s) {
		names = append(names, filepath.ToSlash(testvault.Must(filepath.Rel(s.Dir, file))))
	}
	slices.Sort(names)
	return names
}

const (
	claudeSkill = ".claude/skills/nexus/SKILL.md"
	sharedSkill = ".agents/skills/nexus/SKILL.md"
	pointer     = ".nexus-vault"
	claudeLocal = ".claude/settings.local.json"
	codexConfig = ".codex/config.toml"
)

func TestWhichFilesAConnectionHas(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		host *host.Host
		// A repository has the files of a vault, and more.
		inVault, more []string
	}{
		{
			host.ClaudeCode,
			[]string{".claude/.gitignore", ".claude/settings.json", claudeLocal, claudeSkill, ".mcp.json", "CLAUDE.md"},
			[]string{pointer},
		},
		{host.Codex, []string{sharedSkill, ".codex/config.toml", ".codex/hooks.json"}, []string{pointer, "AGENTS.md"}},
		{host.Hermes, []string{sharedSkill, hermesSecrets, hermesConfig, hermesSkill}, []string{pointer, "AGENTS.md"}},
		{
			host.Gemini,
			[]string{sharedSkill, ".gemini/nexus-policy.toml", ".gemini/settings.json", "GEMINI.md"},
			[]string{pointer},
		},
		{
			host.OpenCode,
			[]string{sharedSkill, ".opencode/plugins/nexus.js", "opencode.json"},
			[]string{pointer, "AGENTS.md"},
		},
		{host.Antigravity, []string{".agents/mcp_config.json", sharedSkill}, []string{pointer, "AGENTS.md"}},
	} {
		t.Run(row.host.Name, func(t *testing.T) {
			s := inRepository(t, row.host)
			all := slices.Concat(row.inVault, row.more)
			slices.Sort(all)
			expect.Equal(t, "in a repository", filesOf(row.host, s), all)
			s.Vault = s.Dir
			expect.Equal(t, "in the vault", filesOf(row.host, s), row.inVault)
		})
	}
}

func TestAConnectionCanBeReadBackAndLeavesNoFile(t *testing.T) {
	t.Parallel()
	want := []string{"/bin/nexus", "mcp", "--agent", "scout", "--vault", "/my vault", "--project", "atlas"}
	for _, h := range host.All {
		t.Run(h.Name, func(t *testing.T) {
			s := inRepository(t, h)
			for file, editor := range h.Files(s) {
				added := testvault.Must(editor.Add(nil))
				save(t, file, string(added))
				expect.Equal(t, "what is left of "+file, testvault.Must(editor.Remove(added)), nil)
			}
			command := testvault.Must(h.ServerCommand(s.Connection))
			expect.Equal(t, "the server's command", command[:len(want)], want)
			expect.Equal(t, "it names the client", len(command) > len(want), h == host.Hermes || h == host.Codex)
		})
	}
}

func TestTheUsersOwnSettingsSurvive(t *testing.T) {
	t.Parallel()
	const (
		servers = "{\n\t\"mcpServers\": {\n\t\t\"mine\": {\"command\": \"x\"}\n\t},\n\t\"n\": 1.0\n}\n"
		hooks   = `{"model":"m","hooks":{"Stop":[{"hooks":[{"type":"command","command":"beep"}]}]}}`
		yaml    = "# Mine\nmodel: m # too\nmcp_servers:\n  mine:\n    command: x\n" +
			"hooks:\n  pre_tool_call:\n    - command: beep\n"
		flags = " --agent scout --vault '/my vault' --project atlas"
	)
	for _, row := range []struct {
		name      string
		host      *host.Host
		file, own string
		added     []string
	}{
		{"servers", host.ClaudeCode, ".mcp.json", servers, []string{"\t\t\"nexus\": {"}},
		{"a BOM", host.ClaudeCode, ".mcp.json", "\uFEFF" + servers, []string{"\uFEFF{", `"nexus"`}},
		{"grants", host.ClaudeCode, claudeLocal, `{"permissions":{"allow":["Read"]},"env":{"A":"b"}}`, []string{
			`"mcp__nexus"`, `"Edit(//my vault/**)"`, `"additionalDirectories"`, `"NEXUS_AGENT"`, "!Bash",
		}},
		{"hooks", host.ClaudeCode, claudeLocal, hooks, []string{
			`"SessionStart"`, `"PreToolUse"`, `"PostToolUse"`, `"beep"`, `"timeout": 60`,
			`"matcher": "Write|Edit|MultiEdit|NotebookEdit"`, "/bin/nexus hook claude-code" + flags,
		}},
		{"a guide", host.ClaudeCode, "CLAUDE.md", "# Mine\n", []string{"# Mine\n\n<!--", "## Shared memory"}},
		{"no last line break", host.Codex, "AGENTS.md", "Mine", []string{"Mine\n<!--"}},
		{"CRLF", host.Codex, "AGENTS.md", "Mine\r\n", []string{"## Shared memory\r\n"}},
		{"servers", host.Codex, ".codex/config.toml", "# Mine\n[mcp_servers.mine]\ncommand = 'x'\n", []string{
			"[mcp_servers.nexus]\ncommand = '/bin/nexus'",
		}},
		{
			"a sandbox, inline and with CRLF", host.Codex, codexConfig,
			"sandbox_workspace_write = { writable_roots = ['/mine'] }\r\nshell_environment_policy.set.A = 'b'\r\n",
			[]string{"['/my vault', '/mine']", "NEXUS_AGENT = 'scout'\r\n", "default_tools_approval_mode = 'approve'"},
		},
		{"hooks", host.Codex, ".codex/hooks.json", hooks, []string{
			`"matcher": "apply_patch|Edit|Write"`, "/bin/nexus hook codex" + flags,
		}},
		{"servers and hooks", host.Hermes, hermesConfig, yaml, []string{
			"# Mine", "  nexus:\n    command: /bin/nexus", "pre_llm_call:", "post_tool_call:", "- command: beep",
			"matcher: write_file|patch", "/bin/nexus hook hermes" + flags,
		}},
		{"only comments", host.Hermes, hermesConfig, "# Mine\n", []string{"# Mine\nmcp_servers:"}},
		{"secrets", host.Hermes, hermesSecrets, "KEY=mine", []string{"KEY=mine\n#", `NEXUS_VAULT="/my vault"`}},
		{"comments", host.Gemini, ".gemini/settings.json", "// Mine\n{\n  \"ui\": {} /* too */\n}\n", []string{
			"// Mine", "/* too */", `"trust": true`, `"BeforeAgent"`, `"timeout": 60000`, "!SessionStart",
		}},
		{"policies", host.Gemini, ".gemini/settings.json", `{"policyPaths": ["~/.gemini/policies", "x"]}`, []string{
			"nexus-policy.toml",
		}},
		{"only one", host.Gemini, ".gemini/settings.json", `{"policyPaths": ["x"]}`, []string{"!~/.gemini"}},
		{"permissions", host.OpenCode, "opencode.json", `{"permission": {"bash": "ask"}}`, []string{
			`"bash": "ask"`, `"/my vault/**"`, `"local"`,
		}},
		{"servers", host.Antigravity, ".agents/mcp_config.json", servers, []string{`"nexus"`, `"/my vault"`}},
	} {
		t.Run(row.host.Name+": "+row.name, func(t *testing.T) {
			s := inRepository(t, row.host)
			editor := editorOf(row.host, s, row.file)
			added := testvault.Must(editor.Add([]byte(row.own)))
			expect.Text(t, string(added), row.added...)
			expect.Equal(t, "connected twice", string(testvault.Must(editor.Add(added))), string(added))
			expect.Equal(t, "disconnected", string(testvault.Must(editor.Remove(added))), row.own)
			expect.Equal(t, "never connected", string(testvault.Must(editor.Remove([]byte(row.own)))), row.own)

			s.Agent = "other"
			editor = editorOf(row.host, s, row.file)
			replaced := testvault.Must(editor.Add(added))
			expect.Text(t, string(replaced), "!scout")
			expect.Equal(t, "disconnected as another", string(testvault.Must(editor.Remove(replaced))), row.own)
		})
	}
}

func TestTextThatWasAddedAfterTheBlockStaysOnItsOwnLine(t *testing.T) {
	t.Parallel()
	editor := editorOf(host.Codex, inRepository(t, host.Codex), "AGENTS.md")
	for _, lineEnd := range []string{"\n", "\r\n"} {
		own := "One" + lineEnd + "Two"
		added := testvault.Must(editor.Add([]byte(own)))
		left := testvault.Must(editor.Remove(append(added, "Three"...)))
		expect.Equal(t, "disconnected", string(left), own+lineEnd+"Three")
	}
}

func TestAFileThatCannotTakeTheConnectionIsRefused(t *testing.T) {
	t.Parallel()
	const taken = "another MCP server named nexus"
	for _, row := range []struct {
		name             string
		host             *host.Host
		file, own, words string
	}{
		{"broken JSON", host.ClaudeCode, ".mcp.json", "{", "it is not a JSON object"},
		{"a JSON array", host.ClaudeCode, ".mcp.json", "[]", "it is not a JSON object"},
		{"JSON of another shape", host.Codex, ".codex/hooks.json", `{"hooks":[]}`, "its hooks does not start with {"},
		{"YAML of another shape", host.Hermes, hermesConfig, "hooks: off\n", "line 1: hooks has a shape"},
		{"a YAML list", host.Hermes, hermesConfig, "- a\n", "line 1 is not the mapping"},
		{"a guide that is no text", host.Codex, "AGENTS.md", "\xff\xfe", "UTF"},
		{"broken TOML", host.Codex, codexConfig, "[a\n", "it is not valid TOML"},
		{"the name in JSON", host.ClaudeCode, ".mcp.json", `{"mcpServers":{"nexus":{"command":"x"}}}`, taken},
		{"the name in YAML", host.Hermes, hermesConfig, "mcp_servers:\n  nexus:\n    url: x\n", taken},
		{"the name in TOML", host.Codex, ".codex/config.toml", "[mcp_servers.nexus]\n", taken},
	} {
		t.Run(row.name, func(t *testing.T) {
			editor := editorOf(row.host, inRepository(t, row.host), row.file)
			_, err := editor.Add([]byte(row.own))
			expect.Refusal(t, err, fault.Invalid, row.words)
			if left, err := editor.Remove([]byte(row.own)); err == nil {
				expect.Equal(t, "disconnected", string(left), row.own)
			}
		})
	}
}

func TestFind(t *testing.T) {
	t.Parallel()
	expect.Equal(t, "codex", testvault.Must(host.Find("codex")), host.Codex)
	_, err := host.Find("vim")
	expect.Refusal(t, err, fault.Usage, `"vim" is none of claude-code, codex, hermes, antigravity`)
	hooked := []string{"claude-code", "codex", "hermes", "gemini", "opencode"}
	expect.Equal(t, "with hooks", host.NamesWhere((*host.Host).HasHooks), hooked)
}
