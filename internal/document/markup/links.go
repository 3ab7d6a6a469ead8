package markup

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
)

// resolveLinks leaves only the links and pictures that have a whole address.
// Any other would lead to whatever file of the vault has that name.
func resolveLinks(root *html.Node, address *url.URL) {
	for _, n := range dom.FindAllNodes(root, Named("a", "img")) {
		if Is(n, "a") {
			n.Attr = []html.Attribute{{Key: "href", Val: whole(Attr(n, "href"), address)}}
			continue
		}
		source := sourceOf(n, address)
		if source == "" || strings.HasPrefix(Attr(n, "class"), "emoji") {
			dom.ReplaceNode(n, Words(Attr(n, "alt")))
		} else {
			With(n, "src", source)
		}
	}
}

// sourceOf looks further, since a page that loads its pictures late has a stand-in for a source.
func sourceOf(picture *html.Node, address *url.URL) (source string) {
	for _, key := range []string{"data-src", "data-lazy-src", "data-original", "src"} {
		source = cmp.Or(source, whole(Attr(picture, key), address))
	}
	sizes := cmp.Or(Attr(picture, "srcset"), Attr(picture, "data-srcset"))
	if Is(picture.Parent, "picture") {
		sizes = cmp.Or(sizes, Attr(Find(picture.Parent, "source"), "srcset"))
	}
	first, _, _ := strings.Cut(strings.TrimSpace(sizes), " ")
	return cmp.Or(source, whole(strings.TrimSuffix(first, ","), address))
}

var (
	schemes        = []string{"http", "https", "ftp", "mailto", "tel"}
	unsafeInTarget = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C",
		"[", "%5B", "]", "%5D", "`", "%60", "$", "%24")
)

func whole(reference string, address *url.URL) string {
	reference = strings.TrimSpace(reference)
	target, err := url.Parse(reference)
	if err != nil || reference == "" {
		return ""
	}
	if address != nil {
		target = address.ResolveReference(target)
	}
	if !slices.Contains(schemes, target.Scheme) || target.Host+target.Opaque == "" {
		return ""
	}
	target.User = nil
	return unsafeInTarget.Replace(target.String())
}
