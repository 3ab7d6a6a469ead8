package note

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// yamlScalar is a key or a value at any depth of some YAML, and where it is written, with its quotes.
type yamlScalar struct {
	byteRange
	value string
	// path has the keys above it, and for a key that key too.
	path    []string
	isKey   bool
	quoting quoting
}

// topKey returns the first of its path, or "".
func (s yamlScalar) topKey() string {
	if len(s.path) == 0 {
		return ""
	}
	return s.path[0]
}

// yamlScalars returns those in a range of a file, in the order written. Malformed YAML has none.
func yamlScalars(data []byte, within byteRange) []yamlScalar {
	block := data[within.from:within.to]
	var doc yaml.Node
	if len(block) > MaxFrontBytes || yaml.Unmarshal(block, &doc) != nil {
		return nil
	}
	w := yamlWalker{block: block, lines: indexLines(block)}
	w.walk(&doc, nil)
	for i := range w.scalars {
		s := &w.scalars[i]
		if i+1 < len(w.scalars) {
			s.to = max(s.from, min(s.to, w.scalars[i+1].from))
		}
		s.byteRange = byteRange{within.from + s.from, within.from + s.to}
	}
	return w.scalars
}

type yamlWalker struct {
	block   []byte
	lines   lineIndex
	scalars []yamlScalar
	// The last node's place, from which the next on its line is counted.
	line, column, offset int
}

func (w *yamlWalker) walk(n *yaml.Node, path []string) {
	if text, isScalar := scalarOf(n); isScalar {
		if text != "" && n.Kind != yaml.AliasNode {
			w.add(n, yamlScalar{value: text, path: path})
		}
		return
	}
	if n.Kind != yaml.MappingNode {
		for _, item := range n.Content {
			w.walk(item, path)
		}
		return
	}
	for pair := range slices.Chunk(n.Content, 2) {
		inner := append(slices.Clip(path), pair[0].Value)
		if pair[0].Kind == yaml.ScalarNode {
			w.add(pair[0], yamlScalar{value: pair[0].Value, path: inner, isKey: true})
		}
		w.walk(pair[1], inner)
	}
}

// add lets a text of several lines reach to the end, which the next scalar then cuts short.
func (w *yamlWalker) add(n *yaml.Node, s yamlScalar) {
	s.from = w.offsetOf(n)
	rest := w.block[s.from:]
	s.to = len(w.block)
	switch {
	case bytes.HasPrefix(rest, []byte(`"`)), bytes.HasPrefix(rest, []byte("'")):
		length, _ := quotedLength(rest) // it has been parsed
		s.to = s.from + length
		s.quoting = map[byte]quoting{'"': inDoubleQuotes, '\'': inSingleQuotes}[rest[0]]
	case bytes.HasPrefix(rest, []byte(s.value)):
		s.to = s.from + len(s.value)
	}
	w.scalars = append(w.scalars, s)
}

func (w *yamlWalker) offsetOf(n *yaml.Node) int {
	if n.Line != w.line || n.Column < w.column {
		w.line, w.column = n.Line, 1
		w.offset = w.lines.start(max(n.Line, 1), len(w.block))
	}
	for ; w.column < n.Column; w.column++ {
		_, size := utf8.DecodeRune(w.block[w.offset:])
		w.offset += size
	}
	return w.offset
}

// links returns those that a value holds as a note would.
func (s yamlScalar) links(data []byte, lines lineIndex) []Link {
	if s.isKey || !strings.Contains(s.value, "[") {
		return nil
	}
	found := scanner{structure: &structure{Note: &Note{}, data: data, lines: lines}}
	found.scan(s.from, s.to)
	for i := range found.Links {
		found.Links[i].unquote(s.quoting)
	}
	return found.Links
}

// quoting is the quotes that a link stands in, which a new name must not close.
type quoting uint8

const (
	inSingleQuotes quoting = 1 << iota // of YAML
	inDoubleQuotes                     // of YAML
	inApostrophes                      // of a base's expression
	inQuotes                           // of the same
)

func (q quoting) encode(text string) string {
	if q&inApostrophes != 0 {
		text = strings.ReplaceAll(text, "'", `\'`)
	}
	if q&inQuotes != 0 {
		text = strings.ReplaceAll(text, `"`, `\"`)
	}
	if q&inDoubleQuotes != 0 {
		text = strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text)
	}
	if q&inSingleQuotes != 0 {
		text = strings.ReplaceAll(text, "'", "''")
	}
	return text
}

func (q quoting) decode(text string) string {
	if q&inSingleQuotes != 0 {
		text = strings.ReplaceAll(text, "''", "'")
	}
	if plain, err := strconv.Unquote(`"` + text + `"`); q&inDoubleQuotes != 0 && err == nil {
		text = plain
	}
	if q&(inApostrophes|inQuotes) != 0 {
		text = strings.NewReplacer(`\'`, "'", `\"`, `"`).Replace(text)
	}
	return text
}

func (l *Link) unquote(q quoting) {
	l.quoting = q
	l.Target = q.decode(l.Target)
	l.Anchor = q.decode(l.Anchor)
}

// rewritten returns the replacement that gives a scalar another value.
func (s yamlScalar) rewritten(text string) replacement {
	switch s.quoting {
	case inSingleQuotes:
		return replacement{s.byteRange, "'" + s.quoting.encode(text) + "'"}
	case inDoubleQuotes:
		return replacement{s.byteRange, strconv.Quote(text)}
	}
	return replacement{s.byteRange, scalar(text, flowText)}
}
