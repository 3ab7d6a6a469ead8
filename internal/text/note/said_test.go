package note_test

import (
	"strings"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/text/note"
)

func TestSaidKeepsWhatReadsWell(t *testing.T) {
	for said, want := range map[string]string{
		"Two\n\nparagraphs":                  "> Two\n>\n> paragraphs\n",
		"- **bold** and `a[0]`\n  1. under":  "> - **bold** and `a[0]`\n>   1. under\n",
		"```go\n# a[0]\n```":                 "> ```go\n> # a[0]\n> ```\n",
		"A\n  ```dataviewjs\n  run()\n  ```": "> A\n> ```\n> run()\n> ```\n",
		"```\nnever closed":                  "> \\`\\`\\`\n> never closed\n",
		"## Heading [[link]] #tag":           "> \\## Heading \\[\\[link\\]\\] \\#tag\n",
		"Title\n=":                           "> Title\n> \\=\n",
		"`$= run()`":                         "> \\`\\$= run()\\`\n",
	} {
		expect.Equal(t, said, note.Said(said), want)
	}
}

func FuzzSaidStaysText(f *testing.F) {
	for _, seed := range []string{
		"# a\n[[b]] ![c](d) #e ^f\n<!-- g\n%% h\n$$", "a\n---\nb\n- c\n  -", "<<<<<<< a\n=======\n>>>>>>> b",
		"| a | b |\n|-|-|\n| `x|[[y]]` |", "- a\n  ```\n  [[b]]\n  ```\n```\n````\n[[c]]\n```", "[a]: b\n^[c.md]",
		strings.Repeat("- > ", 200), "```\n" + strings.Repeat(">", 200) + "\n```", "**#tag** `a` ^id",
		"0" + strings.Repeat(">", 200), "]^0", "a\u00a0#tag", "~~~\n[[a]]",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, said string) {
		written := "## Before\n\n" + note.Said(said) + "\n## After\n\n[[kept]]\n"
		n := note.Parse([]byte(written))
		forged := len(n.Tags) + len(n.Blocks) + n.ConflictLine + n.Unreadable.Line
		if len(n.Headings) != 2 || len(n.Links) != 1 || n.Links[0].Quiet || forged > 0 {
			t.Errorf("%q became %q, which reads as %+v", said, written, n)
		}
	})
}
