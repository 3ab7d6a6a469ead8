package markup_test

import (
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"nexus/internal/document/markup"
	"nexus/internal/fixture/expect"
	"nexus/internal/text/note"
)

func markdownOf(t testing.TB, page string, address *url.URL) string {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Skip(err) // nested too deep
	}
	markup.Settle(root, "span.up, p i { vertical-align: super }")
	markdown, err := markup.Markdown(root, address)
	expect.Refusal(t, err, "")
	return note.Tidy(markdown)
}

func TestWhatMarkupMeansSurvives(t *testing.T) {
	const katex = `<span class="katex"><span class="katex-mathml"><math><semantics><mi>y</mi>` +
		`<annotation encoding="application/x-tex">y^2</annotation></semantics></math></span>` +
		`<span class="katex-html" aria-hidden="true">y2</span></span>`
	for _, c := range [][2]string{
		{"10<sup>6</sup> J, H<sub>2</sub>O", "10<sup>6</sup> J, H<sub>2</sub>O"},
		{`10<span style="vertical-align: super">6</span>`, "10<sup>6</sup>"},
		{`<style>.c3{color:red;vertical-align:sub}</style>H<span class=c3>2</span>O 10<span class=up>6</span>`,
			"H<sub>2</sub>O 10<sup>6</sup>"},
		{`10<span class=sup>6</span> <span class=sub>A subtitle</span>`, "10<sup>6</sup> A subtitle"},
		{"<code>2<sup>32</sup> x<sub>i</sub></code>", "`2³² x_(i)`"},
		{"<h2>Learn C#</h2><h2>Issue #</h2><h3>a<br>b</h3>", "## Learn C#\n\n## Issue \\#\n\n### a b"},
		{`word<span role=doc-pagebreak>12</span>next`, "word next"},
		{`<ol style="list-style-type: lower-alpha"><li>x</ol><ol><li></li><li>y</ol>`, "- a. x\n\n- 1\\.\n- 2\\. y"},
		{`<div role=table><div role=row><span role=columnheader>a</span><span role=cell><i title=Yes></i></span>`,
			"| a | Yes |\n|---|---|"},
		{`<img src="https://a.example/blank.gif" data-original="https://a.example/1">` +
			`<img srcset="https://a.example/2 2x">`,
			"![](https://a.example/1)![](https://a.example/2)"},
		{`<math-renderer>$a_1$</math-renderer> <mml:math><mml:msup><mml:mn>2</mml:mn>` +
			`<mml:mn>6</mml:mn></mml:msup></mml:math>`,
			"$a_1$ $2^6$"},
		{`<span class=katex><span aria-hidden=true>x2</span></span>`, "(formula)"},
		{`<pre><span data-line><span style="user-select:none">1</span>a</span>` +
			`<span style="display:block">b</span></pre>`,
			"```\na\nb\n```"},
		{"<table><tr><td><pre>1\n2</pre><td><pre>a\n  b</pre></table>", "```\na\n  b\n```"},
		{"<pre><div>go<button>Copy</button></div><div><code>a</code></div></pre>", "```\na\n```"},
		{`<del>40</del> <ins>30</ins> <s>a</s> <mark>now</mark>`, "~~40~~ <ins>30</ins> ~~a~~ ==now=="},
		{`<span style="text-decoration:line-through">40</span>`, "~~40~~"},
		{`1990<a href="#fn1">2</a> <a href="#back">↩</a>`, "1990<sup>2</sup>"},
		{`<q>so</q> <ruby>漢<rp>(</rp><rt>kan</rt></ruby>`, "“so” 漢(kan)"},
		{`<abbr title="kiln log">KL</abbr>, <abbr title="kiln log">KL</abbr>`, "KL (kiln log), KL"},
		{"<dl><dt>Slip<dd>Wet clay</dl>", "**Slip**\n\nWet clay"},
		{"<details><summary>Why</summary>So.</details>", "**Why**\n\nSo."},
		{`<ul><li><input type=checkbox checked> fired<li><input type=checkbox>glazed</ul>`,
			"- [x] fired\n- [ ] glazed"},
		{`<ol type=a start=2><li>b<li value=5>e</ol>`, "- b. b\n- e. e"},
		{`<ol reversed type=I><li>x<li>y</ol>`, "- II. x\n- I. y"},
		{`<ol start=7><li>x</ol>`, "7. x"},
		{`<p style="white-space: pre-line">roses` + "\n" + `violets`, "roses\nviolets"},
		{`<svg><text>in</text><text>out</text></svg>`, "in out"},
		{`<iframe src="https://v.example/1" title="Talk"></iframe>`, "[Talk](https://v.example/1)"},

		{"half <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> cup", `half $\frac{1}{2}$ cup`},
		{"area " + katex + ".", "area $y^2$."},
		{`<math display=block><msqrt><msub><mi>x</mi><mn>10</mn></msub></msqrt></math>`, `$$\sqrt{x_{10}}$$`},
		{`<math><mi>sin</mi><mover><mi>x</mi><mo>¯</mo></mover><mtext> 5%</mtext></math>`, `$\sin \bar{x}\text{ 5\%}$`},
		{`<math><mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts></math>`, "${}_{6}^{14}C$"},
		{`<span class="MathJax_Preview">x2</span><script type="math/tex">x^2</script>`, "$x^2$"},
		{`<script src="mathjax.js"></script><p>so \(a*b\) or $c_1$, for $5 or $6`, `so $a*b$ or $c_1$, for \$5 or \$6`},
		{`<img class="latex" src="https://f.example/1" alt="e^x">2`, "$e^x$ 2"},

		{"<div><code style='white-space: pre'>\none\ntwo\n</code></div>", "```\none\ntwo\n```"},
		{"<div><code>one<br>  two</code></div>", "```\none\n  two\n```"},
		{"<p>run <code>go\nvet</code> now", "run `go vet` now"},
		{`<pre class="language-go"><span class=line>a</span><span class=line></span><span class=line>b</span></pre>`,
			"```go\na\n\nb\n```"},
		{"<pre><code><span class=line>a</span>\n<span class=line>b</span></code></pre>", "```\na\nb\n```"},
		{"<pre><div>a</div><div>b</div><button>Copy</button></pre>", "```\na\nb\n```"},
		{"<div class=highlight-sh><table><tr><td class=linenos><pre>1\n2</pre><td><pre>a\nb</pre></table></div>",
			"```sh\na\nb\n```"},

		{"<table><caption>Fees</caption><tr><th>a<th>b<tr><td>1|2<td><ul><li>x<li>y</ul></table>",
			"Fees\n\n| a | b |\n|---|---|\n| 1\\|2 | - x<br>- y |"},
		{"<table><tr><th colspan=2>a<th>c<tr><td rowspan=2>1<td>2<td>3<tr><td>5<td>6</table>",
			"| a |  | c |\n|---|---|---|\n| 1 | 2 | 3 |\n| 1 | 5 | 6 |"},
		{"<table><tr><th>a<td><table><tr><td>1<td>2</table></table>", "| a | 1; 2 |\n|---|---|"},
		{"<table><tr><td><h2>Page</h2><td>text</table>", "## Page\n\ntext"},
	} {
		expect.Equal(t, c[0], markdownOf(t, c[0], nil), c[1])
	}
}

