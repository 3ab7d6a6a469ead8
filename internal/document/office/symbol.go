package office

import (
	"strconv"
	"unicode"
)

// The characters of the font Symbol from the codes 0x20 and 0xA0 on, as far as they are whole signs.
const (
	lowerSymbols = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
	upperSymbols = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑"
)

// wingdings are those that say something in a text.
var wingdings = map[rune]rune{
	0x4A: '☺', 0x4C: '☹', 0x6F: '☐', 0xA8: '☐', 0xDF: '←', 0xE0: '→', 0xE8: '→', 0xFB: '✗', 0xFC: '✓', 0xFD: '☒',
	0xFE: '☑',
}

// symbol returns the character that Insert > Symbol has put in by its place in a font.
// One that is unknown leaves a mark.
func symbol(font, hexadecimal string) string {
	number, _ := strconv.ParseUint(hexadecimal, 16, 16) // a malformed one is unknown
	code, place := rune(number), rune(number&0xFF)
	lower, upper := []rune(lowerSymbols), []rune(upperSymbols)
	switch {
	case font == "Symbol" && place >= 0x20 && int(place-0x20) < len(lower):
		return string(lower[place-0x20])
	case font == "Symbol" && place >= 0xA0 && int(place-0xA0) < len(upper):
		return string(upper[place-0xA0])
	case font == "Wingdings" && wingdings[place] != 0:
		return string(wingdings[place])
	case unicode.IsGraphic(code):
		return string(code)
	}
	return string(unicode.ReplacementChar)
}
