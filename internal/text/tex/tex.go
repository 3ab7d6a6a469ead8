// Package tex sets a formula as MathML Core, which browsers show with no script or font of ours.
package tex

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Placing says whether a formula stands in its line or apart, as MathML names that.
type Placing string

// The placings.
const (
	InLine Placing = "inline"
	Apart  Placing = "block"
)

// MathML returns a math element, with the TeX as its annotation.
// It is false for TeX that is malformed or has a command that is not known here, since a guess could change its sense.
func MathML(source string, placing Placing) (markup string, ok bool) {
	p := parser{rest: source}
	content := p.rows().stacked()
	if p.failed || p.rest != "" {
		return "", false
	}
	annotation := `<annotation encoding="application/x-tex">` + html.EscapeString(source) + "</annotation>"
	return `<math display="` + string(placing) + `"><semantics>` + row(content, p.tag) + annotation +
		"</semantics></math>", true
}

// parser reads on after a failure, and what it then returns is of no use.
type parser struct {
	rest   string
	failed bool
	depth  int
	font   font
	// tag is the equation's number.
	tag string
}

func (p *parser) fail() atom {
	p.failed, p.rest = true, ""
	return atom{}
}

// peek returns the next command or character, past spaces and comments. At the end it is empty.
func (p *parser) peek() string {
	p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	for strings.HasPrefix(p.rest, "%") {
		_, p.rest, _ = strings.Cut(p.rest, "\n")
		p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	}
	name, isCommand := strings.CutPrefix(p.rest, `\`)
	_, size := utf8.DecodeRuneInString(name)
	if isCommand {
		size = 1 + max(size, len(name)-len(strings.TrimLeftFunc(name, isLatin)))
	}
	return p.rest[:size]
}

func isLatin(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }

func (p *parser) next() string {
	token := p.peek()
	p.rest = p.rest[len(token):]
	return token
}

func (p *parser) takes(token string) bool {
	if p.peek() != token {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(token string) {
	if !p.takes(token) {
		p.fail()
	}
}

// verbatim returns an argument as it is written.
func (p *parser) verbatim() string {
	if !p.takes("{") {
		return p.next()
	}
	for i, depth := 0, 1; i < len(p.rest); i++ {
		switch p.rest[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			text := p.rest[:i]
			p.rest = p.rest[i+1:]
			return text
		}
	}
	p.fail()
	return ""
}

// element takes a tag that may have attributes.
func element(tag string, children ...string) string {
	name, _, _ := strings.Cut(tag, " ")
	return "<" + tag + ">" + strings.Join(children, "") + "</" + name + ">"
}

func row(children ...string) string { return element("mrow", children...) }

func token(tag, text string) string { return element(tag, html.EscapeString(text)) }

func space(width string) string { return element(`mspace width="` + width + `em"`) }
