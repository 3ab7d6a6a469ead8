package note

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// mathBlocks is a goldmark block parser that reads lines between $$ as code,
// so that nothing in a formula passes for a heading, a list or a link.
type mathBlocks struct{}

var dollars = []byte("$$")

// closedMath is the attribute of such a block that has reached its closing dollars.
const closedMath = "math"

// Trigger implements parser.BlockParser.
func (mathBlocks) Trigger() []byte { return []byte{'$'} }

// Open implements parser.BlockParser.
func (mathBlocks) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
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
func (mathBlocks) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, segment := reader.PeekLine()
	if i := bytes.Index(line, dollars); i >= 0 {
		node.Lines().Append(segment.WithStop(segment.Start + max(0, i+2-segment.Padding)))
		node.SetAttributeString(closedMath, true)
		reader.Advance(i + 2)
		return parser.Close
	}
	node.Lines().Append(segment)
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

// Close implements parser.BlockParser.
func (mathBlocks) Close(ast.Node, text.Reader, parser.Context) {}

// CanInterruptParagraph implements parser.BlockParser.
func (mathBlocks) CanInterruptParagraph() bool { return true }

// CanAcceptIndentedLine implements parser.BlockParser.
func (mathBlocks) CanAcceptIndentedLine() bool { return false }
