package host_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/host"
)

func TestHermesProfiles(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HERMES_HOME", home)
	t.Setenv("HOME", "") // as under a service manager; HERMES_HOME is then enough
	for _, row := range []struct{ name, profile, agent, config string }{
		{"no profile", "", "", "config.yaml"},
		{"the default one", "Default", "", "config.yaml"},
		{"another is the agent of its name", "Scout", "scout", "profiles/Scout/config.yaml"},
		{"even if that ends in default", "mydefault", "mydefault", "profiles/mydefault/config.yaml"},
		{"or starts with it", "defaults", "defaults", "profiles/defaults/config.yaml"},
	} {
		t.Run(row.name, func(t *testing.T) {
			expect.Equal(t, "agent", host.Hermes.Home.Agent(row.profile), row.agent)
			config, err := host.Hermes.Home.Config(row.profile)
			expect.Refusal(t, err, "")
			expect.Equal(t, "config", config, filepath.Join(home, row.config))
		})
	}
	for _, path := range []string{"..", "a/b", `a\b`} {
		_, err := host.Hermes.Home.Config(path)
		expect.Refusal(t, err, fault.Usage, "is not a profile's name")
	}
}

func TestHermesIsTaughtInItsOwnGuideIfItHasOne(t *testing.T) {
	t.Parallel()
	s := inRepository(t, host.Hermes)
	expect.Refusal(t, os.WriteFile(filepath.Join(s.Dir, ".hermes.md"), nil, 0o666), "")
	want := []string{sharedSkill, ".hermes.md", pointer, "AGENTS.md", hermesConfig}
	expect.Equal(t, "files", filesOf(host.Hermes, s), want)
}

func TestHermesKeepsEveryComment(t *testing.T) {
	t.Parallel()
	editor := editorOf(host.Hermes, inRepository(t, host.Hermes), hermesConfig)
	for name, own := range map[string]string{
		"above an empty section":   "model: m\n# mine\nmcp_servers:\n",
		"beside one":               "model: m\nhooks: {} # mine\n",
		"beside one with no value": "hooks: # mine\nmodel: m\n",
		"within one":               "mcp_servers:\n  # mine\nmodel: m\n",
		"at the end":               "model: m\n# mine\n",
		"among other comments":     "# one\n\n  # mine\n",
		"in an earlier entry":      "mcp_servers:\n  nexus:\n    command: old # mine\n    args: [mcp]\n",
	} {
		t.Run(name, func(t *testing.T) {
			added := testvault.Must(editor.Add([]byte(own)))
			expect.Equal(t, "comments in "+string(added), strings.Count(string(added), "# mine"), 1)
			left := string(testvault.Must(editor.Remove(added)))
			expect.Equal(t, "comments in "+left, strings.Count(left, "# mine"), 1)
			expect.Text(t, left, "!nexus")
		})
	}
}
