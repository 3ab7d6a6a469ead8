package tex

import (
	"slices"
	"strings"

	"nexus/internal/text/lazy"
)

// command reads what a name, without its backslash, stands for.
func (p *parser) command(name string) atom {
	if found, isSymbol := p.symbol(name); isSymbol {
		return found
	}
	if style, isFont := fonts[name]; isFont {
		outer := p.font
		defer func() { p.font = outer }()
		p.font = style
		return atom{markup: p.argument()}
	}
	switch name {
	case "operatorname":
		hasLimits := p.takes("*")
		return function(p.words(), hasLimits)
	case "mathop":
		return atom{markup: p.argument(), hasLimits: true, isFunction: true}
	case "underbrace":
		return atom{markup: element("munder", p.argument(), token("mo", "⏟")), hasLimits: true}
	case "overbrace":
		return atom{markup: element("mover", p.argument(), token("mo", "⏞")), hasLimits: true}
	}
	return atom{markup: p.construct(name)}
}

func fraction(above, below string) string { return element("mfrac", above, below) }

func stack(above, below string) string { return element(`mfrac linethickness="0"`, above, below) }

func binomial(above, below string) string { return fenced("(", stack(above, below), ")") }

var infixes = map[string]func(above, below string) string{`\over`: fraction, `\atop`: stack, `\choose`: binomial}

const asDisplay, asText = `mstyle displaystyle="true" scriptlevel="0"`, `mstyle displaystyle="false"`

// construct reads a command with its arguments.
func (p *parser) construct(name string) string {
	switch name {
	case "frac":
		return fraction(p.argument(), p.argument())
	case "dfrac", "cfrac":
		return element(asDisplay, fraction(p.argument(), p.argument()))
	case "tfrac":
		return element(asText, fraction(p.argument(), p.argument()))
	case "binom", "dbinom", "tbinom":
		return binomial(p.argument(), p.argument())
	case "sqrt":
		if degree := p.optional(); degree != "" {
			return element("mroot", p.argument(), degree)
		}
		return element("msqrt", p.argument())
	case "overset", "stackrel":
		above := p.argument()
		return element("mover", p.argument(), above)
	case "underset":
		below := p.argument()
		return element("munder", p.argument(), below)
	case "underline":
		return element(`mrow class="underline"`, p.argument())
	case "overline":
		return element(`mrow class="overline"`, p.argument())
	case "boxed":
		return element(`mrow class="boxed"`, p.argument())
	case "phantom":
		return element("mphantom", p.argument())
	case "mathrel", "mathbin", "mathord":
		return p.argument()
	case "xrightarrow", "xleftarrow":
		arrow := atom{markup: token("mo", operators()[name[1:]]), hasLimits: true}
		return arrow.with(p.optional(), row(thinSpace, p.argument(), thinSpace))
	case "not":
		return p.negated()
	case "pmod":
		return row(space("1"), fenced("(", token("mi", "mod")+space("0.33")+p.argument(), ")"))
	case "text", "textrm", "textnormal", "mbox", "textbf", "textit", "texttt", "textsf":
		return p.text(name)
	}
	return p.layout(name)
}

// layout reads a command that arranges or marks what follows it.
func (p *parser) layout(name string) string {
	switch name {
	case "left":
		return p.betweenFences()
	case "middle":
		return fence(p.delimiter(), "")
	case "begin":
		return p.environment(p.verbatim())
	case "substack":
		p.expect("{")
		defer p.expect("}")
		return p.rows().table("")
	case "displaystyle":
		return element(asDisplay, p.run())
	case "textstyle":
		return element(asText, p.run())
	case "rm", "bf", "cal", "it":
		p.font = fonts["math"+name]
	case "tag":
		p.takes("*")
		p.tag = space("2") + token("mtext", "("+p.words()+")")
	case "label", "color":
		p.verbatim()
	case "textcolor":
		p.verbatim()
		return p.argument()
	case "nonumber", "notag", "hline":
	default:
		return p.decorated(name)
	}
	return row()
}

var bracketSizes = map[string]string{"big": "1.2", "Big": "1.6", "bigg": "2.1", "Bigg": "2.5"}

// decorated reads an accent, or a bracket of a given size.
func (p *parser) decorated(name string) string {
	if size := bracketSizes[strings.TrimRight(name, "lrm")]; size != "" {
		return fence(p.delimiter(), ` minsize="`+size+`em" maxsize="`+size+`em"`)
	}
	accent := accents()[name]
	switch {
	case accent == "":
		return p.fail().markup
	case strings.HasPrefix(name, "wide"), strings.HasPrefix(name, "over"):
		return element(`mover accent="true"`, p.argument(), token("mo", accent))
	}
	return element(`mover accent="true"`, p.argument(), token(`mo stretchy="false"`, accent))
}

// optional reads an argument in square brackets, or returns "".
func (p *parser) optional() string {
	if !p.takes("[") {
		return ""
	}
	defer p.expect("]")
	return row(p.run("]"))
}

func (p *parser) negated() string {
	const stroke = "\u0338"
	sign, isOperator := strings.CutSuffix(p.argument(), "</mo>")
	if !isOperator {
		p.fail()
	}
	return sign + stroke + "</mo>"
}

func (p *parser) betweenFences() string {
	opening := p.delimiter()
	content := p.run()
	p.expect(`\right`)
	return fenced(opening, content, p.delimiter())
}

// delimiter returns the sign of one, which for a full stop is none.
func (p *parser) delimiter() string {
	next := p.next()
	name, isCommand := strings.CutPrefix(next, `\`)
	switch {
	case isCommand && operators()[name] != "":
		return operators()[name]
	case next == "<":
		return "⟨"
	case next == ">":
		return "⟩"
	case slices.Contains([]string{"(", ")", "[", "]", "|", "/"}, next):
		return next
	case next != ".":
		p.fail()
	}
	return ""
}

func fence(sign, attributes string) string {
	if sign == "" {
		return row()
	}
	return token(`mo stretchy="true" symmetric="true" lspace="0" rspace="0"`+attributes, sign)
}

func fenced(opening, content, closing string) string {
	return row(fence(opening, ""), content, fence(closing, ""))
}

var (
	escapedInText = lazy.Regexp(`\\[^a-zA-Z]|[{}~]`)
	commandInText = lazy.Regexp(`(?:^|[^\\])(?:\\[a-zA-Z]|\$)`)
)

// words reads an argument that is text.
func (p *parser) words() string {
	written := p.verbatim()
	if commandInText.MatchString(written) {
		p.fail()
	}
	plain := escapedInText.ReplaceAllStringFunc(written, func(mark string) string {
		if mark == "~" || spaces()[mark[1:]] != "" {
			return " "
		}
		return mark[1:]
	})
	return strings.NewReplacer(" ", "\u00a0", "\n", "\u00a0").Replace(plain) // MathML would trim a space
}

func (p *parser) text(command string) string { return token(`mtext class="`+command+`"`, p.words()) }
