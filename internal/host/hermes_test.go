package host_test

import (
	"path/filepath"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/host"
)

func TestHermesProfiles(t *testing.T) {
	root := t.TempDir()
	t.Setenv("HOME", "") // as under a service manager; HERMES_HOME is then enough
	save(t, filepath.Join(root, "profiles", "scout", "config.yaml"), "")
	for _, row := range []struct {
		name, asked, home, active string
		want                      string
		isMissing                 bool
	}{
		{name: "no profile"},
		{name: "the default one", asked: "Default", active: "scout"},
		{name: "a name in any case", asked: "Scout", want: "scout"},
		{name: "one that Hermes lacks", asked: "mydefault", want: "mydefault", isMissing: true},
		{name: "the one in use", active: "scout\r\n", want: "scout"},
		{name: "a home at a profile", home: "profiles/scout", active: "other", want: "scout"},
		{name: "is not nested", asked: "scout", home: "profiles/other", want: "scout"},
	} {
		t.Run(row.name, func(t *testing.T) {
			t.Setenv("HERMES_HOME", filepath.Join(root, row.home))
			save(t, filepath.Join(root, "active_profile"), row.active)
			config := filepath.Join(root, "profiles", row.want, "config.yaml")
			if row.want == "" {
				config = filepath.Join(root, "config.yaml")
			}
			got := testvault.Must(host.Hermes.Home.Profile(row.asked))
			expect.Equal(t, "name", got.Name, row.want)
			expect.Equal(t, "config", got.Config, config)
			expect.Equal(t, "is missing", got.Missing != nil, row.isMissing)
		})
	}
	t.Setenv("HERMES_HOME", root)
	for _, path := range []string{"..", "a/b", `a\b`} {
		_, err := host.Hermes.Home.Profile(path)
		expect.Refusal(t, err, fault.Usage, "is not a profile's name")
	}
}

func TestHermesEventsAreReadFromTheirExtraAndItsEnvironment(t *testing.T) {
	terminal := t.TempDir()
	t.Setenv("TERMINAL_CWD", terminal)
	t.Setenv("HERMES_HOME", filepath.Join(t.TempDir(), "profiles", "scout"))
	e := testvault.Must(host.Hermes.Hooks.Read([]byte(`{"cwd": "/elsewhere", "session_id": "1", "extra": {
		"status": "blocked", "platform": "subagent", "attempt": 1, "result": "{\"files_modified\": [\"a.md\"]}",
		"user_message": [{"type": "text", "text": "Look"}],
		"conversation_history": [
			{"role": "user", "content": "Hi", "api_content": "Hi, with context"}, {"role": "tool", "content": "Read"}
		]}}`)))
	expect.Equal(t, "history", *e.History, host.History{Prompts: "Hi, with context\n", All: "Hi, with context\nRead\n"})
	e.History = nil
	expect.Equal(t, "event", *e, host.Event{
		Session: "1", Helper: "1", Cwd: terminal, Profile: "scout", Prompt: "Look",
		Stopping: true, HasFailed: true, Written: []string{filepath.Join(terminal, "a.md")},
	})
}

func TestWhichCommandsLeaveHermessFolder(t *testing.T) {
	t.Parallel()
	for input, want := range map[string]bool{
		`{"command": "cd wiki"}`:              true,
		`{"command": "ls && (pushd ..; ls)"}`: true,
		`{"command": "ls", "workdir": "/a"}`:  true,
		`{"command": "cat abcd cd.md"}`:       false,
	} {
		event := &host.Event{Tool: "terminal", Input: []byte(input)}
		expect.Equal(t, input, host.Hermes.Hooks.LeavesFolder(event), want)
	}
}

func TestHermesIsTaughtInItsOwnGuideIfItHasOne(t *testing.T) {
	t.Parallel()
	s := inRepository(t, host.Hermes)
	save(t, filepath.Join(s.Dir, "HERMES.md"), "")
	want := []string{sharedSkill, pointer, "AGENTS.md", "HERMES.md", hermesSecrets, hermesConfig, hermesSkill}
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
