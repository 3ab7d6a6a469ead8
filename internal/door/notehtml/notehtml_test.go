package notehtml

import (
	"slices"
	"strings"
	"testing"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/vault"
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
		"---\na: '[[n|<i>]] [b](javascript:x)'\ntags: ['\">" +
			"<i>']\nb: {c: <i>}\n---\n$\\text{<i>}$ $$\\x<i>$$ ^[<i> $a$ ^[b]]",
		"> [!a\"|b]- ==<sup>c</sup>== #t\n> - [\"] d ^id\n\n%% e\n\nf %% [![g|1x2](p.png)](//h)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parts := Render(snap, "n.md", []byte(text), Spot{Line: 1 + len(text)%3, Words: WordsOf("a b")})
		page := string(parts.Excerpt + parts.Properties + parts.Body)
		if marks := strings.Count(page, ` id="spot">`); parts.IsMarked != (marks == 1) {
			t.Errorf("%d spots in %s", marks, page)
		}
		for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
			if token := tokens.Token(); !isHarmless(token) {
				t.Fatalf("want no %s in %s", token, page)
			}
		}
	})
}

var (
	elements = strings.Fields(`p a img span aside blockquote details summary pre code em strong del ul ol ` +
		`li br hr dl dt dd
		h1 h2 h3 h4 h5 h6 table thead tbody tr th td input mark sup sub ins u kbd small
		math semantics annotation mrow mi mn mo mtext mspace mstyle mphantom mfrac msqrt mroot msub msup msubsup
		munder mover munderover mtable mtr mtd`)
	attributes = strings.Fields(`class id alt width height rel align start type checked disabled open
		display encoding mathvariant stretchy symmetric lspace rspace minsize maxsize movablelimits accent
		displaystyle scriptlevel linethickness`)
	addresses = map[string][]string{
		"src":  {"/file/"},
		"href": {"/page/", "/search?", "#", "http:", "https:", "mailto:"},
	}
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

func sampleVault(t *testing.T) *vault.Snapshot {
	v := testvault.English(t)
	v.Save("tea.md", "# Tea\n## Brewing\nHot water[^1] ^hot\n## Storing\nDry\n\n[^1]: Not boiling\n")
	v.Save("loop.md", "Again ![[loop]]")
	v.Save("cup.png", "picture")
	v.Save("Q&A.md", "")
	return v.Snapshot()
}

func shown(snap *vault.Snapshot, text string, spot Spot) string {
	page := Render(snap, "n.md", []byte(text), spot)
	return string(page.Excerpt + page.Properties + page.Body)
}

func TestWhatANoteBecomes(t *testing.T) {
	snap := sampleVault(t)
	annotated := func(tex string) string { return `x-tex">` + tex + "</annotation>" }
	for _, c := range [][]string{
		{"[[tea#Brewing|how]]", `<a href="/page/tea.md?at=Brewing#spot">how</a>`},
		{"[*how*](tea.md#%5Ehot)", `<a href="/page/tea.md?at=%5Ehot#spot"><em>how</em></a>`},
		{"[[coffee]] [[tea#Gone]]", `<span class="broken">coffee</span>`, `<a class="broken"`, "tea &gt; Gone"},
		{"[q](Q&amp;A.md) [r](https://x.invalid/?a&amp;b)", `href="/page/Q&amp;A.md"`, `/?a&amp;b"`},
		{"![[tea#Brewing]]", "<aside", "Hot water", "Not boiling", "!Dry", "!^hot", "!<h2 id"},
		{"https://x.invalid/?$top=5&$skip=1 ([a](https://x.invalid)$b$)", "?$top=5&amp;$skip=1</a>", annotated("b")},
		{"![[loop]]", "Again <a href"},
		{"![a cup|30](cup.png) ![[cup.png|30x20]]", `alt="a cup" width="30">`, `alt="cup.png" width="30" height="20"`},
		{"[![a](cup.png)](https://x.invalid)", `noopener"><img src="/file/cup.png" alt="a"></a>`},
		{"![far](https://x.invalid/a.png)", "external", "!<img"},
		{"> [!Tip] Mind\n> this", "callout-tip", `"callout-title">Mind</p>`, "<p>this"},
		{"> [!note]\n> this", `"callout-title">note</p>`},
		{"> [!faq|wide]- *Why*\n> so", `<details class="callout callout-faq"><summary`, "<em>Why</em></summary><p>so"},
		{"> [!faq]+\n> > [!bug]\n> > so", `callout-faq" open>`, "callout-bug"},
		{"a %% secret\n\n# more %% b <!-- hidden --> `%% code %%`", "a  b", "%% code %%", "!secret", "!more",
			"!hidden"},
		{"100%% sure", "100%% sure"},
		{"==a *b*== c == d", `<mark class="highlight">a <em>b</em></mark> c == d`},
		{"#tea a#b", `<a class="tag" href="/search?q=tag%3Atea">#tea</a> a#b`},
		{"a ^one\n\n|b|\n|-|\n\n^two", "<p>a</p>", "!^"},
		{"- [ ] a\n- [x] b\n- [-] c\n- [/] d", `done"><input type="checkbox" checked`,
			`dropped"><span class="state">-<`,
			`other"><span class="state">/</span> d`},
		{"a[^1] b^[see [[tea]]] c[^1][^no] ![[tea]]\n\n[^1]: own", `<li id="fn-1"><p>own`, `<li id="fn-2">see <a`,
			`c<sup class="footnote"><a href="#fn-1">1</a></sup>[^no]`, `<li id="fn-3"><p>Not boiling`},
		{"a^[tea.md#Brewing]", `<li id="fn-1"><a href="/page/tea.md?at=Brewing#spot">`},
		{"<b>x</b> 10<sup>6</sup> <sub onclick=x>y</sub>", "&lt;b&gt;", "10<sup>6</sup>", "!<sub"},
		{"# A\n# A\n## [[tea|T]]", `id="h-a"`, `id="h-a--1"`, `id="h-t"`},

		{`$a*b*c$ and $x_1 \{y_2\}$, for $5 or $6`, annotated("a*b*c"), annotated(`x_1 \{y_2\}`), "for $5 or $6",
			"!<em>"},
		{"---\na: the $b$\n---\n[[tea|the $c$]]", annotated("b"), annotated("c")},
		{"|a|b|\n|-|-|\n|$|x|$|c|", annotated("|x|"), "<td>c</td>"},
		{"a\n$$\nb\n=\n- c\n$$\n---", annotated("b\n=\n- c"), `display="block"`, "<hr>", "!<h2"},
		{"|a|b|\n|-|-|\n| $$ | x |\n|$$$|y|\n|5$|10$|\n\nPay $20 for `$HOME`", "<td>y</td>", "<td>10$</td>",
			"<code>$HOME", "!<math"},
		{"- > $$\n  > c\n  > $$", annotated("c")},
		{"> [!note] A\n> b\n> ---\n> c", `"callout-title">A</p>`},
		{"> $$\n> a \\\\\n> b\n> $$", annotated("a \\\\\nb")},
		{`$\odd{a_1} * b_2 *$`, `<code class="tex">$\odd{a_1} * b_2 *$</code>`},
		{"`$a$` <div>$b$</div>\n\n<div>$c$</div>", "<code>$a$</code>", "&lt;div&gt;$c$"},

		{"---\nby: ['[[tea]]', a*b*]\ntags: x\nat: https://x.invalid\nmore:\n  in: '[[tea]]'\n---\n",
			`<dt>by</dt><dd><a href="/page/tea.md">tea</a>, a*b*</dd>`, "#x</a>", `class="external"`,
			"in: &#39;<a href"},
		{"---\na: b: c\n---\nText", "a: b: c", "<p>Text"},
	} {
		for _, text := range []string{c[0], "\uFEFF" + strings.ReplaceAll(c[0], "\n", "\r\n")} {
			t.Run(c[0], func(t *testing.T) { expect.Text(t, shown(snap, text, Spot{}), c[1:]...) })
		}
	}
}

func TestEachLineCanBeASpot(t *testing.T) {
	snap := sampleVault(t)
	lines := [][2]string{
		{"---", "one"}, {"key: one", "one"}, {"list:", "two"}, {"- two", "two"}, {"---", "Three"},
		{"# [[tea|Three]]", "Three"}, {"four %% a", "four"}, {"secret", "secret"}, {"b %% $x$ five", "five"},
		{"**six** seven", "six seven"}, {"", "note"}, {"> [!note]-", "note"}, {"> eight", "eight"}, {"", "nine"},
		{"|nine|ten|", "nine"}, {"|-|-|", "twelve"}, {"|twelve|x[^a]|", "twelve"}, {"", "```"}, {"```", "```"},
		{"code", "code"}, {"```", "```"}, {"$$", "y"}, {"y", "y"}, {"$$", "y"}, {"[^a]: remark", "remark"},
	}
	text := ""
	for _, line := range lines {
		text += line[0] + "\n"
	}
	for i, line := range lines {
		root := testvault.Must(html.Parse(strings.NewReader(shown(snap, text, Spot{Line: i + 1}))))
		mark := dom.FindFirstNode(root, func(n *html.Node) bool { return dom.HasID(n, SpotID) })
		if mark == nil || mark.Data != "mark" || !strings.Contains(dom.CollectText(mark), line[1]) {
			t.Errorf("line %d is not marked with %q in %s", i+1, line[1], shown(snap, text, Spot{Line: i + 1}))
		}
	}
	expect.Text(t, shown(snap, text, Spot{Line: 13}), `callout-note" open>`)
	expect.Text(t, shown(snap, text, Spot{Line: 10, Words: WordsOf("tag:six the sev")}),
		`<mark class="spot"><strong>six</strong> <mark id="spot">seven</mark>`)
}

func TestALongFileIsShownAroundItsSpot(t *testing.T) {
	page := Render(nil, "log.md", []byte(strings.Repeat("a line\n", 200_000)+"the end"), Spot{Line: 200_001})
	expect.Equal(t, "it is cut", page.IsCut, true)
	expect.Text(t, string(page.Body[len(page.Body)-60:]), `id="spot">the end</mark>`)
}
