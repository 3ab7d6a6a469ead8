package tex

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nexus/internal/text/lazy"
)

// This file reads a run of symbols, each with its scripts.

// atom is one element, which may take scripts.
type atom struct {
	markup string
	// hasLimits puts its scripts below and above it.
	hasLimits bool
	// isFunction is a name such as log, which stands a little apart from its neighbours.
	isFunction bool
}

var endsRun = []string{"", "}", "&", `\\`, `\cr`, `\end`, `\right`}

// run reads up to the end of a group, a cell or a row, or to one of some other tokens.
func (p *parser) run(others ...string) string {
	outer := p.font
	defer func() { p.font = outer }()
	var out strings.Builder
	for next := p.peek(); !slices.Contains(endsRun, next) && !slices.Contains(others, next); next = p.peek() {
		if fraction := infixes[next]; fraction != nil {
			p.next()
			return fraction(row(out.String()),
				p.nested(func() atom { return atom{markup: row(p.run(others...))} }).markup)
		}
		base := p.atom()
		if base.isFunction && out.Len() > 0 && !strings.HasSuffix(out.String(), "</mo>") {
			out.WriteString(thinSpace)
		}
		out.WriteString(p.scripted(base))
		if base.isFunction && !slices.Contains([]string{"(", "[", `\left`}, p.peek()) {
			out.WriteString(thinSpace)
		}
	}
	return out.String()
}

var thinSpace = space("0.17")

// nested bounds how deep a formula goes, and with that the cost of setting it.
func (p *parser) nested(read func() atom) atom {
	const deepest = 60
	if p.depth == deepest {
		return p.fail()
	}
	p.depth++
	defer func() { p.depth-- }()
	return read()
}

var number = lazy.Regexp(`^\d+(?:\.\d+)?`)

func (p *parser) atom() atom {
	switch digits := number.FindString(p.rest); {
	case digits != "":
		p.rest = p.rest[len(digits):]
		return atom{markup: token("mn", p.font.apply(digits))}
	case strings.ContainsAny(p.peek()[:1], "^_'"): // a script with no base
		return atom{markup: row()}
	}
	return p.single()
}

// argument reads a group or one token, so that x^12 raises only the 1.
func (p *parser) argument() string { return p.single().markup }

func (p *parser) single() atom {
	return p.nested(func() atom {
		next := p.next()
		switch {
		case next == "{":
			defer p.expect("}")
			return atom{markup: row(p.run())}
		case slices.Contains(endsRun, next), strings.ContainsAny(next[:1], "^_#$"):
			return p.fail()
		case next[0] == '\\':
			return p.command(next[1:])
		}
		return p.character(next)
	})
}

// spelled holds the characters that stand for another.
var spelled = map[string]string{"-": "−", "*": "∗"}

func (p *parser) character(text string) atom {
	r, _ := utf8.DecodeRuneInString(text)
	switch {
	case text == "~":
		return atom{markup: space("0.33")}
	case unicode.IsDigit(r):
		return atom{markup: token("mn", p.font.apply(text))}
	case unicode.IsLetter(r):
		return atom{markup: p.font.letter(text)}
	case spelled[text] != "":
		return operator(spelled[text])
	case text == ":" && strings.HasPrefix(p.rest, "="):
		return operator(text + p.next())
	}
	return operator(text)
}

// operator keeps a bracket at its size, as TeX does, and gives it and a slash no space of their own.
func operator(sign string) atom {
	if strings.Contains("()[]{}|‖⟨⟩⌊⌋⌈⌉/.", sign) {
		return atom{markup: token(`mo stretchy="false" lspace="0" rspace="0"`, sign)}
	}
	return atom{markup: token(`mo stretchy="false"`, sign)}
}

// scripted reads the scripts that follow a base.
func (p *parser) scripted(base atom) string {
	var below, above, primes string
	for {
		switch {
		case p.takes(`\limits`):
			base.hasLimits = true
			base.markup = strings.Replace(base.markup, `movablelimits="true"`, `movablelimits="false"`, 1)
		case p.takes(`\nolimits`):
			base.hasLimits = false
		case p.takes("'"):
			primes += "′"
		case below == "" && p.takes("_"):
			below = p.argument()
		case above == "" && p.takes("^"):
			above = p.argument()
		default:
			if primes != "" {
				above = row(token(`mo lspace="0" rspace="0"`, primes), above)
			}
			return base.with(below, above)
		}
	}
}

func (a atom) with(below, above string) string {
	lower, upper, both := "msub", "msup", "msubsup"
	if a.hasLimits {
		lower, upper, both = "munder", "mover", "munderover"
	}
	switch {
	case below != "" && above != "":
		return element(both, a.markup, below, above)
	case below != "":
		return element(lower, a.markup, below)
	case above != "":
		return element(upper, a.markup, above)
	}
	return a.markup
}
