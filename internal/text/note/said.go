package note

import (
	"slices"
	"strings"

	"nexus/internal/text/lazy"
)

// Said returns what someone said in a chat as one block quote. Its lists, tables, bold and code still show as such.
// Nothing in it is a heading, a link, a tag, a comment, a formula or HTML, and nothing reaches past the quote.
func Said(text string) string {
	var out strings.Builder
	out.Grow(len(text) + len(text)/8)
	lines := strings.Split(Tidy(text), "\n")
	for len(lines) > 0 {
		var block string
		block, lines = cutSaid(lines)
		for line := range strings.SplitSeq(block, "\n") {
			out.WriteString(strings.TrimRight("> "+line, " ") + "\n")
		}
	}
	return out.String()
}

// cutSaid writes the first line, or the whole block of code that it opens.
func cutSaid(lines []string) (block string, rest []string) {
	words := strings.TrimLeft(lines[0], " \t")
	indent := lines[0][:len(lines[0])-len(words)]
	if !strings.HasPrefix(words, "```") {
		return saidIndent(indent) + saidLine(words), lines[1:]
	}
	language := strings.TrimLeft(words, "`")
	fence := words[:len(words)-len(language)]
	length := slices.IndexFunc(lines[1:], func(line string) bool { return strings.TrimSpace(line) == fence })
	if length < 0 || strings.ContainsAny(language, "` ") {
		return saidIndent(indent) + saidLine(words), lines[1:]
	}
	code := strings.ReplaceAll("\n"+strings.Join(lines[1:1+length], "\n"), "\n"+indent, "\n")[1:]
	if tooDeep([]byte("> "+strings.ReplaceAll(code, "\n", "\n> "))) > 0 {
		return saidLine(words), lines[1:]
	}
	if !slices.Contains(plainLanguages, language) {
		language = ""
	}
	return strings.TrimSuffix(Fence(language, code), "\n"), lines[length+2:]
}

// plainLanguages only colour a block. Others, such as dataviewjs and query, make Obsidian run it.
var plainLanguages = strings.Fields(`bash c cpp csharp css diff dockerfile go html ini java javascript js json jsx
	kotlin lua php powershell python ruby rust sh shell sql swift toml ts tsx typescript xml yaml`)

// saidIndent keeps as much as nests a list.
func saidIndent(indent string) string {
	const deepest = 16
	return strings.Repeat(" ", min(deepest, len(indent)+3*strings.Count(indent, "\t")))
}

var (
	listMarker = lazy.Regexp(`^(?:[-+*]|\d{1,9}[.)]) +`)
	// opensBlock matches up to the character that would make a line a list, a quote, a rule or an underline.
	opensBlock = lazy.Regexp(`^(\d+)([.)](?:\s|$))|^()([>=+-])`)
	// harmless is bold's marks, and code that no table can cut and no plugin runs.
	harmless = lazy.Regexp("\\*\\*|`[^`=$<|%][^`<|%]*`")
)

func saidLine(line string) string {
	const mayOpenBlock = "0123456789>=+-*"
	if strings.IndexAny(line, mayOpenBlock) != 0 { // which spares the patterns
		return saidWords(line)
	}
	marker := listMarker.FindString(line)
	words := saidWords(strings.TrimLeft(line[len(marker):], "\t "))
	if marker != "" {
		marker = strings.TrimRight(marker, " ") + " "
	}
	return marker + opensBlock.ReplaceAllString(words, `$1$3\$2$4`)
}

func saidWords(line string) string {
	isOnlyMarks := strings.Trim(line, "* \t") == ""
	if !strings.ContainsAny(line, "*`") || strings.Contains(line, "``") || isOnlyMarks {
		return Escape(line)
	}
	var out strings.Builder
	done := 0
	for _, at := range harmless.FindAllStringIndex(line, -1) {
		out.WriteString(escapeBeside(line[done:at[0]]) + line[at[0]:at[1]])
		done = at[1]
	}
	return out.String() + escapeBeside(line[done:])
}

// escapeBeside is Escape for a part of a line, whose one tilde could pair with that of another.
func escapeBeside(text string) string {
	if strings.Count(text, "~") == 1 {
		return strings.Replace(Escape(text), "~", `\~`, 1)
	}
	return Escape(text)
}
