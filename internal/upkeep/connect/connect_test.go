package connect_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	policy "nexus/agents-policy"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/host"
	"nexus/internal/model/discover"
	"nexus/internal/model/policyfile"
	"nexus/internal/storage/disk"
	"nexus/internal/upkeep/connect"
)

// tempHome stands in for the user's. No test here is parallel, since all set the environment.
func tempHome(t *testing.T) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_CONFIG_HOME"} {
		t.Setenv(name, home)
	}
	t.Setenv("HERMES_HOME", filepath.Join(home, ".hermes"))
	return home
}

// codeFolder stands in for a repository of code. Its Save and Files work as a vault's do.
func codeFolder(t *testing.T) *testvault.Vault {
	return &testvault.Vault{T: t, Root: testvault.Must(filepath.EvalSymlinks(t.TempDir()))}
}

func TestWhoIsConnected(t *testing.T) {
	home := tempHome(t)
	v := testvault.English(t)
	for _, name := range []string{"my", "mydefault"} {
		v.Save(policyfile.Path(name), string(policyfile.Text(policy.Policy{Name: name})))
	}
	v.Sync()
	for _, name := range []string{"mydefault", "office"} {
		v.Check(os.MkdirAll(filepath.Join(home, ".hermes", "profiles", name), 0o777))
	}
	for _, c := range []struct {
		name          string
		request       connect.Request
		agent, config string
	}{
		{"the host's own name", connect.Request{Host: "codex"}, "codex", ""},
		{"an agent, in any case", connect.Request{Host: "codex", Agent: "Hermes"}, "hermes", ""},
		{"the home folder only if asked", connect.Request{Host: "hermes"}, "hermes", ""},
		{"the home folder", connect.Request{Host: "hermes", Home: true}, "hermes", ".hermes/config.yaml"},
		{"the default profile", connect.Request{Host: "hermes", Profile: "default"}, "hermes", ".hermes/config.yaml"},
		{
			"a profile whose name ends in default",
			connect.Request{Host: "hermes", Profile: "mydefault"},
			"mydefault", ".hermes/profiles/mydefault/config.yaml",
		},
		{
			"an agent before a profile",
			connect.Request{Host: "hermes", Profile: "office", Agent: "codex"},
			"codex", ".hermes/profiles/office/config.yaml",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.request.DryRun = true
			got, err := v.As("").Connect(t.Context(), c.request)
			expect.Refusal(t, err, "")
			expect.Equal(t, "agent", got.Agent, c.agent)
			config := strings.TrimPrefix(got.Config, home+string(filepath.Separator))
			expect.Equal(t, "file in the home folder", filepath.ToSlash(config), c.config)
		})
	}
	expect.Equal(t, "what the dry runs left at home", disk.List(filepath.Join(home, ".hermes")), []string{"profiles"})
}

func TestRefusalsChangeNothing(t *testing.T) {
	tempHome(t)
	v := testvault.English(t)
	code := codeFolder(t)
	code.Save(".mcp.json", "{ torn")
	for _, c := range []struct {
		name    string
		request connect.Request
		code    fault.Code
		want    string
	}{
		{"an unknown host", connect.Request{Host: "vim"}, fault.Usage, `the host "vim" is none of`},
		{"an unknown agent", connect.Request{Host: "codex", Agent: "nobody"}, fault.Denied, "nobody"},
		{"a host with no home", connect.Request{Host: "codex", Home: true}, fault.Usage, "only hermes keeps"},
		{"a path for a profile", connect.Request{Host: "hermes", Profile: "../x"}, fault.Usage, "not a profile's name"},
		{
			"a folder that is not there",
			connect.Request{Host: "codex", Dir: filepath.Join(code.Root, "gone")},
			fault.NotFound, "there is no folder",
		},
		{
			"a profile that is not there",
			connect.Request{Host: "hermes", Profile: "office", Agent: "hermes"},
			fault.NotFound, "hermes profile create office",
		},
		{"a torn file", connect.Request{Host: "claude-code", Dir: code.Root}, fault.Invalid, "Nothing was changed."},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.request.Dir = cmp.Or(c.request.Dir, code.Root)
			_, err := v.As("").Connect(t.Context(), c.request)
			expect.Refusal(t, err, c.code, c.want)
			expect.Equal(t, "files", disk.List(code.Root), []string{".mcp.json"})
		})
	}
}

