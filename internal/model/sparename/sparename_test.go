package sparename_test

import (
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/model/sparename"
)

func TestToWrite(t *testing.T) {
	t.Parallel()
	const usual, spare, page = "mocs/tasks.md", "mocs/nexus-tasks.md", "wiki/concepts/tasks.md"
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"no namesake":                     {map[string]string{"raw/a.md": "[[tasks]]"}, usual},
		"a link that can be lengthened":   {map[string]string{page: "x", "wiki/a.md": "[[tasks]]"}, usual},
		"a source's link":                 {map[string]string{page: "x", "raw/a.md": "[[tasks]]"}, spare},
		"one that would tie":              {map[string]string{"wiki/tasks.md": "x", "raw/a.md": "[[Tasks]]"}, spare},
		"one that gives its folder":       {map[string]string{page: "x", "raw/a.md": "[[concepts/tasks]]"}, usual},
		"one that a shorter path keeps":   {map[string]string{"a/tasks.md": "x", "raw/a.md": "[[tasks]]"}, usual},
		"a note that is there":            {map[string]string{usual: "x", page: "x", "raw/a.md": "[[tasks]]"}, usual},
		"a spare one that nothing forces": {map[string]string{spare: "x"}, spare},
	} {
		v := testvault.English(t)
		for file, text := range c.files {
			v.Save(file, text)
		}
		expect.Equal(t, name, sparename.ToWrite(v.Snapshot(), usual), c.want)
	}
}
