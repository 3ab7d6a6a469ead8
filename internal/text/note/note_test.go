package note_test

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"

	"nexus/internal/text/note"
)

func names(text string) (found []string) {
	for _, link := range note.Parse([]byte(text)).Links {
		found = append(found, link.Name())
	}
	return found
}

func TestWhereLinksCount(t *testing.T) {
	for text, want := range map[string]string{
		"[[N]] [[N|text]] [[N#H1#H2]] ![[N#^id]]":  "N,N,N,N",
		"[t](N%20x.md) [t](<N x.md>)":              "N x.md,N x.md",
		"|a|\n|-|\n|[[N\\|t]]|":                    "N",
		"> [!note]\n> [[N]]":                       "N",
		"x[^1]\n\n[^1]: [[N]]":                     "N",
		"---\nup: \"[[N]]\"\n---\n":                "N",
		"%% [[N]] %%":                              "N",
		"```\n[[N]]\n```\n\n    [[N]]\n\n`[[N]]`":  "",
		"$[[N]]$\n\n$$\n[[N]]\n$$":                 "",
		"<!-- [[N]] --> \\[\\[N\\]\\]":             "",
		"[t](https://example.invalid/N.md)":        "",
		"It costs $5, and [[N]] costs $6.":         "N",
		"<div>[[N]]</div>\n\n<pre>[[M]]</pre>":     "N",
		"So.^[raw/a.md, raw/b.pdf] So.^[an aside]": "raw/a.md,raw/b.pdf",
	} {
		if got := strings.Join(names(text), ","); got != want {
			t.Errorf("%q links to %q, want %q", text, got, want)
		}
	}
}

func TestTags(t *testing.T) {
	var got []string
	for _, tag := range note.Parse([]byte("#дом-сад #4x4 #2031 (#no) `#code`")).Tags {
		got = append(got, tag.Text)
	}
	if !slices.Equal(got, []string{"дом-сад", "4x4"}) {
		t.Fatalf("the tags are %q, want дом-сад and 4x4", got)
	}
}

func TestAFileThatCannotBeReadSaysWhereAndWhy(t *testing.T) {
	for _, c := range []struct {
		text string
		line int
		why  string
	}{
		{"\xFF\xFEa\x00", 1, "UTF-16"},
		{"fine\nnot \xE0 fine", 2, "not UTF-8"},
		{"a\rb\rc", 1, "bare CR"},
		{"fine\n" + strings.Repeat("> ", 101) + "deep", 2, "nested"},
		{"\n---\na: b\n---\n", 1, "blank space"},
		{"---\na: b\n", 1, "no closing"},
		{"---\n- a\n---\n", 2, "not a set of fields"},
		{"---\na: 1\na: 2\n---\n", 3, "set twice"},
		{"---\na: 1\nb: c: d\n---\n", 3, "put quotes"},
		{"---\na:\n\t- b\n---\n", 3, "not tabs"},
	} {
		n := note.Parse([]byte(c.text))
		got := cmp.Or(n.Unreadable, n.FrontProblem)
		if got.Line != c.line || !strings.Contains(got.Text, c.why) {
			t.Errorf("%q gives %+v, want line %d and %q", c.text, got, c.line, c.why)
		}
	}
}

func TestConflictMarkersCountOutsideCode(t *testing.T) {
	const conflict = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"
	for text, want := range map[string]int{
		"Text\n" + conflict:          2,
		"```\n" + conflict + "```\n": 0,
		"<<<<<<< alone\n":            0,
	} {
		if got := note.Parse([]byte(text)).ConflictLine; got != want {
			t.Errorf("%q has a conflict on line %d, want %d", text, got, want)
		}
	}
}

func TestACredentialIsKnownByItsPrefixAndShape(t *testing.T) {
	madeUp := "AKIA" + strings.Repeat("Q", 16)
	for text, want := range map[string][]note.Mark{
		"one\nkey=" + madeUp:        {{Line: 2, Text: "an AWS access key"}},
		"word" + madeUp:             nil,
		madeUp[:12]:                 nil,
		"AKIA" + "IOSFODNN7EXAMPLE": nil,
	} {
		if got := note.FindSecrets([]byte(text)); !slices.Equal(got, want) {
			t.Errorf("%q holds %v, want %v", text, got, want)
		}
	}
}