func TestDisconnectTakesBackWhatConnectWrote(t *testing.T) {
	tempHome(t)
	v := testvault.English(t)
	for _, name := range host.Names() {
		t.Run(name, func(t *testing.T) {
			code := codeFolder(t)
			code.Save("AGENTS.md", "# Ours\n")
			request := connect.Request{Host: name, Dir: code.Root, Program: "nexus"}

			first := testvault.Must(v.As("@atlas").Connect(t.Context(), request))
			expect.Text(t, code.Read(discover.PointerFile), `"atlas"`)
			again := testvault.Must(v.As("@atlas").Connect(t.Context(), request))
			expect.Equal(t, "files changed by a second connect", again.Files, []string{})
			expect.Equal(t, "connections", connections(v), []host.Connection{first.Connection})

			testvault.Must(v.As("@atlas").Disconnect(t.Context(), request))
			expect.Equal(t, "what is left", disk.List(code.Root), []string{"AGENTS.md"})
			expect.Equal(t, "the guide", code.Read("AGENTS.md"), "# Ours\n")
			expect.Equal(t, "connections left", len(connections(v)), 0)
		})
	}
}

func connections(v *testvault.Vault) []host.Connection {
	return testvault.Must(connect.Connections.Read(v.Root))
}

func TestDisconnectSparesWhatAnotherHostNeeds(t *testing.T) {
	tempHome(t)
	v := testvault.English(t)
	code := codeFolder(t)
	for _, name := range []string{"antigravity", "codex"} {
		testvault.Must(v.As("").Connect(t.Context(), connect.Request{Host: name, Dir: code.Root, Program: "nexus"}))
	}
	testvault.Must(v.As("").Disconnect(t.Context(), connect.Request{Host: "codex", Dir: code.Root}))
	for file, want := range map[string]bool{".codex": false, "AGENTS.md": true, ".agents/skills/nexus/SKILL.md": true} {
		expect.Equal(t, file+" exists", disk.Exists(filepath.Join(code.Root, file)), want)
	}
}

func TestConnectingInTheVault(t *testing.T) {
	tempHome(t)
	v := testvault.English(t)
	for _, c := range []struct {
		name, host, caller string
		notes              []string
	}{
		{"zones that need a project are pointed out", "claude-code", "", []string{"With no --project"}},
		{"but not with one", "claude-code", "@atlas", []string{"!With no --project", "nexus doctor"}},
		{"the entry for a home is left to the user", "hermes", "", []string{"Pass --home", "mcp_servers"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := v.As(c.caller).Connect(t.Context(), connect.Request{Host: c.host, Program: "nexus"})
			expect.Refusal(t, err, "")
			expect.Text(t, strings.Join(got.Notes, "\n"), c.notes...)
			expect.Equal(t, "what is uncommitted", v.Git("status", "--porcelain"), "")
		})
	}
}

func TestOptionsLastUntilTheyAreGivenAgain(t *testing.T) {
	tempHome(t)
	v := testvault.English(t)
	code := codeFolder(t)
	for _, c := range []struct {
		given           *bool
		hooks, settings string
	}{
		{nil, "!--no-recall", "writable_roots"},
		{new(true), "--no-recall", "!writable_roots"},
		{nil, "--no-recall", "!writable_roots"},
		{new(false), "!--no-recall", "writable_roots"},
	} {
		request := connect.Request{Host: "codex", Dir: code.Root, NoRecall: c.given, KeepSandbox: c.given}
		got := testvault.Must(v.As("").Connect(t.Context(), request))
		expect.Text(t, code.Read(".codex/hooks.json"), c.hooks)
		expect.Text(t, code.Read(".codex/config.toml"), c.settings)
		expect.Text(t, strings.Join(got.Granted, "\n"), strings.Replace(c.settings, "writable_roots", "sandbox", 1))
	}
}

