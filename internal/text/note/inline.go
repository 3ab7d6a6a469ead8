package note

import (
	"bytes"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"nexus/internal/text/lazy"
)

// maxLink bounds every search for the end of a link, which keeps a scan linear.
const maxLink = 1024

// scanner finds links, tags and block ids in the text of one block after another.
type scanner struct {
	*structure
	region       region
	tracksLabels bool
	inComment    bool // between %% and %%, which may span blocks
	inHTML       bool

	end      int
	brackets []int           // the "[" that are still open
	unclosed map[string]bool // closers known not to occur in the rest of the block
}

// startsMarkup holds the bytes that step has a case for.
var startsMarkup = func() (table [256]bool) {
	for _, c := range []byte("\\`$%<[]#^") {
		table[c] = true
	}
	return table
}()

func (s *scanner) scan(from, to int) {
	s.end = to
	s.brackets = s.brackets[:0]
	clear(s.unclosed)
	for i := from; i < to; {
		if !startsMarkup[s.data[i]] {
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
		end := s.math(i)
		if end-i > len("$$") {
			s.formulas = append(s.formulas, byteRange{i, end})
		}
		return end
	case '%':
		if bytes.HasPrefix(rest, []byte("%%")) {
			s.inComment = !s.inComment
			s.commentMarks = append(s.commentMarks, i)
			return i + 2
		}
	case '<':
		if bytes.HasPrefix(rest, []byte("<!--")) {
			return s.past(i+2, "-->")
		}
		return s.mediaTag(i)
	case '[':
		if next := s.wikilink(i); next > 0 {
			return next
		}
		if next := s.linkDefinition(i, from); next > 0 {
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
		if s.startsWord(i, from) {
			return s.tag(i)
		}
	case '^':
		if bytes.HasPrefix(rest, []byte("^[")) {
			return s.citation(i)
		}
		if s.startsWord(i, from) || s.data[i-1] == ']' {
			s.blockID(i)
		}
	}
	return i + 1
}

// startsWord reports whether i follows a space, or is the start of the block at from.
func (s *scanner) startsWord(i, from int) bool {
	if i == from {
		return true
	}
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

// codeSpan skips to the next run of as many backticks as stand at i.
func (s *scanner) codeSpan(i int) int {
	width := s.backticksAt(i)
	ticks := string(s.data[i : i+width])
	for at := i + width; !s.unclosed[ticks]; {
		next := bytes.IndexByte(s.data[at:s.end], '`')
		if next < 0 {
			s.neverCloses(ticks)
			break
		}
		found := s.backticksAt(at + next)
		at += next + found
		if found == width {
			return at
		}
	}
	return i + width
}

func (s *scanner) backticksAt(i int) int {
	rest := s.data[i:s.end]
	return len(rest) - len(bytes.TrimLeft(rest, "`"))
}

// priceCell matches the rest of a table's cell that rates a price in dollar signs.
var priceCell = lazy.Regexp(`^\$+(?: +\||\$\|)`)

// math skips a formula. Prices are none: a formula hugs its dollars, no digit follows it, and it holds no code.
func (s *scanner) math(i int) int {
	line := s.line(i + 1)
	isInRow := s.data[s.lines[s.lines.at(i)-1]] == '|'
	switch {
	case isInRow && priceCell.Match(s.line(i)), isInRow && isDigit(s.data[i-1]), s.isInURL(i):
		return i + 1
	case len(line) > 0 && line[0] == '$':
		return s.past(i+2, "$$")
	}
	for j, c := range line {
		if c == '`' {
			break
		}
		if c != '$' || j > 0 && line[j-1] == '\\' {
			continue
		}
		hugs := j > 0 && line[0] != ' ' && line[j-1] != ' '
		digitFollows := j+1 < len(line) && isDigit(line[j+1])
		if hugs && !digitFollows {
			return i + j + 2
		}
		break
	}
	return i + 1
}

// isInURL reports whether i stands in a bare address.
func (s *scanner) isInURL(i int) bool {
	before := s.data[max(0, i-maxLink):i]
	endsAddress := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(")]>|", r) }
	return bytes.Contains(before[bytes.LastIndexFunc(before, endsAddress)+1:], []byte("://"))
}

func (s *scanner) wikilink(i int) int {
	w, found := CutWikilink(s.data[i:s.end])
	if !found {
		return 0
	}
	name := strings.TrimSpace(w.Name)
	if name != "" || w.Anchor != "" {
		start := i + len("[[") + strings.Index(w.Name, name)
		closer := i + w.Length - len("]]")
		link := Link{Anchor: strings.TrimSpace(w.Anchor), Labelled: w.Labelled, close: int32(closer)}
		link.anchorEnd = int32(i + len("[[") + len(w.Target))
		s.add(link, i, start, start+len(name))
	}
	return i + w.Length
}

func (s *scanner) markdownLink(open, closer int) int {
	line := s.line(closer + 1)
	if len(line) == 0 || line[0] != '(' {
		s.useLabel(open, closer)
		return closer + 1
	}
	d, rest := s.destination(closer + 2)
	if !closesLink(rest) {
		return closer + 1
	}
	s.addDestination(open, d)
	return d.to
}

// destination is where a Markdown link leads, without any angle brackets.
type destination struct {
	byteRange
	form Form
}

// destination reads one at i, after any spaces. It also returns the rest of that line.
func (s *scanner) destination(i int) (d destination, rest []byte) {
	line := s.line(i)
	rest = bytes.TrimLeft(line, " \t")
	start := i + len(line) - len(rest)
	if inner, ok := bytes.CutPrefix(rest, []byte("<")); ok {
		inner, rest, _ = bytes.Cut(inner, []byte(">"))
		return destination{byteRange{start + 1, start + 1 + len(inner)}, Angle}, rest
	}
	length := destinationLength(rest)
	return destination{byteRange{start, start + length}, Markdown}, rest[length:]
}

func (s *scanner) addDestination(open int, d destination) {
	written := s.data[d.from:d.to]
	name, anchor, _ := bytes.Cut(written, []byte("#"))
	if len(name)+len(anchor) > 0 && !IsURL(string(written)) {
		link := Link{Form: d.form, Labelled: true, Anchor: unescapeURL(string(anchor)), anchorEnd: int32(d.to)}
		s.add(link, open, d.from, d.from+len(name))
	}
}

// closesLink judges what follows a destination. Only a quoted title may stand between that and the ")".
func closesLink(rest []byte) bool {
	rest = bytes.TrimLeft(rest, " ")
	if bytes.IndexByte(rest, ')') < 0 {
		return false
	}
	return rest[0] == ')' || rest[0] == '"' || rest[0] == '\''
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
			depth--
			if depth < 0 {
				return i
			}
		}
	}
	return len(text)
}

