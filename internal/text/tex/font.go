package tex

import (
	"strings"
	"unicode"
)

// font is a style of letters. MathML Core has each style as characters of its own, and these are where they start.
type font struct {
	capitals, greek, digits rune
	isUpright               bool
	// strays pairs the letters that Unicode had before it got the rest of the style.
	strays string
}

var (
	bold       = font{capitals: 0x1D400, greek: 0x1D6A8, digits: 0x1D7CE}
	boldItalic = font{capitals: 0x1D468, greek: 0x1D71C, digits: 0x1D7CE}
	script     = font{capitals: 0x1D49C, strays: "BℬEℰFℱHℋIℐLℒMℳRℛeℯgℊoℴ"}

	fonts = map[string]font{
		"mathrm": {isUpright: true}, "mathit": {}, "mathnormal": {},
		"mathbf": bold, "boldsymbol": boldItalic, "bm": boldItalic, "pmb": boldItalic,
		"mathcal": script, "mathscr": script,
		"mathbb":   {capitals: 0x1D538, digits: 0x1D7D8, strays: "CℂHℍNℕPℙQℚRℝZℤ"},
		"mathfrak": {capitals: 0x1D504, strays: "CℭHℌIℑRℜZℨ"},
		"mathsf":   {capitals: 0x1D5A0, digits: 0x1D7E2},
		"mathtt":   {capitals: 0x1D670, digits: 0x1D7F6},
	}
)

// greekOrder is that of each style's Greek letters.
const greekOrder = "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡϴΣΤΥΦΧΨΩ∇αβγδεζηθικλμνξοπρςστυφχψω∂ϵϑϰϕϱϖ"

func (f font) apply(text string) string { return strings.Map(f.styled, text) }

func (f font) styled(r rune) rune {
	const alphabet = 26
	_, stray, isStray := strings.Cut(f.strays, string(r))
	before, _, isGreek := strings.Cut(greekOrder, string(r))
	switch {
	case isStray && isLatin(r):
		return []rune(stray)[0]
	case f.capitals != 0 && r >= 'A' && r <= 'Z':
		return f.capitals + r - 'A'
	case f.capitals != 0 && r >= 'a' && r <= 'z':
		return f.capitals + alphabet + r - 'a'
	case f.digits != 0 && r >= '0' && r <= '9':
		return f.digits + r - '0'
	case f.greek != 0 && isGreek:
		return f.greek + rune(len([]rune(before)))
	}
	return r
}

// letter is in italics unless the font says otherwise, or it is a Greek capital or a sign.
func (f font) letter(text string) string {
	r := []rune(text)[0]
	if f.isUpright || !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.Is(unicode.Greek, r) {
		return token(`mi mathvariant="normal"`, f.apply(text))
	}
	return token("mi", f.apply(text))
}
