package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"nexus/internal/fixture/mockmodel"
)

// driver is how one host is pointed at the mock model and run, and what its tools are called.
type driver struct {
	name string
	// program is a pattern for its path in the folder that .ci/hosts installs.
	program string
	// prepare writes the user's own settings, and returns the host's environment. It grants nothing.
	prepare func(s *hostSession) []string
	// connect has any further flags of nexus connect, and trust does what the host then insists on.
	connect []string
	trust   func(s *hostSession)
	// start and resume are its arguments before a prompt.
	start, resume []string

	// zone is a folder that its agent may write.
	zone string

	mcpTool   func(name string, arguments toolArguments) mockmodel.Turn
	writeFile func(path, text string) mockmodel.Turn
	// shell is nil where a headless run may use none.
	shell func(command string) mockmodel.Turn
}

type toolArguments = map[string]string

var drivers = []driver{hermesDriver, claudeCodeDriver, codexDriver, geminiDriver, openCodeDriver}

const madeUpKey = "not-a-key"

func prefixedTool(prefix string) func(string, toolArguments) mockmodel.Turn {
	return func(name string, arguments toolArguments) mockmodel.Turn {
		return mockmodel.Turn{Tool: prefix + name, Arguments: arguments}
	}
}

func fileTool(name, pathArgument string) func(path, text string) mockmodel.Turn {
	return func(path, text string) mockmodel.Turn {
		return mockmodel.Turn{Tool: name, Arguments: toolArguments{pathArgument: path, "content": text}}
	}
}

func shellTool(name string) func(command string) mockmodel.Turn {
	return func(command string) mockmodel.Turn {
		return mockmodel.Turn{Tool: name, Arguments: toolArguments{"command": command, "description": "Run it"}}
	}
}

var hermesDriver = driver{
	name:    "hermes",
	zone:    "wiki/queries/",
	program: "hermes/bin/hermes",
	prepare: func(s *hostSession) []string {
		s.saveAtHome(".hermes/config.yaml", fmt.Sprintf(hermesSettings, s.url, madeUpKey))
		return nil
	},
	connect: []string{"--home"},
	trust: func(s *hostSession) {
		s.run([]string{"chat", "--accept-hooks", "--quiet", "--query"}, "Hello")
	},
	start:     []string{"chat", "--quiet", "--query"},
	resume:    []string{"chat", "--continue", "--quiet", "--query"},
	mcpTool:   prefixedTool("mcp__nexus__"),
	writeFile: fileTool("write_file", "path"),
	shell:     shellTool("terminal"),
}

// hermesSettings also turns off what downloads, and the reviews that would take turns of the script.
const hermesSettings = `model: {provider: custom, default: mock, context_length: 200000, base_url: "%s/v1", api_key: %s}
model_catalog: {enabled: false}
security: {tirith_enabled: false, allow_lazy_installs: false}
lsp: {enabled: false}
curator: {enabled: false}
memory: {nudge_interval: 0}
skills: {creation_nudge_interval: 0}
`

var claudeCodeDriver = driver{
	name:    "claude-code",
	zone:    "wiki/projects/shop/",
	program: "node_modules/@anthropic-ai/claude-code-*/claude",
	prepare: func(s *hostSession) []string {
		return []string{
			"ANTHROPIC_BASE_URL=" + s.url,
			"ANTHROPIC_API_KEY=" + madeUpKey,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		}
	},
	start:     []string{"--print"},
	resume:    []string{"--continue", "--print"},
	mcpTool:   prefixedTool("mcp__nexus__"),
	writeFile: fileTool("Write", "file_path"),
}

var codexDriver = driver{
	name:    "codex",
	zone:    "wiki/queries/",
	program: "node_modules/.bin/codex",
	prepare: func(s *hostSession) []string {
		s.saveAtHome(codexConfig, fmt.Sprintf(codexSettings, s.url))
		return []string{"MOCK_KEY=" + madeUpKey}
	},
	trust:  trustInCodex,
	start:  []string{"exec"},
	resume: []string{"exec", "resume", "--last"},
	mcpTool: func(name string, arguments toolArguments) mockmodel.Turn {
		return codexTool("mcp__nexus__"+name, arguments)
	},
	writeFile: func(path, text string) mockmodel.Turn {
		added := "+" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+")
		return codexTool("apply_patch", "*** Begin Patch\n*** Add File: "+path+"\n"+added+"\n*** End Patch")
	},
	shell: func(command string) mockmodel.Turn { return codexTool("exec_command", toolArguments{"cmd": command}) },
}

