package note_test

import (
	"testing"

	"nexus/internal/fault"
	"nexus/internal/text/note"
)

// outcome returns a text, or else the code of the refusal.
func outcome(text []byte, err error) string {
	if err != nil {
		return string(fault.From(err).Code)
	}
	return string(text)
}

func front(yaml string) []byte { return []byte("---\n" + yaml + "\n---\n") }

func TestAValueIsQuotedOnlyWhereItWouldBeMisread(t *testing.T) {
	for _, c := range []struct {
		value note.Value
		want  string
	}{
		{note.Text("a, b"), "a, b"},
		{note.Text("a: b"), `"a: b"`},
		{note.Text("12"), `"12"`},
		{note.Literal("12"), "12"},
		{note.Literal("no"), `"no"`},
		{note.Literal("null"), `"null"`},
		{note.Items("a, b", "", "c"), `["a, b", c]`},
	} {
		if got := c.value.String(); got != c.want {
			t.Errorf("%#v is written %s, want %s", c.value, got, c.want)
		}
	}
}

func TestAnItemIsAddedInTheListsOwnStyle(t *testing.T) {
	for yaml, want := range map[string]string{
		"k: [a,b] # why": "k: [a,b, new] # why",
		"k:\n   - a":     "k:\n   - a\n   - new",
		"k: a":           "k: [a, new]",
		"other: a":       "other: a\nk: [new]",
	} {
		if got := outcome(note.AddItem(front(yaml), "k", "new")); got != string(front(want)) {
			t.Errorf("%q becomes %q, want %q", yaml, got, front(want))
		}
	}
}

func TestAnItemIsChangedOrRemovedWhereItStands(t *testing.T) {
	for _, c := range []struct{ yaml, with, want string }{
		{"k: ['old',  b]", "it's", "k: ['it''s',  b]"},
		{"k: [old, b]", "x, y", `k: ["x, y", b]`},
		{"k: [old, b]", "", "k: [b]"},
		{"k: [a, old]", "", "k: [a]"},
		{"k: [old]", "", "k: []"},
		{"k:\n- old\n- b # why", "", "k:\n- b # why"},
	} {
		got := outcome(note.MapItems(front(c.yaml), "k", func(item string) string {
			if item == "old" {
				return c.with
			}
			return item
		}))
		if got != string(front(c.want)) {
			t.Errorf("%q with %q for old becomes %q, want %q", c.yaml, c.with, got, front(c.want))
		}
	}
}

func TestWhatAnAnchorReads(t *testing.T) {
	const page = "# A\n## Notes\none\n# B\n## Notes\ntwo ^id\n\nWhy?\n====\nthree\n"
	for anchor, want := range map[string]string{
		"A":       "# A\n## Notes\none\n",
		"Notes":   "## Notes\none\n",
		"B#Notes": "## Notes\ntwo ^id\n\n",
		"why":     "Why?\n====\nthree\n",
		"C":       "not_found",
		"^other":  "not_found",
	} {
		text, _, err := note.Section([]byte(page), anchor)
		if got := outcome(text, err); got != want {
			t.Errorf("%q reads %q, want %q", anchor, got, want)
		}
	}
}

func TestWhereTextIsAddedToASection(t *testing.T) {
	const generated = note.RegionBegin + "\nours\n" + note.RegionEnd + "\n"
	for page, want := range map[string]string{
		"# A\none\n\n# B\n":      "# A\none\nnew\n\n# B\n",
		"# A\n## Part\none":      "# A\n## Part\none\nnew\n",
		"A\r\n===\r\n# B\r\n":    "A\r\n===\r\nnew\r\n# B\r\n",
		"# A\none\n" + generated: "# A\none\nnew\n" + generated,
		"# A\n# A\n":             "invalid",
		"# B\n":                  "not_found",
	} {
		if got := outcome(note.AppendTo([]byte(page), "A", "new", note.WithContent)); got != want {
			t.Errorf("%q becomes %q, want %q", page, got, want)
		}
	}
}
