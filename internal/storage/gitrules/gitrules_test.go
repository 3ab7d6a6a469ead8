package gitrules

import (
	"strings"
	"testing"
)

func files(pairs ...string) Source {
	return func(path string) []byte {
		for i := 0; i < len(pairs); i += 2 {
			if pairs[i] == path {
				return []byte(pairs[i+1])
			}
		}
		return nil
	}
}

// The gitstore package compares generated rules with the installed git. These hold where there is none.
func TestIgnored(t *testing.T) {
	for _, c := range []struct{ rules, ignored, kept string }{
		{"[!a].txt", "b.txt d/c.txt", "a.txt"},
		{"[^a-c].txt", "d.txt", "b.txt"},
		{"[[:digit:]]*", "1.md d/2x", "x1.md"},
		{"[]x]y", "]y xy", "y"},
		{"[a", "", "[a a"},
		{"d/**\n!d/k.txt", "d/a.txt d/e/k.txt", "d/k.txt d"},
		{"d/\n!d/k.txt", "d/k.txt e/d/a", "d"},
		{"/a\nb/c", "a a/x b/c", "x/a x/b/c"},
		{"a/**/z", "a/z a/b/c/z", "az b/a/z"},
		{"**/z\nx*/y", "z a/b/z x1/y", "x1/2/y"},
		{"a**/z", "a/z ab/z", "az a/b/z"},
		{"?.md", "a.md", "я.md"},
		{"\uFEFFfirst\r\n#comment\n\\#hash\n\\!bang\nspaces  \n", "first #hash !bang spaces", "#comment"},
		{"*.MD", "a.MD", "a.md"},
		{strings.Repeat("*a", 30) + "b", "", strings.Repeat("a", 200)},
	} {
		rules := NewIgnores(Dialect{}, files(IgnoreFile, c.rules))
		for paths, want := range map[string]bool{c.ignored: true, c.kept: false} {
			for path := range strings.FieldsSeq(paths) {
				if got := rules.Ignored(path); got != want {
					t.Errorf("under %q, %s is ignored: %v, want %v", c.rules, path, got, want)
				}
			}
		}
	}
}

func TestNearerIgnoreRulesWin(t *testing.T) {
	source := files(IgnoreFile, "!root.x\n", "d/"+IgnoreFile, "!*.x\nown/\n")
	rules := NewIgnores(Dialect{FoldCase: true}, source, []byte("*.x"), []byte("!local.x"))
	for path, want := range map[string]string{
		"A.X":       "A.X",
		"local.x":   "",
		"root.x":    "",
		"d/a.x":     "",
		"d/own/e/a": "d/own/",
		"own/a":     "",
	} {
		if got := rules.IgnoredAs(path); got != want {
			t.Errorf("%s is ignored as %q, want %q", path, got, want)
		}
	}
}

func TestLiteralNamesOnePath(t *testing.T) {
	for _, path := range []string{"a b/[1] *?.md ", `back\slash`, "#x", "!y", "папка/"} {
		rules := NewIgnores(Dialect{}, files(IgnoreFile, Literal(path)))
		if !rules.Ignored(path) || rules.Ignored("d/"+path) || rules.Ignored("a b/1 xx.md ") {
			t.Errorf("%q does not name %q alone", Literal(path), path)
		}
	}
}

func TestSparseCone(t *testing.T) {
	cone := NewSparse(Dialect{}, []byte("/*\n!/*/\n/wiki/\n!/wiki/*/\n/wiki/concepts/\n"))
	for path, want := range map[string]bool{
		"log.md":               true,
		"wiki/a.md":            true,
		"wiki/concepts/d/a.md": true,
		"wiki/entities/a.md":   false,
		"raw/a":                false,
	} {
		if got := cone.Includes(path); got != want {
			t.Errorf("%s is included: %v, want %v", path, got, want)
		}
	}
}

func TestConversion(t *testing.T) {
	autocrlf := Endings{Normalized: true, Guessed: true, CRLF: true}
	for rules, want := range map[string]Conversion{
		"":                              {Endings: autocrlf},
		"* binary":                      {},
		"* text eol=lf":                 {Endings: Endings{Normalized: true}},
		"* -text\nd/** !text":           {Endings: autocrlf},
		"\"d/a b.md\" filter=lfs -text": {Filter: "lfs"},
		"d/ filter=x":                   {Endings: autocrlf},
		"[attr]secret filter=crypt -text\n*.md secret": {Filter: "crypt"},
		"* -text ident working-tree-encoding=UTF-16":   {Ident: true, Encoding: "UTF-16"},
	} {
		got := NewAttributes(Dialect{}, files(AttributesFile, rules), nil).Conversion("d/a b.md", autocrlf)
		if got != want {
			t.Errorf("under %q: got %+v, want %+v", rules, got, want)
		}
		spelled := NewAttributes(Dialect{}, files(AttributesFile, "* "+got.Attributes()), nil)
		if again := spelled.Conversion("a", Endings{}); again != got {
			t.Errorf("%q gives %+v, want %+v", got.Attributes(), again, got)
		}
	}
}