func TestTheCacheKeepsEachPropertyOfALink(t *testing.T) {
	want := []note.Link{
		{Target: "a", Anchor: "b", Field: "c", Line: 300, Form: note.Citation},
		{Embed: true}, {Quiet: true}, {Generated: true}, {Labelled: true}, {InTable: true},
	}
	if got := note.Decode((&note.Note{Links: want}).Encode()).Links; !slices.Equal(got, want) {
		t.Errorf("the links come back as %+v, want %+v", got, want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "---\ntitle: Tea\ntags: [a, b]\n---\n# Tea\n\nSee [[Kettle]] #tag\n"
	gist := func(text string) string {
		n := note.Parse([]byte(text))
		front := fmt.Sprint(n.Fields.Text("title"), n.Fields.List("tags"), n.FrontProblem)
		return fmt.Sprint(front, n.Headings, n.Tags, names(text), n.Links[0].Line)
	}
	for _, text := range []string{
		"\uFEFF" + clean,
		strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.TrimSpace(clean),
		strings.ReplaceAll(clean, "\n", " \n"),
		strings.Replace(clean, "title", "Title", 1),
	} {
		if gist(text) != gist(clean) {
			t.Errorf("%q gives %s, want %s", text, gist(text), gist(clean))
		}
	}
}

var awkward = rapid.OneOf(
	rapid.StringMatching(`[a-zя0-9 :#'"\[\]{},&*!|>%@\\<_~$=^().+-]{1,24}`),
	rapid.SampledFrom([]string{
		"yes", "null", "1.0", "[[Hub]]", "a: b", "- x", "---", "`code`", "`a\\.b` *c*", "``x`` `", "1. x", "&amp;",
	}),
)

func TestFieldEditChangesNoOtherByte(t *testing.T) {
	forms := rapid.SampledFrom([]string{
		"%s: plain", "%s:   'quoted'", `%s: "[[Link]]"`, "%s: 2026-03-02",
		"%s: [a, b]", "%s:\n  - a\n  - b", "%s:\n- a", "%s: |\n  one\n  two", "%s:",
	})
	gaps := rapid.SampledFrom([]string{"", "# a comment\n", "\n"})
	rapid.Check(t, func(t *rapid.T) {
		eol := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "eol")
		field := func(key string) string { return fmt.Sprintf(forms.Draw(t, "form"), key) + "\n" }
		fields := func(prefix string) (text string) {
			for i := range rapid.IntRange(0, 3).Draw(t, "fields") {
				text += gaps.Draw(t, "gap") + field(fmt.Sprint(prefix, i))
			}
			return text
		}
		style := func(text string) string { return strings.ReplaceAll(text, "\n", eol) }
		head := style(rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "bom") + "---\n" + fields("a"))
		tail := style(fields("z") + "---\nBody\n\n---\nkey: in the body")
		data := []byte(head + style(field("key")) + tail)
		value := strings.TrimSpace(awkward.Draw(t, "value"))

		set, err := note.Set(data, "key", note.Text(value))
		got, _ := note.ParseFields(set)
		restIsKept := bytes.HasPrefix(set, []byte(head)) && bytes.HasSuffix(set, []byte(tail))
		if err != nil || got.Text("key") != value || !restIsKept {
			t.Fatalf("%q became %q: %v", data, set, err)
		}
		if unset, err := note.Unset(data, "key"); err != nil || string(unset) != head+tail {
			t.Fatalf("%q became %q: %v", data, unset, err)
		}
	})
}

func TestEscapedTextStaysText(t *testing.T) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.Strikethrough))
	rapid.Check(t, func(t *rapid.T) {
		text := note.OneLine(awkward.Draw(t, "text"))
		escaped := note.Prose(text)
		var rendered strings.Builder
		if err := markdown.Convert([]byte(escaped), &rendered); err != nil {
			t.Fatal(err)
		}
		html := rendered.String()
		tagsBesideCode := strings.Count(html, "<") - 2*strings.Count(html, "<code>")
		if tagsBesideCode > 2 || text != "" && !strings.HasPrefix(html, "<p>") {
			t.Fatalf("%q as %q renders as %s, want one plain paragraph", text, escaped, html)
		}
		n := note.Parse([]byte(escaped))
		if len(n.Links) > strings.Count(text, "[[") || len(n.Tags) > 0 {
			t.Fatalf("%q as %q has the links %v and tags %v", text, escaped, n.Links, n.Tags)
		}
		if back := note.Unescape(escaped); back != text {
			t.Fatalf("%q as %q comes back as %q", text, escaped, back)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"---\na: \"[[B]]\"\ntags: [x]\n---\n# H\n[[A#b|c]] [t](a%20b.md) #tag ^id\n",
		"\uFEFF---\r\na:\r\n  - b\r\n---",
		"|a|\n|-|\n|[[x\\|y]]|\n$$\n",
		"> - `x` %% [[y]] ^[raw/a.md]",
	} {
		f.Add([]byte(seed))
	}
	leaveAlone := func(note.Link) note.Retarget { return note.Retarget{} }
	f.Fuzz(func(t *testing.T, data []byte) {
		n := note.Parse(data)
		if rest := note.DecodeRest(n.Encode(), n.Head); rest.Encode() != n.Encode() {
			t.Fatalf("with its head given, %+v is decoded as %+v", n, rest)
		}
		if again := note.Decode(n.Encode()); again.Encode() != n.Encode() {
			t.Fatal("the cache changes the note")
		}
		if same, err := note.Relink("x.md", data, leaveAlone); err == nil && !bytes.Equal(same, data) {
			t.Fatalf("mending nothing gave %q", same)
		}
		set, err := note.Set(data, "probe", note.Text("a: b"))
		if err != nil || n.Unreadable.Text != "" {
			return
		}
		after := note.Parse(set)
		for _, field := range n.Fields {
			got, _ := after.Fields.Get(field.Key)
			if !strings.EqualFold(field.Key, "probe") && !reflect.DeepEqual(got.Values, field.Values) {
				t.Fatalf("%s changed in %q", field.Key, set)
			}
		}
		if after.Fields.Text("probe") != "a: b" {
			t.Fatalf("the field is not in %q", set)
		}
	})
}
