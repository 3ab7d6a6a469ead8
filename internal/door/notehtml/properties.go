package notehtml

import (
	"html"
	"strings"

	"nexus/internal/text/note"
)

// properties returns a note's fields as a list. What is no plain value, or cannot be read, is shown as it is written.
func (m *markdown) properties(data []byte, spot Spot) string {
	body, bodyLine := note.Body(data)
	front := data[:len(data)-len(body)]
	fields, problem := note.ParseFields(data)
	if problem.Text != "" {
		if spot.Line >= bodyLine {
			spot = Spot{}
		}
		written, _ := asWritten(front, spot, maxRendered)
		return written
	}
	var rows strings.Builder
	for i, field := range fields {
		lines := Spot{Line: field.Line, LastLine: bodyLine - 2}
		if i+1 < len(fields) {
			lines.LastLine = max(field.Line, fields[i+1].Line-1)
		}
		key, value := html.EscapeString(field.Key), m.values(field)
		if field.Shape == note.Nested {
			from, to := lines.rangeIn(front)
			_, nested, _ := strings.Cut(string(front[from:to]), ":")
			value = `<span class="nested">` + m.withLinks(strings.Trim(nested, "\r\n")) + "</span>"
		}
		switch {
		case spot.Line < lines.Line || spot.Line > lines.LastLine:
		case value == "":
			key = spotMark + key + "</mark>"
		default:
			value = spotMark + value + "</mark>"
		}
		rows.WriteString("<dt>" + key + "</dt><dd>" + value + "</dd>")
	}
	if rows.Len() == 0 {
		return ""
	}
	return `<dl class="properties">` + rows.String() + "</dl>"
}

func (m *markdown) values(field note.Field) string {
	var shown []string
	if strings.EqualFold(field.Key, m.snap.Schema.Key("tags")) {
		for _, name := range note.TagNames(field.Values) {
			shown = append(shown, tagLink(name))
		}
		return strings.Join(shown, " ")
	}
	for _, value := range field.Values {
		shown = append(shown, m.value(value))
	}
	return strings.Join(shown, ", ")
}

// value is text, in which only links and formulas are markup.
func (m *markdown) value(text string) string {
	text = strings.ReplaceAll(text, standInMark, "\uFFFD")
	links := note.LinksIn(text)
	switch {
	case note.IsURL(text) && !strings.ContainsAny(text, " \n"):
		return external(text, reference{})
	case len(links) > 0 && links[0].Form != note.Wiki, strings.Contains(text, "](http"):
		return m.phrase(text)
	}
	return m.withLinks(text)
}

func (m *markdown) withLinks(text string) string {
	var out strings.Builder
	for {
		before, _, hasMore := strings.Cut(text, "[[")
		out.WriteString(withFormulas(before))
		if !hasMore {
			return out.String()
		}
		text = text[len(before):]
		link, length := wikilinkAt([]byte(text[:min(len(text), longestInline)]))
		if length == 0 {
			out.WriteString("[")
		} else {
			out.WriteString(m.wikilink(link, nil))
		}
		text = text[max(length, 1):]
	}
}
