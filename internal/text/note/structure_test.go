package note_test

import (
	"fmt"
	"strings"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/text/note"
)

// inBothEndings runs a case as it is, and with CRLF throughout.
func inBothEndings(t *testing.T, page, want string, edit func([]byte) ([]byte, error)) {
	t.Helper()
	for _, ending := range []string{"\n", "\r\n"} {
		styled := strings.NewReplacer("\n", ending).Replace
		expect.Equal(t, fmt.Sprintf("%q", page), outcome(edit([]byte(styled(page)))), styled(want))
	}
}

func TestAppendedTextKeepsWhatEndsALineASectionAndANote(t *testing.T) {
	const settings = "%% kanban:settings\n```\n{}\n```\n%%\n"
	for _, c := range []struct{ page, section, text, want string }{
		{"## A\nwire\n", "A", "## A\nsponge", "## A\nwire\nsponge\n"},
		{"## A ^id\nwire\n", "A", "\n# a\n\nsponge", "## A ^id\nwire\nsponge\n"},
		{"## A\nwire\n", "A", "### A\nsponge", "## A\nwire\n### A\nsponge\n"},
		{"## A\nwire ^id\n", "A", "new", "## A\nwire ^id\n\nnew\n"},
		{"## A\n- wire ^id\n", "A", "- new", "## A\n- wire ^id\n- new\n"},
		{"## A\n- wire\n\n^id\n", "A", "- new", "## A\n- wire\n- new\n\n^id\n"},
		{"## A\n|a|\n|-|\n^id\n## B\n", "A", "|b|", "## A\n|a|\n|-|\n|b|\n^id\n## B\n"},
		{"## A\n- wire\n\n^id\n", "A", "new", "## A\n- wire\n\n^id\n\nnew\n"},
		{"|a|\n|-|\n", "", "new", "|a|\n|-|\n\nnew\n"},
		{"> [!note]\n> wire\n", "", "new", "> [!note]\n> wire\n\nnew\n"},
		{"- wire\n  more\n", "", "new", "- wire\n  more\n\nnew\n"},
		{"wire\n", "", "---\nnew", "wire\n\n---\nnew\n"},
		{"</div>\n", "", "## New", "</div>\n\n## New\n"},
		{"## A\nwire\n\n---\n\n## B\n", "A", "new", "## A\nwire\nnew\n\n---\n\n## B\n"},
		{"a[^1]\n\n[^1]: one\n    more\n[x]: b.md\n", "", "new", "a[^1]\nnew\n\n[^1]: one\n    more\n[x]: b.md\n"},
		{"a[^1]\n\n[^1]: one\n", "", "[^2]: two", "a[^1]\n\n[^1]: one\n[^2]: two\n"},
		{"## A\n[^1]: one\n", "A", "new", "## A\nnew\n\n[^1]: one\n"},
		{"## A\n- wire\n\n" + settings, "A", "- new", "## A\n- wire\n- new\n\n" + settings},
		{"wire\n\n#one #two\n", "", "new", "wire\nnew\n\n#one #two\n"},
		{"#inbox\n", "", "new", "#inbox\nnew\n"},
		{"```\n[^1]: code\n```\n", "", "new", "```\n[^1]: code\n```\nnew\n"},
		{"---\na: b\n---\n", "", "new", "---\na: b\n---\nnew\n"},
		{"wire\n\n\n", "", "new", "wire\n\n\nnew\n"},
	} {
		inBothEndings(t, c.page, c.want, func(page []byte) ([]byte, error) {
			return note.AppendTo(page, c.section, c.text, note.WithContent)
		})
	}
	inBothEndings(t, "a[^1]\n\n[^1]: one\n", "a[^1]\n\n[^1]: one\n\nnew\n", func(page []byte) ([]byte, error) {
		return note.AppendTo(page, "", "new", note.AtVeryEnd)
	})
}

func TestAReplacedSectionKeepsWhatIsNotItsOwn(t *testing.T) {
	const above = "a[^1] [b][x]\n## B\n"
	for _, c := range []struct{ old, text, want string }{
		{"old\n\n[^1]: one\n[x]: b.md\n", "new", "new\n\n[^1]: one\n[x]: b.md\n"},
		{"[^1]: one\n\nold\n## C\n", "new", "new\n\n[^1]: one\n## C\n"},
		{"old[^2]\n\n[^2]: its own\n\n[^3]: spare\n", "new", "new\n\n[^3]: spare\n"},
		{"old[^2]\n\n[^2]: by [ref]\n\n[ref]: c.md\n", "new[^2]", "new[^2]\n\n[^2]: by [ref]\n\n[ref]: c.md\n"},
		{"old\n\n[^1]: one\n", "new\n\n[^1]: other", "new\n\n[^1]: other\n"},
		{"old\n\n[^1]: one\n", "", "\n[^1]: one\n"},
		{"old\n\n---\n\n## C\n", "new", "new\n\n---\n\n## C\n"},
		{"old\n\n---\n\n## C\n", "## B\nnew\n\n---\n", "new\n\n---\n\n## C\n"},
		{"old\n\n#tag\n\n%% settings\n%%\n", "new", "new\n\n#tag\n\n%% settings\n%%\n"},
	} {
		inBothEndings(t, above+c.old, above+c.want, func(page []byte) ([]byte, error) {
			return note.ReplaceSection(page, "B", c.text)
		})
	}
}

