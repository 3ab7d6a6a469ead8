package connect_test

import (
	"cmp"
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
	expect.Equal(t, "files that the dry runs left at home", len(disk.List(home)), 0)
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
