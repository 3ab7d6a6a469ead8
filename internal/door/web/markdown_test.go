package web

import (
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"nexus/internal/fixture/testvault"
)

// FuzzRender holds that no note makes an element, an attribute or a URL that could run or load anything.
func FuzzRender(f *testing.F) {
	v := testvault.New(f, f.TempDir(), "UTC", "en")
	v.Save("n.md", "# H\n![[n]] <b>")
	v.Save("p.png", "")
	snap := v.Snapshot()
	for _, seed := range []string{"<script>x</script>", "[a](javascript:x) <javascript:x> ![b](http://x.invalid/a.png)", "> [!a] b *c*\n> d", "![[n#H|\"x]] ![[p.png|\"]]",
		"```\" onclick=\"x\n```", "|a|\n|:-|\n|b|", "x[^\"]\n\n[^\"]: y", "[r]\n\n[r]: data:x \"t\"", "# \"><i>", "<!-- a --><i><!-- b -->"} {
		f.Add(seed)
	}
	elements := strings.Fields("p a img span aside blockquote pre code em strong del ul ol li br hr h1 h2 h3 h4 h5 h6 table thead tbody tr th td input sup div")
	attributes := strings.Fields("class id href src alt loading rel align start type checked disabled role")
	f.Fuzz(func(t *testing.T, text string) {
		page := string(renderNote(snap, "n.md", []byte(text)))
		for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
			token := tokens.Token()
			if token.Type != html.TextToken && !slices.Contains(elements, token.Data) {
				t.Fatalf("%s in %s", token, page)
			}
			for _, a := range token.Attr {
				starts := func(prefix string) bool { return strings.HasPrefix(strings.ToLower(a.Val), prefix) }
				if !slices.Contains(attributes, a.Key) || a.Key == "src" && !starts("/file/") ||
					a.Key == "href" && !slices.ContainsFunc([]string{"/page/", "#", "http:", "https:", "mailto:"}, starts) {
					t.Fatalf("%s in %s", token, page)
				}
			}
		}
	})
}

func TestLayoutKeepsNeighboursNear(t *testing.T) {
	var edges [][2]int
	for i := range 60 { // two rings of thirty, and ten pages with no link
		edges = append(edges, [2]int{i, i/30*30 + (i+1)%30}, [2]int{i, i/30*30 + (i+7)%30})
	}
	places := arrange(70, edges)
	var linked, unlinked float64
	for i := range 30 {
		linked += math.Hypot(places[i].x-places[(i+1)%30].x, places[i].y-places[(i+1)%30].y)
		unlinked += math.Hypot(places[i].x-places[i+30].x, places[i].y-places[i+30].y)
	}
	if !(linked < unlinked/1.5) || math.Hypot(places[69].x, places[69].y) < 0.9 {
		t.Fatalf("linked pages are %.1f apart in all, and others %.1f", linked, unlinked)
	}
}
