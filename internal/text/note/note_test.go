package note_test

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"

	"nexus/internal/text/moment"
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
		"[[N]] [[N|text]] [[N#H1#H2]] ![[N#^id]]": "N,N,N,N",
		"[t](N%20x.md) [t](<N x.md>)":             "N x.md,N x.md",
		"|a|\n|-|\n|[[N\\|t]]|":                   "N",
		"> [!note]\n> [[N]]":                      "N",
		"x[^1]\n\n[^1]: [[N]]":                    "N",
		"---\nup: \"[[N]]\"\n---\n":               "N",
		"%% [[N]] %%":                             "N",
		"```\n[[N]]\n```\n\n    [[N]]\n\n`[[N]]`": "",
		"$[[N]]$\n\n$$\n[[N]]\n$$":                "",
		"<!-- [[N]] --> \\[\\[N\\]\\]":            "",
		"[t](https://example.invalid/N.md)":       "",
		"It costs $5, and [[N]] costs $6.":        "N",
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
		t.Fatal(got)
	}
}

func TestDates(t *testing.T) {
	for _, text := range []string{"2026-03-02", "2026/03/02", "02.03.2026", "2026-03-02T23:30", "2026-03-02 23:30:00", "2026-03-02T23:30:00-08:00"} {
		if day, err := moment.Date(text); err != nil || day.Format("2006-01-02") != "2026-03-02" {
			t.Errorf("%s is %v, %v", text, day, err)
		}
	}
	for _, text := range []string{"03/02/2026", "2026-02-30", "soon"} {
		if _, err := moment.Date(text); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "---\ntitle: Tea\ntags: [a, b]\n---\n# Tea\n\nSee [[Kettle]] #tag\n"
	gist := func(text string) string {
		n := note.Parse([]byte(text))
		return fmt.Sprint(n.Fields.Text("title"), n.Fields.List("tags"), n.Headings, n.Tags, names(text), n.Links[0].Line, n.FrontProblem)
	}
	for _, text := range []string{"\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.TrimSpace(clean),
		strings.ReplaceAll(clean, "\n", " \n"), strings.Replace(clean, "title", "Title", 1)} {
		if gist(text) != gist(clean) {
			t.Errorf("%q gives %s, want %s", text, gist(text), gist(clean))
		}
	}
}

var awkward = rapid.OneOf(rapid.StringMatching(`[a-zя0-9 :#'"\[\]{},&*!|>%@\\<_~$=^().+-]{1,24}`),
	rapid.SampledFrom([]string{"yes", "null", "1.0", "[[Hub]]", "a: b", "- x", "---", "`code`", "`a\\.b` *c*", "``x`` `", "1. x", "&amp;"}))

func TestFieldEditChangesNoOtherByte(t *testing.T) {
	forms := []string{"%s: plain", "%s:   'quoted'", `%s: "[[Link]]"`, "%s: 2026-03-02", "%s: [a, b]", "%s:\n  - a\n  - b", "%s:\n- a", "%s: |\n  one\n  two", "%s:"}
	rapid.Check(t, func(t *rapid.T) {
		eol := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "eol")
		fields := func(prefix string) (text string) {
			for i := range rapid.IntRange(0, 3).Draw(t, "fields") {
				text += rapid.SampledFrom([]string{"", "# a comment\n", "\n"}).Draw(t, "gap") + fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), fmt.Sprint(prefix, i)) + "\n"
			}
			return text
		}
		style := func(text string) string { return strings.ReplaceAll(text, "\n", eol) }
		head := style(rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "bom") + "---\n" + fields("a"))
		tail := style(fields("z") + "---\nBody\n\n---\nkey: in the body")
		data := []byte(head + style(fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), "key")+"\n") + tail)
		value := strings.TrimSpace(awkward.Draw(t, "value"))

		set, err := note.Set(data, "key", note.Text(value))
		if got, _ := note.ParseFields(set); err != nil || got.Text("key") != value || !bytes.HasPrefix(set, []byte(head)) || !bytes.HasSuffix(set, []byte(tail)) {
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
		var html bytes.Buffer
		if err := markdown.Convert([]byte(escaped), &html); err != nil || strings.Count(html.String(), "<")-2*strings.Count(html.String(), "<code>") > 2 || text != "" && !strings.HasPrefix(html.String(), "<p>") {
			t.Fatalf("%q as %q renders as %s", text, escaped, &html)
		}
		if n := note.Parse([]byte(escaped)); len(n.Links) > strings.Count(text, "[[") || len(n.Tags) > 0 || note.Unescape(escaped) != text {
			t.Fatalf("%q as %q has the links %v and tags %v, and comes back as %q", text, escaped, n.Links, n.Tags, note.Unescape(escaped))
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"---\na: \"[[B]]\"\ntags: [x]\n---\n# H\n[[A#b|c]] [t](a%20b.md) #tag ^id\n", "\uFEFF---\r\na:\r\n  - b\r\n---", "|a|\n|-|\n|[[x\\|y]]|\n$$\n", "> - `x` %% [[y]] ^[raw/a.md]"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		n := note.Parse(data)
		if rest := note.DecodeRest(n.Encode(), n.Head); rest.Encode() != n.Encode() {
			t.Fatalf("with its head given, %+v is decoded as %+v", n, rest)
		}
		if again := note.Decode(n.Encode()); again.Encode() != n.Encode() {
			t.Fatal("the cache changes the note")
		}
		if same, err := note.Relink("x.md", data, func(note.Link) note.Retarget { return note.Retarget{} }); err == nil && !bytes.Equal(same, data) {
			t.Fatalf("mending nothing gave %q", same)
		}
		if set, err := note.Set(data, "probe", note.Text("a: b")); err == nil && n.Unreadable.Text == "" {
			after := note.Parse(set)
			for _, field := range n.Fields {
				if got, _ := after.Fields.Get(field.Key); !strings.EqualFold(field.Key, "probe") && !reflect.DeepEqual(got.Values, field.Values) {
					t.Fatalf("%s changed in %q", field.Key, set)
				}
			}
			if after.Fields.Text("probe") != "a: b" {
				t.Fatalf("the field is not in %q", set)
			}
		}
	})
}
