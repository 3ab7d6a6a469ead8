package webpage_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"nexus/internal/document/markup"
	"nexus/internal/document/webpage"
	"nexus/internal/fixture/expect"
)

func read(t *testing.T, page webpage.Page) markup.Text {
	t.Helper()
	text, err := page.Read()
	expect.Refusal(t, err, "")
	return text
}

const furniture = `<header><a href="/">SITE</a></header><nav><a href="/a">MENU</a></nav>
<div class="cookie-banner"><p>COOKIES are used on this site, and by reading on you agree to all of them.</p></div>
%s
<aside><p>ASIDE with words enough to pass for a paragraph of the article, were it not marked.</p></aside>
<div id="comments"><h2>Comments</h2><p>COMMENT from a reader, who has much to say, and says it at length.</p></div>
<footer>FOOTER</footer><p hidden>HIDDEN</p>`

const manual = `<h1>Kilns<a href="#kilns">¶</a></h1><p>%s</p>
<section id="comments"><h2 id="header-files">Comments in code</h2>
<pre><span class="comment">// why</span></pre></section>
<section id="related"><h2>Sizes</h2>
<table><tr><td><a href="/s">small</a><td><a href="/l">large</a><tr><td>1<td>2</table></section>
<aside class="admonition warning"><p>Never open it hot.</p></aside><div class="share-buttons">SHARE</div>
<div role="tabpanel" hidden><p>On Windows, wait.</p></div><button>COPY</button>
<aside class="footnote"><p>Measured in March.</p></aside>`

func TestTheArticleStaysAndTheFurnitureGoes(t *testing.T) {
	const sentence = "A kiln heats clay, slowly and evenly, until it is stone. "
	for _, length := range []int{1, 60} {
		for _, frame := range []string{"<main>%s</main>", `<div class="has-sidebar">%s</div>`} {
			article := fmt.Sprintf(frame, fmt.Sprintf(manual, strings.Repeat(sentence, length)))
			text := read(t, webpage.Page{Data: fmt.Appendf(nil, furniture, article)})
			expect.Text(t, text.Markdown,
				"# Kilns\n", "until it is stone", "## Comments in code", "// why", "| small | large |",
				"Never open it hot", "On Windows", "Measured in March",
				"!SITE", "!MENU", "!COOKIES", "!ASIDE", "!COMMENT", "!FOOTER", "!HIDDEN", "!SHARE", "!COPY")
		}
	}
}

func TestAnArticleUnderAWrongNameStays(t *testing.T) {
	for _, page := range []string{
		`<p>Other words stand here, and more of them.<div class=modal><article><h1>T</h1>KEPT</article></div>`,
		`<div style="display: none"><p>KEPT until a script shows it.</div>`,
	} {
		expect.Text(t, read(t, webpage.Page{Data: []byte(page)}).Markdown, "KEPT")
	}
}

func TestContentThatLooksLikeFurnitureStays(t *testing.T) {
	prose := strings.Repeat("<p>A kiln heats clay, slowly and evenly, until it is stone, and then it cools.</p>", 40)
	for _, c := range [][2]string{
		{`<h2><span class="mw-headline" id="Social_history">History</span></h2><p>Long ago.`, "## History"},
		{`<div id="cookies"><h2>Cookies</h2><p>Bake them.</div>`, "Bake them."},
		{`<table id="share-prices"><tr><th>a<th>b<tr><td aria-hidden=true><td>2</table>`, "|  | 2 |"},
		{`<p>The <span class="menu">File</span> menu`, "The File menu"},
		{`<p>3<span class=frac><span class="sr-only">+</span>1⁄4</span> cups`, "3+1⁄4"},
		{`<table><tr><th><button>Name</button><th>b<tr><td>a<td><span class="sr-only">No</span></table>`,
			"| Name | b |\n|---|---|\n| a | No |"},
		{`<div><button aria-expanded=false>Why?</button><div hidden><p>Because.</div></div>`, "Why?\n\nBecause."},
		{`<div style="display:none"><pre>brew it</pre></div>`, "brew it"},
		{`</article><div><div class=answer><div><p>Use the flag.</div></div></div>`, "Use the flag."},
		{`</article><footer><ol class=footnotes><li>In March.</ol></footer>`, "In March."},
	} {
		expect.Text(t, read(t, webpage.Page{Data: []byte("<article>" + prose + c[0])}).Markdown, c[1])
	}
	expect.Text(t, read(t, webpage.Page{Data: []byte("<p>Loading<noscript>" + prose)}).Markdown, "A kiln", "!<p>")
	const xhtml = `<html xmlns="http://www.w3.org/1999/xhtml"><title/><script src="a.js"/><p>Text.</p></html>`
	expect.Equal(t, "XHTML", read(t, webpage.Page{Data: []byte(xhtml)}), markup.Text{Markdown: "Text."})
}

