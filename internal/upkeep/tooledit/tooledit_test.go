package tooledit_test

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/host"
	"nexus/internal/storage/action"
	"nexus/internal/upkeep/tooledit"
)

func writing(text string) func([]byte) ([]byte, bool) {
	return func([]byte) ([]byte, bool) { return []byte(text), true }
}
func removing([]byte) ([]byte, bool)   { return nil, true }
func unforeseen([]byte) ([]byte, bool) { return nil, false }

func before(v *testvault.Vault, agent, file string, result func([]byte) ([]byte, bool)) error {
	edits := []host.Edit{{Path: filepath.Join(v.Root, file), Result: result}}
	_, err := v.As(agent).BeforeTool(context.Background(), tooledit.BeforeRequest{Edits: edits})
	return err
}

func after(v *testvault.Vault, agent, file string) error { return report(v, agent, file, false) }

func report(v *testvault.Vault, agent, file string, hasFailed bool) error {
	edits := []host.Edit{{Path: filepath.Join(v.Root, file)}}
	request := tooledit.AfterRequest{Edits: edits, Action: action.Write, HasFailed: hasFailed}
	_, err := v.As(agent).AfterTool(context.Background(), request)
	return err
}

// writers returns the agent of each entry that names a file.
func writers(v *testvault.Vault, file string) (agents []string) {
	for _, e := range testvault.Must(v.Snapshot().Log()) {
		if slices.Contains(e.Paths(), file) {
			agents = append(agents, e.Agent)
		}
	}
	return agents
}

func TestAToolIsRefusedWhatNexusWouldRefuse(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	const idea = "wiki/incubations/idea.md"
	v.Save("ops/tea.md", "tea\n")
	v.Save("ops/list.md", "[[tea]]\n")
	v.Save(idea, "# Idea\n")
	v.Sync()
	madeUpKey := "AKIA" + strings.Repeat("Q", 16)
	for _, c := range []struct {
		name, agent, file string
		result            func([]byte) ([]byte, bool)
		code              fault.Code
		want              string
	}{
		{"a write in its zones", "hermes", "ops/new.md", writing("new\n"), "", ""},
		{"a write outside them", "codex", "ops/new.md", writing("new\n"), fault.Denied, "codex may not"},
		{"the log", "hermes", "log.md", writing("new\n"), fault.Denied, "log.md"},
		{"a credential", "hermes", "ops/new.md", writing(madeUpKey), fault.Invalid, "ops/new.md"},
		{"a file that git ignores", "hermes", "ops/Thumbs.db", unforeseen, fault.Invalid, "ignore"},
		{"a removal", "hermes", "ops/list.md", removing, "", ""},
		{"that of a linked page", "hermes", "ops/tea.md", removing, fault.Conflict, "still linked from ops/list.md"},
		{"an unforeseen new file, by who may add", "antigravity", "wiki/incubations/new.md", unforeseen, "", ""},
		{"an unforeseen edit, by who may only add", "antigravity", idea, unforeseen, fault.Denied, idea},
	} {
		t.Run(c.name, func(t *testing.T) { expect.Refusal(t, before(v, c.agent, c.file, c.result), c.code, c.want) })
	}
}

func TestWhoseEditItIs(t *testing.T) {
	t.Parallel()
	const file = "ops/tea.md"
	start := func(v *testvault.Vault, text string) {
		v.Check(before(v, "hermes", file, writing(text)))
		v.Save(file, text)
	}
	for _, c := range []struct {
		name   string
		happen func(v *testvault.Vault)
		want   []string
	}{
		{
			"the agent's, even if a sync comes between",
			func(v *testvault.Vault) {
				start(v, "tea\n")
				v.Sync()
				v.Check(after(v, "hermes", file))
			},
			[]string{"hermes"},
		},
		{
			"an earlier outside edit is logged apart",
			func(v *testvault.Vault) {
				v.Save(file, "by hand\n")
				start(v, "tea\n")
				v.Check(after(v, "hermes", file))
			},
			[]string{"external", "hermes"},
		},
		{
			"two calls side by side are one agent's",
			func(v *testvault.Vault) {
				start(v, "tea\n")
				start(v, "chai\n")
				v.Check(after(v, "hermes", file))
			},
			[]string{"hermes"},
		},
		{
			"what a person typed while the tool failed is theirs",
			func(v *testvault.Vault) {
				v.Check(before(v, "hermes", file, writing("tea\n")))
				v.Save(file, "by hand\n")
				v.Check(report(v, "hermes", file, true))
				v.Sync()
			},
			[]string{"external"},
		},
		{
			"sync takes over when the tool never reports",
			func(v *testvault.Vault) {
				start(v, "tea\n")
				v.Now = v.Now.Add(tooledit.IntentLasts)
				v.Sync()
			},
			[]string{"external"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			v := testvault.English(t)
			c.happen(v)
			expect.Equal(t, "who wrote it", writers(v, file), c.want)
		})
	}

	t.Run("what is refused afterwards is left for sync at once", func(t *testing.T) {
		t.Parallel()
		v := testvault.English(t)
		start(v, "tea\n")
		expect.Refusal(t, after(v, "codex", file), fault.Denied, "codex may not")
		v.Sync()
		expect.Equal(t, "who wrote it", writers(v, file), []string{"external"})
	})
}

func TestAPageWrittenAnewKeepsTheFieldsThatNexusFilledIn(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	const file = "wiki/concepts/tea.md"
	for _, body := range []string{"Green.\n", "Black.\n"} {
		text := "---\nsummary: Tea\n---\n# Tea\n" + body
		edits := []host.Edit{{Path: filepath.Join(v.Root, file), Result: writing(text), IsWhole: true}}
		testvault.Must(v.As("hermes").BeforeTool(t.Context(), tooledit.BeforeRequest{Edits: edits}))
		v.Save(file, text)
		testvault.Must(v.As("hermes").AfterTool(t.Context(), tooledit.AfterRequest{Edits: edits, Action: action.Write}))
		expect.Text(t, v.Read(file), "created: 2026-03-02", "type: concept", body)
		v.Now = v.Now.AddDate(0, 0, 1)
	}
}
