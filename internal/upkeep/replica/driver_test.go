package replica_test

import (
	"path/filepath"
	"strings"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/upkeep/replica"
)

func TestMergeDriver(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	fields := func(lines ...string) string { return "---\n" + strings.Join(lines, "\n") + "\n---\n" }
	for _, c := range []struct {
		name, file         string
		base, ours, theirs string
		// want is the clean result, or empty for a clash.
		want string
	}{
		{"both append to a note", "wiki/a.md", "a\n", "a\nx\n", "a\ny\n", "a\nx\ny\n"},
		{"both change one line", "wiki/a.md", "a\n", "x\n", "y\n", ""},
		{"two pages made apart under one name", "wiki/a.md", "", "x\n", "y\n", ""},
		{
			"the later write's stamps win", "wiki/a.md",
			fields("updated: 2026-01-01", "agent: owner"),
			fields("updated: 2026-01-02", "agent: hermes") + "x\n",
			fields("updated: 2026-01-03", "agent: codex"),
			fields("updated: 2026-01-03", "agent: codex") + "x\n",
		},
		{
			"a list gains and loses what either side did", "wiki/a.md",
			fields("title: A", "tags: [a, b]"),
			fields("title: A", "tags: [a, b, c]"),
			fields("title: A", "tags: [b, d]"),
			fields("title: A", "tags: [b, c, d]"),
		},
		{
			"one key added twice makes no sound note", "wiki/a.md",
			fields("a: 1", "b: 2"), fields("k: 1", "a: 1", "b: 2"), fields("a: 1", "b: 2", "k: 2"), "",
		},
		{
			"a lesson that one side retired is retired", "ops/lessons/a.md",
			"", fields("status: active") + "x\n", fields("status: retired") + "x\n", fields("status: retired") + "x\n",
		},
		{
			"hand-offs keep both sides", "wiki/projects/atlas-handoffs.md",
			"", "# H\n\n## One\nx\n", "# H\n\n## Two\ny\n", "# H\n\n## One\nx\n\n## Two\ny\n",
		},
		{"a day's note keeps both lines", "plans/2026-03-02.md", "a\n", "x\n", "y\n", "x\ny\n"},
		{"one that both made has its title once", "plans/2026-03-02.md", "", "# D\nx\n", "# D\ny\n", "# D\nx\ny\n"},
		{
			"and our fields where both sides' would not parse", "plans/2026-03-02.md",
			fields("mood: a"), fields("mood: b"), fields("mood: c") + "y\n", fields("mood: b") + "y\n",
		},
		{"git's rules keep both lines", ".gitignore", "a\n", "x\n", "y\n", "x\ny\n"},
		{"in a canvas lines that touch clash", "a.canvas", "a\nb\n", "A\nb\n", "a\nB\n", ""},
		{"and lines apart do not", "a.canvas", "a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n"},
		{"a source is never merged", "raw/a.md", "a\n", "a\nx\n", "y\na\n", ""},
		{"nor is a binary file", "a.png", "a\x00\n", "a\x00\nx\n", "y\na\x00\n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			folder := &testvault.Vault{T: t, Root: t.TempDir()}
			save := func(name, text string) string {
				folder.Save(name, text)
				return filepath.Join(folder.Root, name)
			}
			merged, err := v.As("").MergeFile(t.Context(), replica.DriverRequest{
				Base:   save("base", c.base),
				Ours:   save("ours", c.ours),
				Theirs: save("theirs", c.theirs),
				Path:   c.file,
			})
			expect.Refusal(t, err, "")
			expect.Equal(t, "clean", merged.Clean, c.want != "")
			if merged.Clean {
				expect.Equal(t, "the file that git reads", folder.Read("ours"), c.want)
			}
		})
	}
}