func TestATitleIsWhole(t *testing.T) {
	const title = "Gas or wood: a comparison of two kilns in practice"
	expect.Equal(t, "the title", read(t, webpage.Page{Data: []byte("<title>" + title + "</title><p>a")}).Title, title)
	expect.Equal(t, "a logo's", read(t, webpage.Page{Data: []byte("<svg><title>Logo</title></svg><p>a")}).Title, "")
}

func TestLinesAndAttributesCountTowardsTheLimit(t *testing.T) {
	t.Parallel()
	for _, filler := range []string{
		strings.Repeat("<br a b c d e f g h i j k l m n o p q r s t u v w x y z>", 30_000),
		`<pre style="white-space:pre">` + strings.Repeat("a\n", 300_000),
	} {
		text := read(t, webpage.Page{Data: []byte("<p>The start.</p>" + filler + "The end.")})
		expect.Text(t, fmt.Sprint(text.Gaps), "only the first")
	}
}

func TestLinksStartFromTheBase(t *testing.T) {
	const link = `<p>See <a href="next">it</a>.`
	for _, c := range []struct{ head, url, want string }{
		{"", "https://a.example/x/y", "https://a.example/x/next"},
		{`<base href="/docs/">`, "https://a.example/x/y", "https://a.example/docs/next"},
		{`<base href="https://b.example/">`, "", "https://b.example/next"},
		{`<link rel="canonical" href="https://c.example/z/">`, "", "https://c.example/z/next"},
	} {
		expect.Text(t, read(t, webpage.Page{Data: []byte(c.head + link), URL: c.url}).Markdown, "[it]("+c.want+")")
	}
}

func TestADeclaredEncodingIsHonoured(t *testing.T) {
	const tea1251, teaKOI = "<p>\xd7\xe0\xe9", "<p>\xfe\xc1\xca"
	longHead := "<style>" + strings.Repeat(" ", 3000) + "</style>"
	for name, c := range map[string]struct{ page, contentType, want string }{
		"by the server, before the page": {"<meta charset=koi8-r>" + tea1251, "text/html; charset=windows-1251", "Чай"},
		"late in the head": {longHead + `<meta http-equiv=a content="text/html; charset=KOI8-R">` +
			teaKOI, "", "Чай"},
		"as XML does":               {`<?xml version="1.0" encoding="windows-1251"?>` + tea1251, "", "Чай"},
		"and outdated by an editor": {longHead + "<meta charset=windows-1251><p>Чай", "", "Чай"},
		"in seven bits":             {"<meta charset=iso-2022-jp><p>\x1b$BCc\x1b(B", "", "茶"},
		"by a byte-order mark":      {"\xff\xfe<\x00p\x00>\x00\x27\x04", "", "Ч"},
	} {
		text := read(t, webpage.Page{Data: []byte(c.page), ContentType: c.contentType})
		expect.Equal(t, name, text.Markdown, c.want)
		expect.Equal(t, name+": gaps", len(text.Gaps), 0)
	}
}

func TestAHugePageIsCut(t *testing.T) {
	t.Parallel()
	rows := "<p>The start.</p>" + strings.Repeat("<!---->", 400_000) + "<p>The end.</p>"
	text := read(t, webpage.Page{Data: []byte(rows)})
	expect.Equal(t, "the text", text.Markdown, "The start.")
	expect.Text(t, fmt.Sprint(text.Gaps), "only the first 4")
}

func TestAPageThatIsLargeByItsScriptsIsWhole(t *testing.T) {
	t.Parallel()
	page := "<script>" + strings.Repeat("x", 9<<20) + "</script><p>The end.</p>"
	expect.Equal(t, "the page", read(t, webpage.Page{Data: []byte(page)}), markup.Text{Markdown: "The end."})
}

func FuzzRead(f *testing.F) {
	f.Add(fmt.Sprintf(furniture, manual))
	f.Add(`<base href=%><math><mfrac/></math><code style="white-space:pre">a<br></code>`)
	f.Add(`<table><td rowspan=2><ol type=i><li>`)
	f.Add(`<script src=mathjax></script>$a$ \[b\] <pre><span class=line></pre><dl><dt><svg><text>`)
	f.Add(`<meta http-equiv=refresh content="0;url=%">`)
	f.Fuzz(func(t *testing.T, data string) {
		page := webpage.Page{Data: []byte(data), URL: "https://a.example/"}
		page.Forwards() // which must not panic
		text, err := page.Read()
		if err == nil && !utf8.ValidString(text.Markdown) {
			t.Errorf("%q is not UTF-8", text.Markdown)
		}
	})
}