// add records a link that opens at open, and whose target is data[start:end].
func (s *scanner) add(l Link, open, start, end int) {
	l.Target = string(s.data[start:end])
	l.start, l.end = int32(start), int32(end)
	l.Line = s.lines.at(open)
	l.Embed = open > 0 && s.data[open-1] == '!'
	l.Quiet = s.inComment || s.inHTML
	l.Generated = s.region.holds(open)
	margin := s.data[s.lines[l.Line-1]:open]
	l.InTable = bytes.HasPrefix(bytes.TrimLeft(margin, " \t>"), []byte("|"))
	s.Links = append(s.Links, l)
}

func isTagRune(r rune) bool {
	if r == '_' || r == '-' || r == '/' || unicode.IsLetter(r) || unicode.IsDigit(r) {
		return true
	}
	return r >= utf8.RuneSelf && isMarkOrEmoji(r)
}

func isMarkOrEmoji(r rune) bool {
	const joiner = '\u200d'
	return unicode.IsMark(r) || unicode.Is(unicode.So, r) || unicode.Is(unicode.Sk, r) || r == joiner
}

// ValidTag reports whether Obsidian accepts name, without its "#", as a tag.
func ValidTag(name string) bool {
	if strings.ContainsFunc(name, func(r rune) bool { return !isTagRune(r) }) {
		return false
	}
	return strings.Trim(name, "0123456789") != "" // a number is none
}

// TagAt returns the tag that a text starts with, after its "#", or "".
func TagAt(text []byte) string {
	if name := string(text[:len(text)-len(bytes.TrimLeftFunc(text, isTagRune))]); ValidTag(name) {
		return name
	}
	return ""
}

func (s *scanner) tag(i int) int {
	name := TagAt(s.line(i + 1))
	if name != "" && !s.inComment && !s.inHTML {
		s.Tags = append(s.Tags, Mark{s.lines.at(i), name})
		s.tags = append(s.tags, byteRange{i + 1, i + 1 + len(name)})
	}
	return i + 1 + len(name)
}

// blockID reads a ^id, which ends its line.
func (s *scanner) blockID(i int) {
	line := s.line(i + 1)
	id := bytes.TrimSpace(line)
	if len(id) == 0 || line[0] == ' ' || bytes.ContainsFunc(id, isForeignToBlockID) {
		return
	}
	s.Blocks = append(s.Blocks, string(id))
	s.blocks = append(s.blocks, byteRange{i + 1, i + 1 + len(id)})
}

func isForeignToBlockID(r rune) bool {
	if r >= utf8.RuneSelf {
		return true
	}
	return r != '-' && !isASCIILetter(byte(r)) && !isDigit(byte(r))
}

// citation reads an inline footnote that holds nothing but paths.
func (s *scanner) citation(i int) int {
	inner, _, closed := bytes.Cut(s.line(i + 1)[len("["):], []byte("]"))
	if !closed {
		return i + 1
	}
	parts := strings.Split(string(inner), ", ")
	for _, part := range parts {
		if !looksLikePath(part) { // it may yet be one path with a comma in it
			parts = []string{string(inner)}
			break
		}
	}
	if !looksLikePath(parts[0]) {
		return i + 1
	}
	start := i + len("^[")
	for _, part := range parts {
		name, anchor, _ := strings.Cut(part, "#")
		s.add(Link{Form: Citation, Anchor: anchor, anchorEnd: int32(start + len(part))}, i, start, start+len(name))
		start += len(part) + len(", ")
	}
	return i + len("^[]") + len(inner)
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
	startsWithHost := strings.Contains(first, ".") && first != "." && first != ".."
	return !startsWithHost && looksLikeExtension(ext)
}

func looksLikeExtension(ext string) bool {
	return len(ext) > 1 && len(ext) <= 7 && !strings.Contains(ext, " ") && unicode.IsLetter(rune(ext[1]))
}
