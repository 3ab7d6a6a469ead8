package note

import (
	"bytes"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxLink bounds every search for the end of a link, which keeps a scan linear.
const maxLink = 1024

// scanner finds links, tags and block ids in the text of one block after another.
type scanner struct {
	note    *Note
	data    []byte
	lines   lineIndex
	region  region
	comment bool // inside %% %%, which may span blocks
	html    bool

	end      int
	brackets []int           // the "[" that are still open
	unclosed map[string]bool // closers known not to occur in the rest of the block
}

var special = func() (table [256]bool) {
	for _, c := range []byte("\\`$%<[]#^") {
		table[c] = true
	}
	return table
}()

func (s *scanner) scanHTML(from, to int, quiet bool) {
	s.html = quiet
	s.scan(from, to)
	s.html = false
}

func (s *scanner) scan(from, to int) {
	s.end, s.brackets = to, s.brackets[:0]
	clear(s.unclosed)
	for i := from; i < to; {
		if !special[s.data[i]] {
			i++
			continue
		}
		i = max(s.step(i, from), i+1)
	}
}

// step reads the construct at i and returns where to go on.
func (s *scanner) step(i, from int) int {
	rest := s.data[i:s.end]
	switch rest[0] {
	case '\\':
		return i + 2
	case '`':
		return s.codeSpan(i)
	case '$':
		return s.math(i)
	case '%':
		if bytes.HasPrefix(rest, []byte("%%")) {
			s.comment = !s.comment
			return i + 2
		}
	case '<':
		if bytes.HasPrefix(rest, []byte("<!--")) {
			return s.past(i+2, "-->")
		}
	case '[':
		if next := s.wikilink(i); next > 0 {
			return next
		}
		s.brackets = append(s.brackets, i)
	case ']':
		if last := len(s.brackets) - 1; last >= 0 {
			open := s.brackets[last]
			s.brackets = s.brackets[:last]
			return s.markdownLink(open, i)
		}
	case '#':
		if i == from || s.afterSpace(i) {
			return s.tag(i)
		}
	case '^':
		return s.caret(i, i == from || s.afterSpace(i) || s.data[i-1] == ']')
	}
	return i + 1
}

func (s *scanner) afterSpace(i int) bool {
	r, _ := utf8.DecodeLastRune(s.data[:i])
	return unicode.IsSpace(r)
}

// past returns the offset after the next closer, or from if there is none.
func (s *scanner) past(from int, closer string) int {
	if from <= s.end && !s.unclosed[closer] {
		if i := bytes.Index(s.data[from:s.end], []byte(closer)); i >= 0 {
			return from + i + len(closer)
		}
	}
	s.neverCloses(closer)
	return from
}

func (s *scanner) neverCloses(closer string) {
	if s.unclosed == nil {
		s.unclosed = map[string]bool{}
	}
	s.unclosed[closer] = true
}

// line returns the rest of the line from i, up to maxLink bytes.
func (s *scanner) line(i int) []byte {
	line, _, _ := bytes.Cut(s.data[min(i, s.end):min(i+maxLink, s.end)], []byte{'\n'})
	return line
}

func (s *scanner) codeSpan(i int) int {
	run := func(at int) int { return s.end - at - len(bytes.TrimLeft(s.data[at:s.end], "`")) }
	width := run(i)
	ticks := string(s.data[i : i+width])
	for at := i + width; !s.unclosed[ticks]; {
		next := bytes.IndexByte(s.data[at:s.end], '`')
		if next < 0 {
			s.neverCloses(ticks)
			break
		}
		found := run(at + next)
		if at += next + found; found == width {
			return at
		}
	}
	return i + width
}

// math skips a formula. Prices are none: a formula hugs its dollars, and no
// digit follows it.
func (s *scanner) math(i int) int {
	if i+1 < s.end && s.data[i+1] == '$' {
		return s.past(i+2, "$$")
	}
	line := s.line(i + 1)
	for j, c := range line {
		if c != '$' || j > 0 && line[j-1] == '\\' {
			continue
		}
		if j > 0 && line[0] != ' ' && line[j-1] != ' ' && (j+1 == len(line) || line[j+1] < '0' || line[j+1] > '9') {
			return i + j + 2
		}
		break
	}
	return i + 1
}

func (s *scanner) wikilink(i int) int {
	w, found := CutWikilink(s.data[i:s.end])
	if !found {
		return 0
	}
	name := strings.TrimSpace(w.Name)
	if name != "" || w.Anchor != "" {
		start := i + len("[[") + strings.Index(w.Name, name)
		link := Link{Anchor: strings.TrimSpace(w.Anchor), Labelled: w.Labelled, close: int32(i + w.Length - len("]]"))}
		s.add(link, i, start, start+len(name))
	}
	return i + w.Length
}

func (s *scanner) markdownLink(open, closer int) int {
	line := s.line(closer + 1)
	if len(line) == 0 || line[0] != '(' {
		return closer + 1
	}
	rest := bytes.TrimLeft(line[1:], " ")
	start := closer + 1 + len(line) - len(rest)
	link := Link{Form: Markdown, Labelled: true}
	var dest []byte
	if inner, ok := bytes.CutPrefix(rest, []byte("<")); ok {
		link.Form, start = Angle, start+1
		dest, rest, _ = bytes.Cut(inner, []byte(">"))
	} else {
		dest = rest[:destinationLength(rest)]
		rest = rest[len(dest):]
	}
	// Only a quoted title may stand between the destination and the ")".
	if rest = bytes.TrimLeft(rest, " "); len(rest) == 0 || strings.IndexByte(`)"'`, rest[0]) < 0 || bytes.IndexByte(rest, ')') < 0 {
		return closer + 1
	}
	if name, anchor, _ := bytes.Cut(dest, []byte("#")); len(name)+len(anchor) > 0 && !IsURL(string(dest)) {
		link.Anchor = unescapeURL(string(anchor))
		s.add(link, open, start, start+len(name))
	}
	return start + len(dest)
}

func destinationLength(text []byte) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case ' ', '\t', '\r':
			return i
		case '(':
			depth++
		case ')':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return len(text)
}