func TestWordsStayWords(t *testing.T) {
	for _, c := range [][2]string{
		{"[[Page]] #tag %%not%% ==so== ^id", `\[\[Page\]\] \#tag \%\%not\%\% \=\=so\=\= \^id`},
		{"it costs $5, and x > 5 &lt;b&gt;", `it costs $5, and x > 5 \<b>`},
		{"<p>1. one<p>- two<p>a<br>=", "1\\. one\n\n\\- two\n\na\n\\="},
		{`see!<a href="https://a.example">it</a>`, `see\![it](https://a.example)`},
		{`<math><annotation encoding="tex">a$ [[b]] \</annotation></math>`, `$a\$ [[b]] \ {}$`},
	} {
		expect.Equal(t, c[0], markdownOf(t, c[0], nil), c[1])
	}
}

func TestOnlyWholeAddressesStayLinks(t *testing.T) {
	const page = `<a href="b c">one</a> <a href="javascript:x()">two</a>` +
		` <img src="data:image/png;base64,AA" alt="three"> ` +
		`<img src="wait.gif" data-src="/4.png" alt="four">`
	expect.Equal(t, "with no address", markdownOf(t, page, nil), "one two three four")
	address := &url.URL{Scheme: "https", Host: "a.example", Path: "/x/y"}
	expect.Equal(t, "with one", markdownOf(t, page, address),
		"[one](https://a.example/x/b%20c) two three ![four](https://a.example/4.png)")
}

func TestSpansCannotMultiplyATable(t *testing.T) {
	page := "<table><tr><th>a" + strings.Repeat("<tr><td colspan=999999999 rowspan=999999999>x", 300)
	if size := len(markdownOf(t, page, nil)); size > 20*len(page) {
		t.Errorf("%d bytes of HTML gave %d of Markdown", len(page), size)
	}
}

func FuzzNoTextBecomesALinkOrATag(f *testing.F) {
	f.Add("[[a]] #b", "<p>%</p>")
	f.Add(">#b", "\v%")
	f.Add("#b", "a \x02%<p>\x7f%")
	f.Add("`[a](b)", "<table><tr><th>%<td><b>%</b></table><h2>%</h2>")
	f.Add("^[raw/a.md]", `<ul><li>%<sup>%</sup></ul><a href="https://a.example">%</a>`)
	f.Fuzz(func(t *testing.T, text, frame string) {
		markdown := markdownOf(t, strings.ReplaceAll(frame, "%", html.EscapeString(text)), nil)
		holdsVerbatim := strings.ContainsAny(markdown, "`$") // in code or a formula, whose rules are their own
		if parsed := note.Parse([]byte(markdown)); len(parsed.Links)+len(parsed.Tags) > 0 && !holdsVerbatim {
			t.Errorf("%q has the links %v and the tags %v", markdown, parsed.Links, parsed.Tags)
		}
	})
}
