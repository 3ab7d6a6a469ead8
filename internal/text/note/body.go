package note

import (
	"bytes"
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
	util.Prioritized(MathBlocks{}, 750),
)...))

// byteRange is data[from:to].
type byteRange struct{ from, to int }

func (n *Note) readBody(data []byte, start int, lines lineIndex) {
	s := scanner{note: n, data: data, lines: lines, region: findRegion(data)}
	var fenced []byteRange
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
			n.Headings = append(n.Headings, Heading{Level: node.Level, Line: lines.at(from), Text: title})
			s.scan(from, to)
		case *ast.Paragraph, *ast.TextBlock:
			s.scan(from, to)
		case *ast.HTMLBlock:
			if node.HasClosure() {
				to = start + node.ClosureLine.Stop
			}
			s.scanHTML(from, to, node.HTMLBlockType)
		case *ast.FencedCodeBlock:
			fenced = append(fenced, byteRange{from, to})
		}
		return ast.WalkContinue, nil
	})
	n.ConflictLine = conflictLine(data, fenced, lines)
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
func conflictLine(data []byte, fenced []byteRange, lines lineIndex) int {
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

// MathBlocks is a goldmark block parser that reads lines between $$ as code,
// so that nothing in a formula passes for a heading, a list or a link.
type MathBlocks struct{}

var dollars = []byte("$$")

// Trigger implements parser.BlockParser.
func (MathBlocks) Trigger() []byte { return []byte{'$'} }

// Open implements parser.BlockParser.
func (MathBlocks) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(line, " \t"), dollars)
	if !ok || bytes.Contains(rest, dollars) || !bytes.Contains(reader.Source()[segment.Stop:], dollars) {
		return nil, parser.NoChildren
	}
	// In a paragraph with a formula open, these dollars close it.
	if open, ok := pc.LastOpenedBlock().Node.(*ast.Paragraph); ok && open.Lines().Len() > 0 {
		if bytes.Count(reader.Source()[open.Lines().At(0).Start:segment.Start], dollars)%2 == 1 {
			return nil, parser.NoChildren
		}
	}
	node := ast.NewCodeBlock()
	node.Lines().Append(segment)
	reader.AdvanceToEOL()
	return node, parser.NoChildren
}

// Continue implements parser.BlockParser.
func (MathBlocks) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, segment := reader.PeekLine()
	if i := bytes.Index(line, dollars); i >= 0 {
		node.Lines().Append(segment.WithStop(segment.Start + max(0, i+2-segment.Padding)))
		reader.Advance(i + 2)
		return parser.Close
	}
	node.Lines().Append(segment)
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

// Close implements parser.BlockParser.
func (MathBlocks) Close(ast.Node, text.Reader, parser.Context) {}

// CanInterruptParagraph implements parser.BlockParser.
func (MathBlocks) CanInterruptParagraph() bool { return true }

// CanAcceptIndentedLine implements parser.BlockParser.
func (MathBlocks) CanAcceptIndentedLine() bool { return false }