func TestANewHostJoinsTheTeamOnce(t *testing.T) {
	tempHome(t)
	v := testvault.English(t)
	request := connect.Request{Host: "gemini", Dir: codeFolder(t).Root, DryRun: true}
	granted := func() string {
		return strings.Join(testvault.Must(v.As("@atlas").Connect(t.Context(), request)).Granted, "\n")
	}
	expect.Text(t, granted(), "a place in the team", "wiki/projects/atlas/**")
	expect.Equal(t, "the policy after a dry run", v.Read(policyfile.Path("gemini")), "")

	request.DryRun, request.By = false, "codex"
	_, err := v.As("@atlas").Connect(t.Context(), request)
	expect.Refusal(t, err, fault.Denied, "only the owner can add gemini", "!propose")
	expect.Equal(t, "files after a refusal", len(disk.List(request.Dir)), 0)

	request.By = ""
	expect.Text(t, granted(), "a place in the team")
	expect.Text(t, granted(), "!a place in the team")
	v.Page("gemini@atlas", "wiki/projects/atlas/notes.md", "# Notes\n")
}

func TestADryRunShowsNoneOfHermessSecrets(t *testing.T) {
	home := &testvault.Vault{T: t, Root: tempHome(t)}
	home.Save(".hermes/.env", "API_KEY=mine\n")
	request := connect.Request{Host: "hermes", Home: true, DryRun: true}
	got := testvault.Must(testvault.English(t).As("").Connect(t.Context(), request))
	expect.Text(t, got.Diff, `+NEXUS_AGENT="hermes"`, "!API_KEY")
}

func TestHooksThatChangeHaveNeverFired(t *testing.T) {
	tempHome(t)
	v := testvault.English(t)
	silentAfter := func(request connect.Request) []string {
		connect.NoteFired(v.Root, host.Codex, "codex", "Stop", v.Now)
		testvault.Must(v.As("").Connect(t.Context(), request))
		return testvault.Must(connect.NeverFired(v.Root, host.Codex, "codex"))
	}
	silentAfter(connect.Request{Host: "codex", Program: "old"})
	expect.Equal(t, "silent, unchanged", len(silentAfter(connect.Request{Host: "codex", Program: "old"})), 3)
	expect.Equal(t, "silent, changed", len(silentAfter(connect.Request{Host: "codex", Program: "new"})), 4)
}

func TestConnectingAgainKeepsTheAgentAndTheProject(t *testing.T) {
	tempHome(t)
	v := testvault.English(t)
	code := codeFolder(t)
	again := connect.Request{Host: "codex", Dir: code.Root, Program: "nexus"}
	first := again
	first.Agent = "antigravity"
	first.KeepSandbox = new(true)
	want := testvault.Must(v.As("@atlas").Connect(t.Context(), first)).Connection
	testvault.Must(v.As("").Connect(t.Context(), again))
	expect.Equal(t, "connections", connections(v), []host.Connection{want})

	want.Dir = filepath.Join(codeFolder(t).Root, "moved")
	v.Check(os.Rename(code.Root, want.Dir))
	again.Dir = want.Dir
	testvault.Must(v.As("").Connect(t.Context(), again))
	expect.Equal(t, "connections after a move", connections(v), []host.Connection{want})

	code.Root = want.Dir
	testvault.Must(v.As("").Connect(t.Context(), connect.Request{Host: "claude-code", Dir: code.Root}))
	expect.Text(t, code.Read(discover.PointerFile), `"atlas"`)

	v.Check(os.RemoveAll(code.Root))
	testvault.Must(v.As("").Disconnect(t.Context(), connect.Request{Host: "codex", Dir: code.Root}))
	expect.Equal(t, "connections once the folder is gone", len(connections(v)), 1)
}

func TestDisconnectingHermesTakesBackItsRepositoryToo(t *testing.T) {
	home := tempHome(t)
	v := testvault.English(t)
	code := codeFolder(t)
	testvault.Must(v.As("").Connect(t.Context(), connect.Request{Host: "hermes", Home: true, Dir: code.Root}))
	got := testvault.Must(v.As("").Disconnect(t.Context(), connect.Request{Host: "hermes"}))
	expect.Text(t, strings.Join(got.Notes, "\n"), "config.yaml stays connected")
	testvault.Must(v.As("").Disconnect(t.Context(), connect.Request{Host: "hermes", Home: true}))
	expect.Equal(t, "files left", len(disk.List(code.Root))+len(disk.List(filepath.Join(home, ".hermes"))), 0)
}
