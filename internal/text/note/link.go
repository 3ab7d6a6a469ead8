package note

import (
	"bytes"
	"encoding/json"
	"net/url"
	"path"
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
	Markdown               // [text](Target%20x.md)
	Angle                  // [text](<Target x.md>)
	Citation               // ^[raw/target.md]
	CanvasFile             // a canvas's file node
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

	start, end, close int32 // of Target and of the closing brackets; set by a fresh parse only
}

// Name returns the file name that the link asks for.
func (l Link) Name() string {
	if l.Form == Markdown || l.Form == Angle {
		return unescapeURL(l.Target)
	}
	return l.Target
}

func unescapeURL(s string) string {
	s = string(util.UnescapePunctuations([]byte(s)))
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
	s := scanner{note: &Note{}, data: []byte(value), lines: lineIndex{0}}
	s.scan(0, len(value))
	return s.note.Links
}

func fieldLinks(fields Fields) []Link {
	var links []Link
	for _, f := range fields {
		if f.Shape == Nested {
			continue
		}
		for _, value := range f.Values {
			for _, l := range LinksIn(value) {
				l.Field, l.Line = f.Key, f.Line
				links = append(links, l)
			}
		}
	}
	return links
}

// ParseFile reads a note or a canvas. In any other file it looks for credentials only.
func ParseFile(name string, data []byte) *Note {
	switch {
	case filename.IsNote(name):
		return Parse(data)
	case !filename.IsCanvas(name):
		return &Note{Secrets: secretsInAttachment(name, data)}
	}
	n := &Note{Secrets: FindSecrets(data)}
	if len(bytes.TrimSpace(data)) > 0 && !json.Valid(bytes.TrimPrefix(data, []byte(bom))) {
		n.Unreadable = Mark{1, "the canvas is not valid JSON; restore it from history"}
	}
	lines := indexLines(data)
	for _, c := range canvasStrings(data) {
		links := []Link{{Target: c.value, Form: CanvasFile, Embed: true}}
		if !c.isFile {
			links = Parse([]byte(c.value)).Links
		}
		for _, l := range links {
			l.Line = lines.at(c.start)
			n.Links = append(n.Links, l)
		}
	}
	return n
}

// canvasString is a file node's path or a card's text, and its JSON literal's place.
type canvasString struct {
	value      string
	isFile     bool
	start, end int
}

var canvasKey = lazy.Regexp(`"(file|text)"\s*:\s*("(?:[^"\\]|\\.)*")`)

func canvasStrings(data []byte) []canvasString {
	var found []canvasString
	for _, m := range canvasKey.FindAllSubmatchIndex(data, -1) {
		c := canvasString{isFile: string(data[m[2]:m[3]]) == "file", start: m[4], end: m[5]}
		if json.Unmarshal(data[c.start:c.end], &c.value) == nil && c.value != "" {
			found = append(found, c)
		}
	}
	return found
}

// Retarget is a link's new destination. The zero value leaves a link alone.
type Retarget struct {
	// Name is the file name to ask for. It is encoded to suit the link's form.
	Name string
	// Label becomes the display text of a wikilink that has none.
	Label string
}

// Relink rewrites the targets of a note's or canvas's links and nothing else.
func Relink(name string, data []byte, to func(Link) Retarget) ([]byte, error) {
	if filename.IsCanvas(name) {
		return relinkCanvas(data, to)
	}
	n := Parse(data)
	var inBody []Link
	for _, l := range n.Links {
		if l.Field == "" {
			inBody = append(inBody, l)
		}
	}
	data = rewrite(data, inBody, to)
	var err error
	for _, f := range n.Fields {
		if f.Shape == Nested {
			continue
		}
		data, err = MapItems(data, f.Key, func(value string) string {
			links := LinksIn(value)
			for i := range links {
				links[i].Field, links[i].Line = f.Key, f.Line
			}
			return string(rewrite([]byte(value), links, to))
		})
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

func relinkCanvas(data []byte, to func(Link) Retarget) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	at := 0
	for _, c := range canvasStrings(data) {
		links := []Link{{Target: c.value, Form: CanvasFile, Embed: true, end: int32(len(c.value))}}
		if !c.isFile {
			links = Parse([]byte(c.value)).Links
		}
		value := string(rewrite([]byte(c.value), links, func(l Link) Retarget {
			if l.Field != "" {
				return Retarget{}
			}
			return to(l)
		}))
		if value == c.value {
			continue
		}
		out.Write(data[at:c.start])
		if err := encoder.Encode(value); err != nil {
			return nil, err
		}
		out.Truncate(out.Len() - 1) // the encoder's newline
		at = c.end
	}
	return append(out.Bytes(), data[at:]...), nil
}

func rewrite(data []byte, links []Link, to func(Link) Retarget) []byte {
	var out []byte
	at := int32(0)
	for _, l := range links {
		r := to(l)
		if r.Name == "" || r.Name == l.Name() || l.start < at {
			continue
		}
		out = append(out, data[at:l.start]...)
		out = append(out, l.encode(r.Name)...)
		at = l.end
		if r.Label != "" && l.Form == Wiki && !l.Labelled && !l.Embed {
			out = append(out, data[at:l.close]...)
			if l.InTable {
				out = append(out, '\\')
			}
			out = append(out, "|"+r.Label...)
			at = l.close
		}
	}
	if out == nil {
		return data
	}
	return append(out, data[at:]...)
}

var urlUnsafe = strings.NewReplacer(
	"%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23", "<", "%3C", ">", "%3E", "|", "%7C",
)

func (l Link) encode(name string) string {
	switch l.Form {
	case Markdown:
		return urlUnsafe.Replace(name)
	case Angle:
		return strings.ReplaceAll(name, "%", "%25")
	default:
		return name
	}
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