func TestTextThatOnlyLooksLikeANumberIsQuoted(t *testing.T) {
	for text := range strings.FieldsSeq("01234 089 +4912345 1.10 1e3 0x1F 1_000 .5 1:30.5 2026-3-2 " +
		"12345678901234567890") {
		expect.Equal(t, text, note.Literal(text).String(), `"`+text+`"`)
	}
	for text := range strings.FieldsSeq("0 -12 3.25 true 2026-03-02 2026-03-02T09:00:00Z v1.10") {
		expect.Equal(t, text, note.Literal(text).String(), text)
	}
	expect.Equal(t, "an amount", note.Number("9.50").String(), "9.50")
}

func TestWhichHeadingIsATitle(t *testing.T) {
	for page, want := range map[string]string{
		"[![badge](b.svg)](x)\n#tag\n\n# Kilns\ntext\n# References\n": "Kilns",
		"# Kilns\n\n# Wood\na\n# Gas\nb\n":                            "Kilns",
		"# On firing\na\n# Method\nb\n":                               "On firing",
		"# Morning\na\n# Evening\nb\n":                                "",
		"# 1. Introduction\na\n## Method\n":                           "",
		strings.Repeat("a line\n", 2298) + "# stray\n":                "",
	} {
		expect.Equal(t, note.Clip(page, 40), note.Parse([]byte(page)).TitleOf("a/Firing clay.md"), want)
	}
}

func TestLinksInEveryPlaceAreFoundAndMended(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.md", "[t][1] ![p]\n\n[1]: Old.md#H 'x'\n[p]:\n  <Old.md>\n[url]: https://Old.md\n[note]: Old is gone\n",
			"[t][1] ![p]\n\n[1]: Ann's%20new.md#New%20H 'x'\n[p]:\n  <Ann's " +
				"new.md>\n[url]: https://Old.md\n[note]: Old is gone\n"},
		{"a.md", "[^1]: [[Old.md]]\n\n[[Old.md]]\n\n[^2]: [[Old.md]]\n",
			"[^1]: [[Ann's new.md]]\n\n[[Ann's new.md]]\n\n[^2]: [[Ann's new.md]]\n"},
		{"a.md", "---\nm:\n  - a: '[[Old.md#H]]' # [[Old.md]]\n    b: |\n      see [[Old.md]]\n" +
			"    c: \"[[\\x4Fld.md]]\"\n---\n",
			"---\nm:\n  - a: '[[Ann''s new.md#New H]]' # [[Old.md]]\n    b: |\n      see [[Ann's " +
				"new.md]]\n    c: \"[[Ann's new.md]]\"\n---\n"},
		{"a.base", "\uFEFFfilters:\n  - c.contains(link(\"Old.md\", \"Old.md\"))\n" +
			"  - '!file.hasLink(''Old.md'')'\n  - a == \"Old.md\"\n",
			"\uFEFFfilters:\n  - c.contains(link(\"Ann's new.md\", \"Old.md\"))\n" +
				"  - '!file.hasLink(''Ann\\''s new.md'')'\n  - a == \"Old.md\"\n"},
		{"a.md", "```base\nfilters: a == \"[[Old.md]]\"\n```\n", "```base\nfilters: a == \"[[Ann's new.md]]\"\n```\n"},
		{"a.canvas", `{"nodes":[{"subpath":"#H","file":"Old.md"},{"background": "Old.md"},{"text":"[[Old.md]]"}]}`,
			`{"nodes":[{"subpath":"#New H","file":"Ann's new.md"},{"background": "Ann's ` +
				`new.md"},{"text":"[[Ann's new.md]]"}]}`},
	} {
		got := outcome(note.Relink(c.file, []byte(c.text), func(l note.Link) note.Retarget {
			expect.Equal(t, "a link's name", l.Name(), "Old.md")
			return note.Retarget{Name: "Ann's new.md", Anchor: strings.Replace(l.Anchor, "H", "New H", 1)}
		}))
		expect.Equal(t, c.text, got, c.want)
		for _, l := range note.ParseFile(c.file, []byte(got)).Links {
			expect.Equal(t, "a mended link's name", l.Name(), "Ann's new.md")
		}
	}
}

