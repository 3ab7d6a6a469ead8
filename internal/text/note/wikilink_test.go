package note_test

import (
	"slices"
	"strings"
	"testing"

	"nexus/internal/text/note"
)

// wikilinks are whole links, each with its parts but for Length.
var wikilinks = map[string]note.Wikilink{
	"[[Tea]]":           {Name: "Tea", Target: "Tea"},
	"[[чай/Пуэр]]":      {Name: "чай/Пуэр", Target: "чай/Пуэр"},
	"[[ Tea ]]":         {Name: " Tea ", Target: " Tea "},
	"[[Tea#Green#Hot]]": {Name: "Tea", Anchor: "Green#Hot", Target: "Tea#Green#Hot"},
	"[[#Green]]":        {Anchor: "Green", Target: "#Green"},
	"[[Tea#^id|a cup]]": {Name: "Tea", Anchor: "^id", Target: "Tea#^id", Label: "a cup", Labelled: true},
	"[[Tea|a|b#c]]":     {Name: "Tea", Target: "Tea", Label: "a|b#c", Labelled: true},
	"[[Tea|]]":          {Name: "Tea", Target: "Tea", Labelled: true},
	`[[Tea\|a cup]]`:    {Name: "Tea", Target: "Tea", Label: "a cup", Labelled: true},
	"[[Tea]x]]":         {Name: "Tea]x", Target: "Tea]x"},
}

// lookAlikes hold no wikilink.
var lookAlikes = []string{
	"",
	"[Tea]",
	"[[Tea",
	"[[Tea]",
	"[[Tea\nTime]]",
	"[[1]](https://example.invalid)",
	"[[" + strings.Repeat("a", 1024) + "]]",
}

func TestAWikilinkIsCutIntoItsParts(t *testing.T) {
	for text, want := range wikilinks {
		want.Length = len(text)
		if got, found := note.CutWikilink([]byte(text + " and [[more]]")); !found || got != want {
			t.Errorf("%q gives %+v, %v, want %+v", text, got, found, want)
		}
	}
}

func TestOnlyAWikilinkAtTheVeryStartIsCut(t *testing.T) {
	for _, text := range append([]string{" [[Tea]]", "![[Tea]]", "[[[Tea]]]", "[[a [[Tea]]"}, lookAlikes...) {
		if got, found := note.CutWikilink([]byte(text)); found {
			t.Errorf("%q gives %+v, want no link", text, got)
		}
	}
}

func TestParseFlattenAndProseAgreeOnWhatIsAWikilink(t *testing.T) {
	for text := range wikilinks {
		cut, _ := note.CutWikilink([]byte(text))
		sentence := "See " + text + " now"
		links := note.Parse([]byte(sentence)).Links
		if len(links) != 1 {
			t.Errorf("Parse(%q) has the links %+v, want one", sentence, links)
			continue
		}
		got := links[0]
		if got.Target != strings.TrimSpace(cut.Name) || got.Anchor != cut.Anchor || got.Labelled != cut.Labelled {
			t.Errorf("Parse(%q) has the link %+v, want the parts of %+v", sentence, got, cut)
		}
		flat := "See " + cut.Words() + " now"
		if got := note.Flatten(sentence); got != flat {
			t.Errorf("Flatten(%q) is %q, want %q", sentence, got, flat)
		}
		want := sentence
		if strings.ContainsAny(cut.Target, "]") || strings.Contains(text, `\`) { // which could open other markup
			want = note.Escape(sentence)
		}
		if got := note.Prose(sentence); got != want {
			t.Errorf("Prose(%q) is %q, want %q", sentence, got, want)
		}
	}
}

func TestParseFlattenAndProseAgreeOnWhatIsNone(t *testing.T) {
	for _, text := range lookAlikes {
		if got := names(text); len(got) > 0 {
			t.Errorf("Parse(%q) links to %q, want nothing", text, got)
		}
		if got := note.Flatten(text); got != text {
			t.Errorf("Flatten(%q) is %q, want it unchanged", text, got)
		}
		if strings.Contains(text, "\n") { // Prose joins lines first
			continue
		}
		want := note.Escape(text)
		if got := note.Prose(text); got != want {
			t.Errorf("Prose(%q) is %q, want %q", text, got, want)
		}
	}
}

func TestOfNestedBracketsTheInnermostAreTheLink(t *testing.T) {
	for _, c := range []struct{ text, flat, prose string }{
		{"[[[Tea]]]", "[Tea]", `\[[[Tea]]\]`},
		{"[[a [[Tea]]", "[[a Tea", `\[\[a [[Tea]]`},
	} {
		if got := names(c.text); !slices.Equal(got, []string{"Tea"}) {
			t.Errorf("Parse(%q) links to %q, want Tea", c.text, got)
		}
		if got := note.Flatten(c.text); got != c.flat {
			t.Errorf("Flatten(%q) is %q, want %q", c.text, got, c.flat)
		}
		if got := note.Prose(c.text); got != c.prose {
			t.Errorf("Prose(%q) is %q, want %q", c.text, got, c.prose)
		}
	}
}