const codexConfig = ".codex/config.toml"

const codexSettings = `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features = {plugins = false, apps = false, daemon_auto_start = false, unbounded_connection_retries = false}
model_providers.mock = {name = "mock", base_url = "%s/v1", env_key = "MOCK_KEY", wire_api = "responses"}
`

// codexTool is a line of JavaScript, from which Codex's models call their tools.
func codexTool[Input string | toolArguments](name string, input Input) mockmodel.Turn {
	encoded, _ := json.Marshal(input) // texts always fit
	return mockmodel.Turn{Tool: "exec", Source: fmt.Sprintf("text(await tools.%s(%s))", name, encoded)}
}

// trustInCodex saves what its user's yes to the folder and to each hook would. Codex itself names the hashes.
func trustInCodex(s *hostSession) {
	config := fmt.Sprintf(codexSettings, s.url) + fmt.Sprintf("projects.%q.trust_level = \"trusted\"\n", s.folder)
	s.saveAtHome(codexConfig, config)
	for _, hook := range codexHooks(s) {
		config += fmt.Sprintf("hooks.state.%q.trusted_hash = %q\n", hook.Get("key"), hook.Get("currentHash"))
	}
	s.saveAtHome(codexConfig, config)
}

func codexHooks(s *hostSession) []gjson.Result {
	server := s.hostCommand("app-server")
	requests, err := server.StdinPipe()
	ok(s, err)
	replies, err := server.StdoutPipe()
	ok(s, err)
	ok(s, server.Start())
	defer server.Wait() //nolint:errcheck // its reply is what counts
	defer requests.Close()
	fmt.Fprintln(requests, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"nexus-test","version":"0"}}}`)
	fmt.Fprintf(requests, `{"id":2,"method":"hooks/list","params":{"cwds":[%q]}}`+"\n", s.folder)
	for lines := bufio.NewScanner(replies); lines.Scan(); {
		if reply := gjson.Parse(lines.Text()); reply.Get("id").Int() == 2 {
			return reply.Get("result.data.0.hooks").Array()
		}
	}
	s.Fatal("Codex did not list its hooks")
	return nil
}

var geminiDriver = driver{
	name:    "gemini",
	zone:    "wiki/projects/shop/",
	program: "node_modules/.bin/gemini",
	prepare: func(s *hostSession) []string {
		s.saveAtHome(".gemini/settings.json", geminiSettings)
		return []string{"GOOGLE_GEMINI_BASE_URL=" + s.url, "GEMINI_API_KEY=" + madeUpKey, "GEMINI_CLI_NO_RELAUNCH=true"}
	},
	trust: func(s *hostSession) {
		s.saveAtHome(".gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, s.folder))
	},
	start:     []string{"--model", "gemini-2.5-pro", "--prompt"},
	resume:    []string{"--model", "gemini-2.5-pro", "--resume", "latest", "--prompt"},
	mcpTool:   prefixedTool("mcp_nexus_"),
	writeFile: fileTool("write_file", "file_path"),
}

const geminiSettings = `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`

var openCodeDriver = driver{
	name:    "opencode",
	zone:    "wiki/projects/shop/",
	program: "node_modules/.bin/opencode",
	prepare: func(s *hostSession) []string {
		s.saveAtHome(".config/opencode/opencode.json", fmt.Sprintf(openCodeSettings, s.url, madeUpKey))
		return []string{
			"OPENCODE_DISABLE_MODELS_FETCH=1",
			"OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
			"npm_config_offline=true",
		}
	},
	start:     []string{"run"},
	resume:    []string{"run", "--continue"},
	mcpTool:   prefixedTool("nexus_"),
	writeFile: fileTool("write", "filePath"),
	shell:     shellTool("bash"),
}

const openCodeSettings = `{
  "model": "anthropic/mock",
  "small_model": "anthropic/mock",
  "provider": {"anthropic": {
    "models": {"mock": {"limit": {"context": 200000, "output": 8000}}},
    "options": {"baseURL": "%s/v1", "apiKey": "%s"}
  }},
  "autoupdate": false,
  "lsp": false
}`
