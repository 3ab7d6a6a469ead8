package filename_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nexus/internal/text/filename"
)

func TestNamesAreTheSameWhateverTheirCaseAndComposition(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"AZ.md", "az.MD", true},
		{"Чай", "чаи\u0306", true},
		{"caf\u00e9", "CAFE\u0301", true},
		{"café", "cafe", false},
		{"ёж", "еж", false},
	} {
		if got := filename.Same(c.a, c.b); got != c.want {
			t.Errorf("Same(%q, %q) is %v, want %v", c.a, c.b, got, c.want)
		}
	}
}

func TestWhatAPathTellsOfItsFile(t *testing.T) {
	type facts struct {
		stem                 string
		note, canvas, hidden bool
	}
	for path, want := range map[string]facts{
		"wiki/v2.1.MD":  {stem: "v2.1", note: true},
		"a.png":         {stem: "a.png"},
		"a.md/b.Canvas": {stem: "b.Canvas", canvas: true},
		"a/.trash/b.md": {stem: "b", note: true, hidden: true},
		".md":           {stem: ".md", hidden: true},
	} {
		got := facts{filename.Stem(path), filename.IsNote(path), filename.IsCanvas(path), filename.Hidden(path)}
		if got != want {
			t.Errorf("%q gives %+v, want %+v", path, got, want)
		}
	}
}

func TestWhatLiesInAFolder(t *testing.T) {
	for _, c := range []struct {
		path, folder  string
		under, within bool
	}{
		{"wiki/a/b.md", "wiki", true, true},
		{"wiki", "wiki", false, true},
		{"wikipedia/a.md", "wiki", false, false},
		{"Wiki/a.md", "wiki", false, false},
		{"a.md", ".", true, true},
	} {
		under, within := filename.Under(c.path, c.folder), filename.Within(c.path, c.folder)
		if under != c.under || within != c.within {
			t.Errorf("%q in %q: Under %v, Within %v, want %v, %v", c.path, c.folder, under, within, c.under, c.within)
		}
	}
}

func TestTheFoldersAboveAFileStartWithTheNearest(t *testing.T) {
	for path, want := range map[string][]string{"a/b/c.md": {"a/b", "a"}, "c.md": nil, "/a/c.md": {"/a"}} {
		if got := filename.FoldersAbove(path); !slices.Equal(got, want) {
			t.Errorf("above %q are %q, want %q", path, got, want)
		}
	}
}

func TestNamesThatSomeSystemRefuses(t *testing.T) {
	for path, want := range map[string]string{
		"a/what?.md":             `Windows forbids '?'`,
		`a\b.md`:                 `Windows forbids '\\'`,
		"a\tb.md":                "control character",
		"a./b.md":                "dot or space at the end",
		"a /b.md":                "dot or space at the end",
		"a/NUL.md":               "is a device",
		"com1/a.md":              "is a device",
		"\xFF.md":                "not UTF-8",
		strings.Repeat("я", 128): "longer than 255 bytes",
	} {
		if got := filename.Unportable(path); !strings.Contains(got, want) {
			t.Errorf("Unportable(%q) is %q, want %q", path, got, want)
		}
		if got := filename.Unfit(path); !strings.Contains(got, want) {
			t.Errorf("Unfit(%q) is %q, want %q", path, got, want)
		}
	}
}

func TestNamesThatArePortableAndYetUnfit(t *testing.T) {
	for path, want := range map[string]string{
		"C#.md":        "cannot link",
		"a/[1].md":     "cannot link",
		"a/ b.md":      "invisible character",
		"\u200Ba.md":   "invisible character",
		"GIT~1/config": "short name",
	} {
		if got := filename.Unportable(path); got != "" {
			t.Errorf("Unportable(%q) is %q, want nothing", path, got)
		}
		if got := filename.Unfit(path); !strings.Contains(got, want) {
			t.Errorf("Unfit(%q) is %q, want %q", path, got, want)
		}
	}
}

func TestMendingChangesOnlyWhatIsUnfit(t *testing.T) {
	for path, want := range map[string]string{
		"wiki/Чай (2).md": "wiki/Чай (2).md",
		"console/com0.md": "console/com0.md",
		"a:b/What? C#.md": "a b/What C.md",
		"con.md":          "note-con.md",
		"???.md":          "untitled.md",
		"end./a.m?":       "end/a.m",

		strings.Repeat("я", 200) + ".md": strings.Repeat("я", 100) + ".md",
	} {
		if got := filename.Mend(path); got != want {
			t.Errorf("Mend(%q) is %q, want %q", path, got, want)
		}
	}
}

func TestAMendedNameIsFit(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"a", "я", ".", " ", "/", "?", "#", "~1", "con", "git", ".md", "\t", "\u200B", "\u00a0", "\xFF",
	})
	rapid.Check(t, func(t *rapid.T) {
		path := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(t, "pieces"), "")
		mended := filename.Mend(path)
		if why := filename.Unfit(mended); why != "" {
			t.Fatalf("Mend(%q) is %q, which is unfit: %s", path, mended, why)
		}
	})
}

func TestASlugKeepsTheTitlesScript(t *testing.T) {
	for title, want := range map[string]string{
		"Green Tea: a How-To!": "green-tea-a-how-to",
		"Зелёный чай":          "зелёный-чай",
		"?!":                   "untitled",
		"AUX":                  "note-aux",

		strings.Repeat("kettles ", 20): strings.Repeat("kettles-", 9) + "kettles",
		strings.Repeat("茶", 40):        strings.Repeat("茶", 26),
	} {
		if got := filename.Slug(title); got != want {
			t.Errorf("Slug(%q) is %q, want %q", title, got, want)
		}
	}
}

func TestAFreeNameHasTheLowestNumber(t *testing.T) {
	taken := func(path string) bool { return slices.Contains([]string{"a.md", "a-2.md", "a-4.md", "b"}, path) }
	for path, want := range map[string]string{"a.md": "a-3.md", "b": "b-2", "c.md": "c.md"} {
		if got := filename.Free(path, taken); got != want {
			t.Errorf("Free(%q) is %q, want %q", path, got, want)
		}
	}
}
