package commitspan

import (
	"slices"
	"strings"
	"testing"

	"nexus/internal/storage/logfile"
	"nexus/internal/text/note"
)

func TestWhatCountsAsAMove(t *testing.T) {
	type files = map[string]string
	const template = "---\ntags: []\n---\n# %\n\n## Goal\n\n- \n\n## Status\n"
	for _, c := range []struct {
		name          string
		before, after files
		want          string
	}{
		{"the same bytes", files{"a.md": "text"}, files{"b.md": "text"}, "a.md>b.md"},
		{"renamed and edited", files{"a.md": "1\n2\n3\n"}, files{"b.md": "1\n2\n4\n"}, "a.md>b.md"},
		{"twins go by name", files{"a/x.png": "p", "a/y.png": "p"}, files{"b/y.png": "p", "b/x.png": "p"}, "a/x.png>b/x.png a/y.png>b/y.png"},
		{"twins with other names", files{"x.png": "p", "y.png": "p"}, files{"z.png": "p"}, ""},
		{"empty files", files{"Untitled.md": ""}, files{"wiki/.gitkeep": "", "b.md": ""}, ""},
		{"blank files", files{"a.md": "\n", "a.canvas": "{}"}, files{"b.md": "\n", "b.canvas": "{}"}, ""},
		{"only a template's fields", files{"a.md": "---\ntags: []\n---\n"}, files{"b.md": "---\ntags: []\n---\n"}, ""},
		{"another type", files{"a.md": "text"}, files{"a.json": "text"}, ""},
		{"one template", files{"a.md": strings.Replace(template, "%", "A", 1)}, files{"b.md": strings.Replace(template, "%", "B", 1)}, ""},
	} {
		var changes []logfile.Change
		for file, text := range c.before {
			changes = append(changes, logfile.Change{Path: file, Old: note.Rev([]byte(text))})
		}
		for file, text := range c.after {
			changes = append(changes, logfile.Change{Path: file, New: note.Rev([]byte(text))})
		}
		var moves []string
		for _, change := range PairMoves(changes, func(file string) []byte { return []byte(c.before[file]) }, func(file string) []byte { return []byte(c.after[file]) }) {
			if change.From != "" {
				moves = append(moves, change.From+">"+change.Path)
			}
		}
		slices.Sort(moves)
		if got := strings.Join(moves, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
