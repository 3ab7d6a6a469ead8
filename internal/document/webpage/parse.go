package webpage

import (
	"bytes"
	"cmp"
	"mime"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nexus/internal/text/lazy"
	"nexus/internal/text/message"
)

// A page is read as far as these, since its tree takes a hundred times its size.
// Scripts, styles and the pictures within it do not count.
const (
	maxTags      = 200_000
	maxTextBytes = 8 << 20
)

// closedAtOnce matches the empty elements of XHTML that in HTML would take in the rest of the page.
var closedAtOnce = lazy.Regexp(`<(script|title|style|textarea|iframe)(\s[^<>]*)?/>`)

func (p Page) parse() (root *html.Node, gaps []message.Message, err error) {
	if bytes.Contains(p.Data[:min(len(p.Data), 1024)], []byte("w3.org/1999/xhtml")) {
		p.Data = closedAtOnce.ReplaceAll(p.Data, []byte("<$1$2></$1>"))
	}
	length, declared := survey(p.Data)
	if length < len(p.Data) {
		gaps = append(gaps, message.New("only the first %d%% of the page was read, since it is so long",
			int64(length)*100/int64(len(p.Data))))
	}
	name := p.encoding(declared)
	if name == "" {
		gaps = append(gaps, message.New("the page is not UTF-8 and names no encoding, so its letters may be wrong"))
	}
	encoding, name := charset.Lookup(cmp.Or(name, "windows-1252")) // as a browser assumes
	if name == "utf-8" && !utf8.Valid(p.Data) && !isUTF16(p.Data) {
		gaps = append(gaps, message.New("the page is not the UTF-8 that it is said to be, so some letters are lost"))
	}
	decoder := unicode.BOMOverride(encoding.NewDecoder())
	root, err = html.ParseWithOptions(transform.NewReader(bytes.NewReader(p.Data[:length]), decoder),
		html.ParseOptionEnableScripting(false))
	return root, gaps, err
}

// encoding returns the server's word, or else the page's. Text that is sound UTF-8 beyond ASCII is that whatever they
// say, as after an editor has saved an old page.
func (p Page) encoding(declared string) string {
	isUTF8 := utf8.Valid(p.Data)
	_, parameters, _ := mime.ParseMediaType(p.ContentType) // a file has none
	for _, name := range []string{parameters["charset"], declared} {
		known, _ := charset.Lookup(name)
		if known != nil && (!isUTF8 || utf8.RuneCount(p.Data) == len(p.Data)) {
			return name
		}
	}
	if isUTF8 || isUTF16(p.Data) { // whose byte-order mark the library goes by
		return "utf-8"
	}
	return ""
}

func isUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(data, []byte{0xFE, 0xFF})
}

var declaration = lazy.Regexp(`(?i)^<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?([\w:.-]+)`)

// survey returns how much of a page is within the limits, and the encoding that it declares anywhere in that.
func survey(data []byte) (length int, declared string) {
	if isUTF16(data) { // in which the tokenizer would see no tags
		return min(len(data), maxTextBytes/2), ""
	}
	tokens := html.NewTokenizer(bytes.NewReader(data))
	var spent budget
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		size := len(tokens.Raw())
		if kind != html.TextToken && declared == "" {
			declared = encodingIn(tokens.Raw())
		}
		if fitting := spent.take(kind, tokens); fitting < size {
			return length + fitting, declared
		}
		length += size
	}
	return len(data), declared
}

// budget is what the tokens so far will cost as a tree.
type budget struct {
	tags, text int
	// isUnseen is set in a script or a style, and keepsBreaks once a style may make an element of each line.
	isUnseen, keepsBreaks bool
}

// take returns how many bytes of a token are within the limits.
func (b *budget) take(kind html.TokenType, tokens *html.Tokenizer) (fitting int) {
	raw := tokens.Raw()
	if kind == html.TextToken {
		return b.takeText(raw)
	}
	b.keepsBreaks = b.keepsBreaks || bytes.Contains(raw, []byte("white-space"))
	name, hasAttribute := tokens.TagName()
	b.isUnseen = kind == html.StartTagToken && (string(name) == "script" || string(name) == "style")
	if string(name) == "noscript" {
		tokens.NextIsNotRawText()
	}
	const attributesATag = 4
	attributes := 0
	for ; hasAttribute; attributes++ {
		_, _, hasAttribute = tokens.TagAttr()
	}
	if kind != html.EndTagToken {
		b.tags += 1 + attributes/attributesATag
	}
	if b.tags > maxTags {
		return 0
	}
	return len(raw)
}

func (b *budget) takeText(raw []byte) (fitting int) {
	if b.isUnseen {
		return len(raw)
	}
	isBroken := b.keepsBreaks && len(bytes.TrimSpace(raw)) > 0
	for i, c := range raw {
		if c == '$' || c == '\\' || c == '\n' && isBroken { // a formula or a line may become an element
			b.tags++
		}
		b.text++
		if b.tags > maxTags || b.text > maxTextBytes {
			return i
		}
	}
	return len(raw)
}

func encodingIn(tag []byte) string {
	m := declaration.FindSubmatch(tag)
	if m == nil || strings.HasPrefix(strings.ToLower(string(m[1])), "utf-16") { // which could not have been read so far
		return ""
	}
	return string(m[1])
}
