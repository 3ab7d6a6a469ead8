package office

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/html"

	"nexus/internal/document/markup"
	"nexus/internal/text/lazy"
)

// numberFormat is what Excel's format says that a number is. How it rounds and groups digits is left out.
type numberFormat struct {
	hasDate, hasTime, isDuration, isPercent bool
	// before and after are a currency or other words that stand with the number.
	before, after string
	// mask is that of a code with leading zeros, such as 000-00. isWord is set where words stand for the number.
	mask   string
	isWord bool
	// others are the formats of a negative number and of zero, if they have their own.
	others []numberFormat
}

// builtInFormat returns the code of a format that files only give the number of.
func builtInFormat(id int) string {
	switch {
	case id == 9, id == 10:
		return "0%"
	case id >= 14 && id <= 17, id >= 27 && id <= 31, id == 36, id >= 50 && id <= 58:
		return "yyyy"
	case id >= 18 && id <= 21, id >= 32 && id <= 35, id == 45, id == 47:
		return "h:mm"
	case id == 22:
		return "yyyy h:mm"
	case id == 46:
		return "[h]:mm"
	}
	return ""
}

func readNumberFormats(styles *html.Node) (formats []numberFormat) {
	codes := map[int]string{}
	for _, own := range all(markup.Find(styles, "numFmts"), "numFmt") {
		codes[markup.Number(own, "numFmtId", 0)] = markup.Attr(own, "formatCode")
	}
	known := map[int]numberFormat{}
	for _, style := range children(markup.Find(styles, "cellXfs"), "xf") {
		id := markup.Number(style, "numFmtId", 0)
		if _, isKnown := known[id]; !isKnown {
			known[id] = parseNumberFormat(cmp.Or(codes[id], builtInFormat(id)))
		}
		formats = append(formats, known[id])
	}
	return formats
}

// literal matches what a format shows as it stands, or does not show: words, a currency, a colour, or padding.
var literal = lazy.Regexp(`"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\\(.)|([$€£¥₽])|\[[^\]]*\]|[_*].`)

var (
	formatSection = lazy.Regexp(`(?:"[^"]*"|\\.|[^;])*;?`)
	elapsed       = lazy.Regexp(`(?i)\[(?:h+|m+|s+)\]`)
	// scaled matches a format that shows thousands or millions, whose words do not go with the whole number.
	scaled = lazy.Regexp(`[0#?],+(?:$|[^0#?,])`)
	mask   = lazy.Regexp(`^\(?0[0 ()-]*$`)
)

func parseNumberFormat(code string) numberFormat {
	const longestCode = 255
	sections := formatSection.Compiled().FindAllString(code[:min(len(code), longestCode)], 3)
	f := parseSection(sections[0])
	if !strings.ContainsAny(code, "<>=") { // a condition, by which the sections are chosen otherwise
		for _, section := range sections[1:] {
			f.others = append(f.others, parseSection(section))
		}
	}
	return f
}

func parseSection(code string) (f numberFormat) {
	code = strings.TrimSuffix(code, ";")
	bare := strings.ReplaceAll(strings.ToLower(literal.ReplaceAllString(code, "")), "general", "#")
	for _, at := range literal.FindAllStringIndex(code, -1) {
		words := strings.Join(literal.FindStringSubmatch(code[at[0]:at[1]])[1:], "")
		if strings.Trim(literal.ReplaceAllString(code[:at[0]], ""), " (-") == "" {
			f.before += words
		} else {
			f.after += words
		}
	}
	f.before, f.after = strings.TrimLeft(f.before, " -("), strings.Trim(f.after, " -()")
	f.isDuration = elapsed.MatchString(code)
	f.hasTime = strings.ContainsAny(bare, "hs")
	f.hasDate = strings.ContainsAny(bare, "yd") || strings.Contains(bare, "m") && !f.hasTime
	f.isPercent = strings.Contains(bare, "%")
	f.isWord = strings.TrimSpace(bare) == "" && f.hasWords()
	if scaled.MatchString(bare) {
		f.before, f.after = "", ""
	}
	for _, candidate := range []string{bare, strings.ReplaceAll(code, `\`, "")} {
		if mask.MatchString(candidate) {
			f.mask = candidate
		}
	}
	return f
}

func (f numberFormat) hasWords() bool {
	return strings.ContainsFunc(f.before+f.after, unicode.IsLetter)
}

func (f numberFormat) show(value string, startsLate bool) string {
	const lastDay = 2958466 // of the year 9999
	number, err := strconv.ParseFloat(value, 64)
	isDays := err == nil && number >= 0 && number < lastDay
	switch {
	case err != nil:
		return value
	case isDays && f.isDuration:
		seconds := int64(math.Round(number * secondsADay))
		return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	case isDays && (f.hasDate || f.hasTime):
		return f.moment(number, startsLate)
	case f.isPercent:
		return digitsOf(100*number) + "%"
	}
	switch {
	case number < 0 && len(f.others) > 0 && f.others[0].before+f.others[0].after != f.before+f.after &&
		f.others[0].hasWords(): // which stand for the sign, as DR does
		return f.others[0].withWords(-number)
	case number == 0 && len(f.others) > 1 && f.others[1].isWord:
		return f.others[1].withWords(number)
	}
	return f.withWords(number)
}

func (f numberFormat) withWords(number float64) string {
	digits := digitsOf(math.Abs(number))
	switch missing := strings.Count(f.mask, "0") - len(digits); {
	case f.isWord:
		return strings.TrimSpace(f.before)
	case number < 0:
		f.before = "-" + f.before
	case missing >= 0 && number == math.Trunc(number):
		digits = filled(f.mask, strings.Repeat("0", missing)+digits)
	}
	return strings.TrimSpace(f.before + digits + " " + f.after)
}

// filled puts a digit in the place of each zero of a mask.
func filled(mask, digits string) string {
	return strings.Map(func(r rune) rune {
		if r == '0' {
			r, digits = rune(digits[0]), digits[1:]
		}
		return r
	}, mask)
}

const secondsADay = 24 * 60 * 60

func (f numberFormat) moment(days float64, startsLate bool) string {
	const leapDayThatWasNot = 60 // Excel has a 29 February 1900
	dayZero := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	switch {
	case startsLate:
		dayZero = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	case days < leapDayThatWasNot:
		dayZero = dayZero.AddDate(0, 0, 1)
	}
	at := time.Unix(dayZero.Unix()+int64(math.Round(days*secondsADay)), 0).UTC()
	clock := strings.TrimSuffix(at.Format(time.TimeOnly), ":00")
	switch {
	case !f.hasDate:
		return clock
	case !f.hasTime:
		return at.Format(time.DateOnly)
	}
	return at.Format(time.DateOnly) + " " + clock
}

// digitsOf writes a number with the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3.
func digitsOf(number float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64) // it has just been written
	if size := math.Abs(rounded); size >= 1e21 || size < 1e-9 {
		return strconv.FormatFloat(rounded, 'g', -1, 64)
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// shortest is digitsOf for a text that may be a number with a fraction.
func shortest(text string) string {
	if !strings.Contains(text, ".") {
		return text
	}
	return numberFormat{}.show(text, false)
}
