package note

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// blockParser finds the block structure only. The text of each block then goes to
// the scanner, which knows Obsidian's inline syntax and keeps byte offsets.
var blockParser = parser.NewParser(parser.WithBlockParsers(append(parser.DefaultBlockParsers(),
	util.Prioritized(extension.NewFootnoteBlockParser(), 999),
	util.Prioritized(mathBlocks{}, 750),
)...))

// byteRange is data[from:to].
type byteRange struct{ from, to int }

// fence is the lines within a block of fenced code.
type fence struct {
	byteRange
	language string
}

func (st *structure) readBody() {
	data, start := st.data, st.body
	s := scanner{structure: st, region: findRegion(data), tracksLabels: bytes.Contains(data[start:], []byte("]:"))}
	inFields := len(st.Links)
	document := blockParser.Parse(text.NewReader(data[start:]))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || node.Type() != ast.TypeBlock || node.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		segments := node.Lines()
		from := start + segments.At(0).Start
		to := start + segments.At(segments.Len()-1).Stop
		switch node := node.(type) {
		case *ast.Heading:
			title := strings.Join(strings.Fields(string(data[from:to])), " ")
			st.Headings = append(st.Headings, Heading{Level: node.Level, Line: st.lines.at(from), Text: title})
			st.headings = append(st.headings, byteRange{from, to})
			s.scan(from, to)
		case *ast.Paragraph, *ast.TextBlock:
			s.scan(from, to)
		case *ast.HTMLBlock:
			if node.HasClosure() {
				to = start + node.ClosureLine.Stop
			}
			s.scanHTML(from, to, node.HTMLBlockType)
		case *ast.CodeBlock:
			if _, isMath := node.AttributeString(closedMath); isMath {
				st.formulas = append(st.formulas, byteRange{from + bytes.Index(data[from:to], dollars), to})
			}
		case *ast.FencedCodeBlock:
			st.addFence(fence{byteRange{from, to}, string(node.Language(data[start:]))})
		}
		return ast.WalkContinue, nil
	})
	if s.tracksLabels { // the parser gathers footnotes in one place, and so out of their order
		slices.SortStableFunc(st.Links[inFields:], func(a, b Link) int { return int(a.start - b.start) })
		slices.SortFunc(st.fences, func(a, b fence) int { return a.from - b.from })
		st.settleLabels(st.Links[inFields:])
	}
	st.ConflictLine = conflictLine(data, st.fences, st.lines)
}

func (st *structure) addFence(f fence) {
	st.fences = append(st.fences, f)
	if f.language == "base" {
		st.Links = append(st.Links, baseLinks(st.data, f.byteRange, st.lines)...)
	}
}

func (st *structure) isInFence(offset int) bool {
	i, _ := slices.BinarySearchFunc(st.fences, offset, func(f fence, offset int) int { return f.to - 1 - offset })
	return i < len(st.fences) && st.fences[i].from <= offset
}

func (s *scanner) scanHTML(from, to int, kind ast.HTMLBlockType) {
	switch kind {
	case ast.HTMLBlockType1: // a script, a style or preformatted text, which is code
	case ast.HTMLBlockType2: // a comment, after which the line goes on as ordinary text
		s.scan(from, to)
	default:
		s.inHTML = true
		s.scan(from, to)
		s.inHTML = false
	}
}

// conflictLine finds git's markers outside code, where they would be an example.
func conflictLine(data []byte, fenced []fence, lines lineIndex) int {
	last := bytes.LastIndex(data, []byte("\n>>>>>>> "))
	for i, at := range lines {
		if at > last {
			break
		}
		for len(fenced) > 0 && fenced[0].to <= at {
			fenced = fenced[1:]
		}
		inCode := len(fenced) > 0 && fenced[0].from <= at
		if !inCode && bytes.HasPrefix(data[at:], []byte("<<<<<<< ")) {
			return i + 1
		}
	}
	return 0
}

const maxNesting = 100

// tooDeep returns the first line that opens more than maxNesting quotes and
// lists, or indents a list that far. Parsing takes quadratic time in the depth.
func tooDeep(data []byte) int {
	number := 0
	for line := range bytes.Lines(data) {
		number++
		depth, indent := nesting(line)
		if depth > maxNesting && !isRule(line) {
			return number
		}
		if depth > 0 && indent > 8*maxNesting {
			return number
		}
	}
	return 0
}

// nesting counts the quotes and lists that a line opens, and the columns of space among their marks.
func nesting(line []byte) (depth, indent int) {
	for i, c := range line {
		switch {
		case i > 0 && isDigit(line[i-1]) && !isDigit(c) && c != '.' && c != ')': // a number that opens no list
			return depth, indent
		case c == '>':
			depth++
		case c == ' ':
			indent++
		case c == '\t':
			indent += 4
		case strings.IndexByte("-+*.)", c) >= 0 && startsWithBlank(line[i+1:]):
			depth++
		case !isDigit(c):
			return depth, indent
		}
	}
	return depth, indent
}

func startsWithBlank(text []byte) bool { return len(text) > 0 && (text[0] == ' ' || text[0] == '\t') }

// isRule tells "- - -", which is a horizontal rule, from lists within lists.
func isRule(line []byte) bool { return len(bytes.Trim(line, "-* \r\n")) == 0 }