func TestAFileStoredWithCRLFKeepsIt(t *testing.T) {
	guessed := Endings{Normalized: true, Guessed: true}
	for earlier, want := range map[string]string{"": "a\nb\n", "a\n": "a\nb\n", "a\r\n": "a\r\nb\r\n"} {
		if got := guessed.Stored([]byte("a\r\nb\r\n"), func() []byte { return []byte(earlier) }); string(got) != want {
			t.Errorf("after %q: got %q, want %q", earlier, got, want)
		}
	}
}

func TestStrongerAttributeFilesWin(t *testing.T) {
	source := files(AttributesFile, "*.md who=root\n", "d/"+AttributesFile, "*.md who=folder\nlater.md !who\n")
	info := []byte("info.md who=info\n")
	system := []byte("* who=system\n")
	user := []byte("*.txt who=user\n*.md who=user\n")
	rules := NewAttributes(Dialect{}, source, info, system, user)
	for path, want := range map[string]State{
		"a.png":      "=system",
		"a.txt":      "=user",
		"a.md":       "=root",
		"d/e/a.md":   "=folder",
		"d/later.md": Unspecified,
		"d/info.md":  "=info",
	} {
		if got := rules.Of(path)["who"]; got != want {
			t.Errorf("%s has %q, want %q", path, got, want)
		}
	}
}

func TestFiltersAreThoseOfTheFoldersAsked(t *testing.T) {
	source := files(AttributesFile, "*.bin filter=lfs\n", "d/"+AttributesFile, "* filter=crypt\n*.png filter=lfs\n")
	rules := NewAttributes(Dialect{}, source, nil)
	for folder, want := range map[string]string{"": "lfs", "other/": "lfs", "d/": "crypt lfs", "d/e/": "crypt lfs"} {
		if got := strings.Join(rules.Filters(folder), " "); got != want {
			t.Errorf("in %q: got %q, want %q", folder, got, want)
		}
	}
}

func TestStarsInANameCrossFoldersOnlyInAnOlderGit(t *testing.T) {
	for _, older := range []bool{true, false} {
		dialect := Dialect{LooseStars: func() bool { return older }}
		rules := NewIgnores(dialect, files(IgnoreFile, "a/b**/c"))
		if got := rules.Ignored("a/b/x/c"); got != older {
			t.Errorf("with loose stars %v, a/b/x/c is ignored: %v, want %[1]v", older, got)
		}
	}
}

func TestLineEndingsChangeOnlyInText(t *testing.T) {
	marked := Endings{Normalized: true, CRLF: true}
	guessed := Endings{Normalized: true, Guessed: true, CRLF: true}
	for _, c := range []struct {
		endings                  Endings
		text, stored, checkedOut string
	}{
		{Endings{}, "a\r\nb\n", "a\r\nb\n", "a\r\nb\n"},
		{Endings{Normalized: true}, "a\r\nb\n", "a\nb\n", "a\r\nb\n"},
		{marked, "a\r\nb\n", "a\nb\n", "a\r\nb\r\n"},
		{marked, "\x00\r\n\n", "\x00\n\n", "\x00\r\n\r\n"},
		{guessed, "a\nb\n", "a\nb\n", "a\r\nb\r\n"},
		{guessed, "a\r\nb\n", "a\nb\n", "a\r\nb\n"},
		{guessed, "\x00\r\n", "\x00\r\n", "\x00\r\n"},
		{guessed, "a\rb\n", "a\rb\n", "a\rb\n"},
	} {
		if got := c.endings.Stored([]byte(c.text), func() []byte { return nil }); string(got) != c.stored {
			t.Errorf("under %+v, %q is stored as %q, want %q", c.endings, c.text, got, c.stored)
		}
		if got := c.endings.CheckedOut([]byte(c.text)); string(got) != c.checkedOut {
			t.Errorf("under %+v, %q is checked out as %q, want %q", c.endings, c.text, got, c.checkedOut)
		}
	}
}