func (s *scanner) add(l Link, open, start, end int) {
	l.Target, l.start, l.end = string(s.data[start:end]), int32(start), int32(end)
	l.Line = s.lines.at(open)
	l.Embed = open > 0 && s.data[open-1] == '!'
	l.Quiet = s.comment || s.html
	l.Generated = s.region.holds(open)
	margin := s.data[s.lines[l.Line-1]:open]
	l.InTable = bytes.HasPrefix(bytes.TrimLeft(margin, " \t>"), []byte("|"))
	s.note.Links = append(s.note.Links, l)
}

func isTagRune(r rune) bool {
	return r == '_' || r == '-' || r == '/' || unicode.IsLetter(r) || unicode.IsDigit(r) ||
		r >= utf8.RuneSelf && (unicode.IsMark(r) || unicode.Is(unicode.So, r) || unicode.Is(unicode.Sk, r) || r == '\u200d')
}

// ValidTag reports whether Obsidian accepts name, without its "#", as a tag.
func ValidTag(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return !isTagRune(r) }) && strings.Trim(name, "0123456789") != ""
}

func (s *scanner) tag(i int) int {
	line := s.line(i + 1)
	name := string(line[:len(line)-len(bytes.TrimLeftFunc(line, isTagRune))])
	if ValidTag(name) && !s.comment && !s.html {
		s.note.Tags = append(s.note.Tags, Mark{s.lines.at(i), name})
	}
	return i + 1 + len(name)
}

// caret reads a block id at the end of a line, or an inline footnote that
// holds nothing but paths, which is a citation.
func (s *scanner) caret(i int, mayBeBlock bool) int {
	line := s.line(i + 1)
	inner, ok := bytes.CutPrefix(line, []byte("["))
	if !ok {
		id := bytes.TrimSpace(line)
		if mayBeBlock && len(id) > 0 && line[0] != ' ' && !bytes.ContainsFunc(id, func(r rune) bool {
			return r != '-' && (r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r))
		}) {
			s.note.Blocks = append(s.note.Blocks, string(id))
		}
		return i + 1
	}
	inner, _, ok = bytes.Cut(inner, []byte("]"))
	if !ok {
		return i + 1
	}
	parts := strings.Split(string(inner), ", ")
	for _, part := range parts {
		if !looksLikePath(part) {
			parts = []string{string(inner)}
			break
		}
	}
	if !looksLikePath(parts[0]) {
		return i + 1
	}
	start := i + 2
	for _, part := range parts {
		name, anchor, _ := strings.Cut(part, "#")
		s.add(Link{Form: Citation, Anchor: anchor}, i, start, start+len(name))
		start += len(part) + len(", ")
	}
	return i + 3 + len(inner)
}

func looksLikePath(text string) bool {
	text, _, _ = strings.Cut(text, "#")
	first, _, nested := strings.Cut(text, "/")
	ext := path.Ext(text)
	if strings.ContainsAny(text, "[:") || strings.Contains(first, " ") || IsURL(text) {
		return false
	}
	if !nested {
		return ext == ".md"
	}
	return (!strings.Contains(first, ".") || first == "." || first == "..") && len(ext) > 1 && len(ext) <= 7 &&
		!strings.Contains(ext, " ") && unicode.IsLetter(rune(ext[1]))
}
