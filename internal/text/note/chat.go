package note

import (
	"strings"

	"nexus/internal/text/lazy"
)

var (
	chatHeading = lazy.Regexp(`^(#+) +`)
	chatBullet  = lazy.Regexp(`^(\s*)[-*+] +(?:\[([ xX])\] +)?`)
	// chatID matches an id that ends a line, as code or as a link to its record.
	chatID = lazy.Regexp(" (?:`[0-9a-f]{8}`|\\[\\[[^\\]|]*\\|[0-9a-f]{8}\\]\\])$")
	// chatRule matches the name of a lint rule, between its words and its first page.
	chatRule   = lazy.Regexp(" `[a-z-]+`(: \\[\\[)")
	chatMarkup = lazy.Regexp(strings.Join([]string{
		`\\.`, // an escaped character
		"(?:: )?(?:``.+?``|`[^`]+`)",
		`!?\[\[.+?\]\]`,
		`!?\[[^\[\]]*\]\([^()\s]*\)`,
		between("~~"), between("=="), between(`\*\*`), between(`\*`), `\b` + between("_") + `\b`,
	}, "|"))
)

// between is the pattern of a text that has a mark on each side, no space beside those, and no more of them within.
func between(mark string) string {
	inner := `(?:\\.|[^\\` + mark + `])`
	edge := `(?:\\.|[^\s\\` + mark + `])`
	return mark + edge + "(?:" + inner + "*" + edge + ")?" + mark
}

// ForChat returns a note that Nexus wrote as plain text, for a messenger that knows no wikilinks and no ids.
func ForChat(data []byte) string {
	body, _ := Body(data)
	var lines []string
	for line := range strings.Lines(string(body)) {
		line = strings.TrimRight(line, " \r\n")
		if line != RegionBegin && line != RegionEnd {
			lines = append(lines, chatLine(line))
		}
	}
	return Tidy(strings.Join(lines, "\n")) + "\n"
}

func chatLine(line string) string {
	if m := chatHeading.FindStringSubmatch(line); m != nil {
		title := chatText(line[len(m[0]):])
		if len(m[1]) > 1 {
			title += ":"
		}
		return title
	}
	lead := ""
	if m := chatBullet.FindStringSubmatch(line); m != nil {
		lead = m[1] + "• "
		line = line[len(m[0]):]
		if strings.EqualFold(m[2], "x") {
			lead = m[1] + "✓ "
		}
	}
	line = chatID.ReplaceAllString(line, "")
	return lead + chatText(chatRule.ReplaceAllString(line, "$1"))
}

func chatText(text string) string {
	return chatMarkup.ReplaceAllStringFunc(text, func(markup string) string {
		switch markup[0] {
		case '\\':
			return Unescape(markup)
		case '*', '_':
			if strings.HasPrefix(markup, "**") {
				return chatText(markup[len("**") : len(markup)-len("**")])
			}
			return chatText(markup[1 : len(markup)-1])
		case '=':
			return chatText(markup[len("==") : len(markup)-len("==")])
		case '~':
			return "“" + chatText(markup[len("~~"):len(markup)-len("~~")]) + "”"
		case ':':
			return ": " + strings.Trim(markup[len(": "):], "` ")
		case '`':
			return chatCode(strings.Trim(markup, "` "))
		}
		return chatLink(markup)
	})
}

// chatLink keeps an address on the web, which a messenger can open.
func chatLink(link string) string {
	name := Unescape(Flatten(link))
	if _, address, isOnWeb := strings.Cut(link, "](http"); isOnWeb {
		return name + " (http" + address
	}
	return name
}

// chatCode sets a command apart from the sentence before it.
func chatCode(code string) string {
	if strings.HasPrefix(code, "nexus ") {
		return "(" + code + ")"
	}
	return code
}
