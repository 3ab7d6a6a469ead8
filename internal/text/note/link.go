package note

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/util"

	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
)

// Form is the syntax in which a link was written.
type Form uint8

// The forms of link.
const (
	Wiki       Form = iota // [[Target]]
	Markdown               // [text](Target%20x.md), or [label]: Target%20x.md
	Angle                  // [text](<Target x.md>)
	Citation               // ^[raw/target.md]
	CanvasFile             // a whole path: a canvas's file node or background, or a base's file.path
)

// Link is a reference to a file of the vault. Links to URLs are left out.
type Link struct {
	// Target is the file's name as written; it is empty in [[#Heading]].
	Target string
	// Anchor is what follows the first "#", decoded.
	Anchor string
	// Field is the frontmatter key that holds the link, if one does.
	Field string
	Line  int
	Form  Form
	Embed bool
	// Quiet links stand in a %% comment or raw HTML: followed, but never faulted.
	Quiet bool
	// Generated links stand in the region that Nexus owns.
	Generated bool
	// Labelled links have display text of their own.
	Labelled bool
	// InTable says that a "|" in this link would have to be written "\|".
	InTable bool

	// The rest is set by a fresh parse only. isLoose marks a link in a plain field, whose offsets are within its value.
	isLoose, inAttribute bool
	quoting              quoting
	// Target stands from start to end, the anchor goes on to anchorEnd, and close is that of the closing brackets.
	start, end, anchorEnd, close int32
}

// Name returns the file name that the link asks for.
func (l Link) Name() string {
	if l.Form == Markdown || l.Form == Angle {
		return unescapeURL(l.Target)
	}
	return l.Target
}

func unescapeURL(s string) string {
	s = string(util.ResolveEntityNames(util.UnescapePunctuations([]byte(s))))
	if decoded, err := url.PathUnescape(s); err == nil {
		return decoded
	}
	return s
}

var scheme = lazy.Regexp(`^(?:[a-zA-Z][a-zA-Z0-9+.-]+:\S|//|www\.)`)

// IsURL reports whether s points outside the vault, as "https://…" and "doi:…" do.
func IsURL(s string) bool {
	mayBe := strings.ContainsRune(s, ':') || strings.HasPrefix(s, "//") || strings.HasPrefix(s, "www.")
	return mayBe && scheme.MatchString(s) // the first test spares most names the second
}

// LinksIn returns the links in one value, such as an entry of a sources field.
func LinksIn(value string) []Link {
	if !strings.Contains(value, "[[") && !strings.Contains(value, "](") {
		return nil
	}
	s := scanner{structure: &structure{Note: &Note{}, data: []byte(value), lines: lineIndex{0}}}
	s.scan(0, len(value))
	return s.Links
}

// fieldLinks returns those of the frontmatter, at any depth.
func (f *front) fieldLinks(data []byte, lines lineIndex) (links []Link) {
	nested := map[string][]yamlScalar{}
	if slices.ContainsFunc(f.fields, func(field Field) bool { return field.Shape == Nested }) {
		for _, scalar := range yamlScalars(data, byteRange{f.start, f.end}) {
			nested[scalar.topKey()] = append(nested[scalar.topKey()], scalar)
		}
	}
	for _, field := range f.fields {
		if field.Shape != Nested {
			links = append(links, plainLinks(field, field.Values...)...)
			continue
		}
		for _, scalar := range nested[field.Key] {
			for _, l := range scalar.links(data, lines) {
				l.Field = field.Key
				links = append(links, l)
			}
		}
	}
	return links
}

func plainLinks(field Field, values ...string) (links []Link) {
	for _, value := range values {
		for _, l := range LinksIn(value) {
			l.Field, l.Line = field.Key, field.Line
			l.isLoose = true
			links = append(links, l)
		}
	}
	return links
}

// ParseFile reads a note, a canvas or a base. In any other file it looks for credentials only.
func ParseFile(name string, data []byte) *Note {
	switch {
	case filename.IsNote(name):
		return Parse(data)
	case filename.IsCanvas(name):
		return parseCanvas(data)
	case filename.IsBase(name):
		return &Note{Secrets: FindSecrets(data), Links: baseLinks(data, wholeBase(data), indexLines(data))}
	}
	return &Note{Secrets: secretsInAttachment(name, data)}
}

// LinkTo writes a link to the file at p that shows label as plain text.
func LinkTo(p, label string) string { return LinkToAnchor(p, "", label) }

// LinkToAnchor is LinkTo for a heading or a ^block of the file. A link that cannot hold the anchor goes without.
func LinkToAnchor(p, anchor, label string) string {
	label = OneLine(Flatten(label))
	if strings.ContainsAny(p, "#^[]|\n") {
		return "[" + Escape(label) + "](" + strings.ReplaceAll(url.PathEscape(p), "%2F", "/") + ")"
	}
	target := p
	// Without its ".md", "a.png.md" would be read as "a.png".
	if short := filename.TrimMD(p); !strings.ContainsAny(path.Ext(short), "abcdefghijklmnopqrstuvwxyz") {
		target = short
	}
	if anchor != "" && !strings.ContainsAny(anchor, "#[]|\n") {
		target += "#" + anchor
	}
	if label == "" || label == target {
		return "[[" + target + "]]"
	}
	return "[[" + target + "|" + labelUnsafe.Replace(label) + "]]"
}

// A wikilink's label has no escapes, so what would end it or be read as markup
// gives way to a look-alike.
var labelUnsafe = strings.NewReplacer("[", "(", "]", ")", "|", "¦", "<", "‹", ">", "›", "`", "'", "%%", "%", `\`, "/")

var markdownLink = lazy.Regexp(`!?\[([^\[\]]*)\]\([^()\s]*\)`)

// Flatten replaces each link in text with the words that it shows.
func Flatten(text string) string {
	if !strings.Contains(text, "[") {
		return text
	}
	text = ReplaceWikilinks(text, func(link Wikilink, _ string) string { return link.Words() })
	return markdownLink.ReplaceAllString(text, "$1")
}