func TestABlockIDStaysOnItsLineWhenOthersAreAdded(t *testing.T) {
	for _, c := range []struct{ text, old, with, want string }{
		{"- Ann ^x\n", "- Ann", "- Ann\n- Bob", "- Ann ^x\n- Bob\n"},
		{"- Ann ^x\r\n", "Ann", "Ann\n\t- twice", "- Ann ^x\r\n\t- twice\r\n"},
		{"One. ^x\n", "One.", "One.\n\nTwo.", "One. ^x\n\nTwo.\n"},
		{"- item ^x\n", "- item", "- item, fixed\n- new item too", "- item, fixed ^x\n- new item too\n"},
		{"- item ^x\n", "- item", "- one\n- two", "- one\n- two ^x\n"},
		{"- item ^x\n", "- item", "", " ^x\n"},
		{"One, ^x\n", "One,", "One,\nand more.", "One,\nand more. ^x\n"},
		{"- Ann ^x\n", "- Ann", "- Bob\n- Ann", "- Bob\n- Ann ^x\n"},
		{"- Ann ^x and y\n", "- Ann", "- Ann\n- Bob", "- Ann\n- Bob ^x and y\n"},
	} {
		got, err := note.Replace([]byte(c.text), c.old, c.with, note.Once)
		expect.Equal(t, "the error", err, nil)
		expect.Equal(t, c.with, string(got), c.want)
	}
}

func TestAnEmbeddedItemHasWhatStandsUnderIt(t *testing.T) {
	const list = "- top\n  - parent ^p\n    - child ^c\n\n      more\n  - sibling\n"
	for anchor, want := range map[string]string{
		"^p": "- parent ^p\n  - child ^c\n\n    more\n",
		"^c": "- child ^c\n\n  more\n",
	} {
		got, err := note.Embedded([]byte(list), anchor)
		expect.Equal(t, "the error", err, nil)
		expect.Equal(t, anchor, string(got), want)
	}
}

func TestADefinitionThatNothingUsesIsQuiet(t *testing.T) {
	links := note.Parse([]byte("[used]\n\n[Used]: a.md\n[TODO]: later\n")).Links
	expect.Equal(t, "quiet", []bool{links[0].Quiet, links[1].Quiet}, []bool{false, true})
}

func TestABaseFollowsAPropertyATagAndAFolder(t *testing.T) {
	const base = `filters:
  and:
    - due < now() && note.due != "due" && !file.due
    - file.hasTag("x", "old") && file.inFolder("a/b")
properties:
  note.due: {displayName: due}
views:
  - name: due
    order: [file.name, due]
`
	data := note.RenamePropertyInBases("a.base", []byte(base), "due", "ends")
	data = note.RenameTags("a.base", data, strings.NewReplacer("old", "new").Replace)
	expect.Text(t, string(note.MoveFolderInBases("a.base", data, "a", "c")),
		`ends < now() && note.ends != "due" && !file.due`, `hasTag("x", "new")`, `inFolder("c/b")`,
		"note.ends: {displayName: due}", "name: due\n", "[file.name, ends]")
}

func TestAPartOfAPathInABaseChangesOnlyIfItNoLongerFits(t *testing.T) {
	base := []byte(`filters: file.path.contains("Archive")`)
	expect.Text(t, string(note.MoveFolderInBases("a.base", base, "Archive", "Old/Archive")), `("Archive")`)
	expect.Text(t, string(note.MoveFolderInBases("a.base", base, "Archive", "Attic")), `("Attic")`)
}

func TestAJoinedNoteKeepsItsLabelsAndBlocksApart(t *testing.T) {
	const into = "# Into\na[^1] [x] ^id\n\n[^1]: one\n[x]: a.md\n"
	const other = "---\nk: v\n---\nInto\n====\nb[^1] [x] [t][x] ^id\n## Part\n\n[^1]: two\n[x]: b.md\n"
	joined, err := note.Join([]byte(into), []byte(other), true, "Into")
	expect.Equal(t, "the error", err, nil)
	expect.Equal(t, "the note", string(joined.Data), "# Into\na[^1] [x] ^id\n\n"+
		"## Into (2)\nb[^1-2] [x][x-2] [t][x-2] ^id-2\n### Part\n\n[^1-2]: two\n[x-2]: b.md\n\n[^1]: one\n[x]: a.md\n")
	expect.Equal(t, "its places", []int{joined.Section, joined.FirstOfOther, joined.Added}, []int{1, 1, 2})
}

