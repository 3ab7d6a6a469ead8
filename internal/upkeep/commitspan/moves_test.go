package commitspan_test

import (
	"slices"
	"strings"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/commitspan"
)

type files map[string]string

func (f files) read(file string) []byte { return []byte(f[file]) }

func TestWhatCountsAsAMove(t *testing.T) {
	t.Parallel()
	fromTemplate := func(title string) string {
		return "---\ntags: []\n---\n# " + title + "\n\n## Goal\n\n- \n\n## Status\n"
	}
	const onlyFields = "---\ntags: []\n---\n"
	for _, c := range []struct {
		name          string
		gone, created files
		want          string
	}{
		{"the same bytes", files{"a.md": "text"}, files{"b.md": "text"}, "a.md>b.md"},
		{"renamed and edited", files{"a.md": "1\n2\n3\n"}, files{"b.md": "1\n2\n4\n"}, "a.md>b.md"},
		{"half of the lines", files{"a.md": "1\n2\n"}, files{"b.md": "1\n3\n"}, "a.md>b.md"},
		{"less than half", files{"a.md": "1\n2\n3\n"}, files{"b.md": "1\n4\n5\n"}, ""},
		{"the closer of two", files{"a.md": "1\n2\n", "b.md": "1\n2\n3\n"}, files{"c.md": "1\n2\n3\n4\n"}, "b.md>c.md"},
		{
			"twins go by name",
			files{"a/x.png": "p", "a/y.png": "p"}, files{"b/y.png": "p", "b/x.png": "p"},
			"a/x.png>b/x.png a/y.png>b/y.png",
		},
		{"twins with other names", files{"x.png": "p", "y.png": "p"}, files{"z.png": "p"}, ""},
		{"two copies with other names", files{"x.png": "p"}, files{"y.png": "p", "z.png": "p"}, ""},
		{"empty files", files{"Untitled.md": ""}, files{"wiki/.gitkeep": "", "b.md": ""}, ""},
		{"blank files", files{"a.md": "\n", "a.canvas": "{}"}, files{"b.md": "\n", "b.canvas": "{}"}, ""},
		{"only a template's fields", files{"a.md": onlyFields}, files{"b.md": onlyFields}, ""},
		{"another type", files{"a.md": "text"}, files{"a.json": "text"}, ""},
		{"one template", files{"a.md": fromTemplate("A")}, files{"b.md": fromTemplate("B")}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			var changes []logfile.Change
			for file, text := range c.gone {
				changes = append(changes, logfile.Change{Path: file, Old: note.Rev([]byte(text))})
			}
			for file, text := range c.created {
				changes = append(changes, logfile.Change{Path: file, New: note.Rev([]byte(text))})
			}
			paired := commitspan.PairMoves(changes, c.gone.read, c.created.read)
			var moves []string
			for _, line := range paired {
				if line.From != "" {
					moves = append(moves, line.From+">"+line.Path)
				}
			}
			slices.Sort(moves)
			expect.Equal(t, "moves", strings.Join(moves, " "), c.want)
			expect.Equal(t, "lines, with one for each move", len(paired), len(c.gone)+len(c.created)-len(moves))
		})
	}
}
