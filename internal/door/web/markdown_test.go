package web

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
)

// FuzzRender holds that no note makes an element, an attribute or a URL that could run or load anything.
func FuzzRender(f *testing.F) {
	v := testvault.New(f, f.TempDir(), "UTC", "en")
	v.Save("n.md", "# H\n![[n]] <b>")
	v.Save("p.png", "")
	snap := v.Snapshot()
	for _, seed := range []string{
		"<script>x</script>",
		"[a](javascript:x) <javascript:x> ![b](http://x.invalid/a.png)",
		"> [!a] b *c*\n> d",
		"![[n#H|\"x]] ![[p.png|\"]]",
		"```\" onclick=\"x\n```",
		"|a|\n|:-|\n|b|",
		"x[^\"]\n\n[^\"]: y",
		"[r]\n\n[r]: data:x \"t\"",
		"# \"><i>",
		"<!-- a --><i><!-- b -->",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		page := string(renderNote(snap, "n.md", []byte(text)))
		for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
			if token := tokens.Token(); !isHarmless(token) {
				t.Fatalf("want no %s in %s", token, page)
			}
		}
	})
}

var (
	elements = strings.Fields(`p a img span aside blockquote pre code em strong del ul ol li br hr
		h1 h2 h3 h4 h5 h6 table thead tbody tr th td input sup div`)
	attributes = strings.Fields("class id alt loading rel align start type checked disabled role")
	addresses  = map[string][]string{"src": {"/file/"}, "href": {"/page/", "#", "http:", "https:", "mailto:"}}
)

func isHarmless(token html.Token) bool {
	for _, a := range token.Attr {
		starts := func(prefix string) bool { return strings.HasPrefix(strings.ToLower(a.Val), prefix) }
		if !slices.Contains(attributes, a.Key) && !slices.ContainsFunc(addresses[a.Key], starts) {
			return false
		}
	}
	return token.Type == html.TextToken || slices.Contains(elements, token.Data)
}

func TestWhatANoteBecomes(t *testing.T) {
	v := testvault.English(t)
	v.Save("tea.md", "# Tea\n## Brewing\nHot water\n## Storing\nDry\n")
	v.Save("loop.md", "Again ![[loop]]")
	v.Save("cup.png", "picture")
	snap := v.Snapshot()
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{"a wikilink", "[[tea#Brewing|how]]", []string{`<a href="/page/tea.md#h-brewing">how</a>`}},
		{"a Markdown link", "[how](tea.md#Brewing)", []string{`<a href="/page/tea.md#h-brewing">how</a>`}},
		{"a broken link", "[[coffee]]", []string{`<span class="broken">coffee</span>`}},
		{"a section embedded", "![[tea#Brewing]]", []string{"<aside", "Hot water", "!Dry"}},
		{"an embed of itself ends", "![[loop]]", []string{"Again <a href"}},
		{"a picture", "![a cup](cup.png)", []string{`<img src="/file/cup.png" alt="a cup"`}},
		{"a picture from outside is a link", "![far](https://x.invalid/a.png)", []string{"external", "!<img"}},
		{"a callout", "> [!Tip] Mind\n> this", []string{"callout-tip", `"callout-title">Mind</p>`, "<p>this"}},
		{"a callout with no title", "> [!note]\n> this", []string{`"callout-title">note</p>`}},
		{"comments", "a %% secret %% <!-- hidden --> b", []string{"!secret", "!hidden"}},
		{"markup is text", "<b>x</b>", []string{"&lt;b&gt;"}},
	} {
		page := string(renderNote(snap, "n.md", []byte(c.text)))
		t.Run(c.name, func(t *testing.T) { expect.Text(t, page, c.want...) })
	}
}