func TestWordsInBracketsDoNotBecomeLinksInAJoinedNote(t *testing.T) {
	joined, _ := note.Join([]byte("[1]\n\n[1]: b.md\n[^n]: B\n"), []byte("see [1] and[^n] [2]\n"), false, "A")
	expect.Text(t, string(joined.Data), `see \[1] and\[^n] [2]`)
}

func TestNotesAreNotJoinedAcrossWhatIsNeverClosed(t *testing.T) {
	for _, open := range []string{"```\ncode\n", "<!-- draft\n", "%% draft\n"} {
		_, asHost := note.Join([]byte(open), []byte("## A\n"), false, "A")
		_, asGuest := note.Join([]byte("text\n"), []byte(open), false, "A")
		if asHost == nil || asGuest == nil {
			t.Errorf("%q gives %v and %v", open, asHost, asGuest)
		}
	}
}

func TestNewTextDoesNotRedefineTheLabelsOfOtherSections(t *testing.T) {
	const rest = "# T\nx[^1] [a][r]\n\n[^1]: old\n[r]: a.md\n"
	const given = "new[^1] [b][r]\n\n[^1]: mine\n[r]: a.md\n"
	inBothEndings(t, "# S\nold\n\n"+rest, "# S\nnew[^1-2] [b][r]\n\n[^1-2]: mine\n\n"+rest,
		func(data []byte) ([]byte, error) { return note.ReplaceSection(data, "S", given) })
	inBothEndings(t, "# S\n\n"+rest, "# S\nnew[^1-2] [b][r]\n\n[^1-2]: mine\n\n"+rest,
		func(data []byte) ([]byte, error) { return note.AppendTo(data, "S", given, note.WithContent) })
	expect.Equal(t, "the repeats", note.RepeatedDefinitions([]byte(rest), []byte(rest+"[R]: b.md\n")), []string{"[R]"})
}

func TestARowGoesAboveTheFormulasOfItsTable(t *testing.T) {
	const table, tail = "|a|\n|-|\n", "<!-- TBLFM: @>$1=sum(@I..@-1) -->\n^id\n"
	inBothEndings(t, table+tail, table+"|1|\n"+tail,
		func(data []byte) ([]byte, error) { return note.AppendTo(data, "", "|1|", note.WithContent) })
}

func TestANumberAddedToNumbersIsOne(t *testing.T) {
	for _, c := range [][3]string{
		{" [3]", "1", " [3, 1]"}, {"\n- 3", "1.5", "\n- 3\n- 1.5"}, {" [3]", "01", ` [3, "01"]`},
		{" [a]", "1", ` [a, "1"]`},
	} {
		inBothEndings(t, "---\nn:"+c[0]+"\n---\n", "---\nn:"+c[2]+"\n---\n",
			func(data []byte) ([]byte, error) { return note.AddItem(data, "n", c[1]) })
	}
}

func FuzzStructure(f *testing.F) {
	f.Add("---\na:\n  b: '[[x]]'\n---\n# A\nt[^1] [r] #t ^id\n\n---\n\n[^1]: n\n[r]: x.md\n\n%% c %%\n", "- new")
	f.Add("A\n===\n```base\nfilters: link(\"x\")\n```\n|a|\n|-|\n^id", "# A\n[^1]: x")
	f.Add(`{"nodes":[{"file":"x","subpath":"#a"},{"text":"[[x]] #t"}]}`, "filters: 'a(''b'')'")
	f.Fuzz(func(t *testing.T, page, text string) {
		data := []byte(page)
		if appended, err := note.AppendTo(data, "", text, note.AtVeryEnd); err != nil ||
			!strings.HasPrefix(string(appended), page) {
			t.Errorf("appending gave %q, %v", appended, err)
		}
		for _, anchor := range []string{"", "A"} {
			_, _ = note.AppendTo(data, anchor, text, note.WithContent)
			_, _ = note.ReplaceSection(data, anchor, text)
		}
		if other := note.Parse([]byte(text)); other.Unreadable.Text+note.Parse(data).Unreadable.Text == "" {
			_, _ = note.Join(data, []byte(text), other.H1 != "", "Name")
		}
		for _, name := range []string{"a.md", "a.canvas", "a.base"} {
			same, err := note.Relink(name, data,
				func(l note.Link) note.Retarget { return note.Retarget{Name: l.Name()} })
			if err != nil || string(same) != page {
				t.Errorf("%s became %q, %v", name, same, err)
			}
			_, _ = note.Relink(name, data,
				func(note.Link) note.Retarget { return note.Retarget{Name: "n", Anchor: "h", Label: "l"} })
			note.RenamePropertyInBases(name, note.RenameTags(name, data, strings.ToUpper), "a", "b c")
		}
	})
}
