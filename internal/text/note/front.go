package note

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/adrg/frontmatter"
	"go.yaml.in/yaml/v3"

	"nexus/internal/text/lazy"
)

// Shape says what kind of YAML value a field holds.
type Shape uint8

// A Nested value is a mapping, or a list of more than scalars.
const (
	Scalar Shape = iota
	List
	Nested
)

// Field is one key of the frontmatter. Scalars are read as text, so "no" stays
// "no". An empty field has no Values; a Nested one has its YAML as its value.
type Field struct {
	Key    string
	Line   int
	Shape  Shape
	Values []string
}

// Fields are the keys of a frontmatter in the order written.
type Fields []Field

// Get finds a field, ignoring case if no key matches exactly.
func (fs Fields) Get(key string) (Field, bool) {
	if i := fs.index(key); i >= 0 {
		return fs[i], true
	}
	return Field{}, false
}

func (fs Fields) index(key string) int {
	loose := -1
	for i := range fs {
		if fs[i].Key == key {
			return i
		}
		if loose < 0 && len(fs[i].Key) == len(key) && strings.EqualFold(fs[i].Key, key) {
			loose = i
		}
	}
	return loose
}

// Text returns a field's first value, or "".
func (fs Fields) Text(key string) string {
	if values := fs.List(key); len(values) > 0 {
		return strings.TrimSpace(values[0])
	}
	return ""
}

// List returns a field's values. A scalar is a list of one.
func (fs Fields) List(key string) []string {
	if i := fs.index(key); i >= 0 && fs[i].Shape != Nested {
		return fs[i].Values
	}
	return nil
}

// TagNames splits the values of a tags field into tags, without their "#".
func TagNames(values []string) []string {
	tags := make([]string, 0, len(values))
	for _, v := range values {
		for tag := range strings.FieldsFuncSeq(v, func(r rune) bool { return r == ',' }) {
			tag = strings.TrimSpace(tag)
			switch {
			case strings.HasPrefix(tag, "#"):
				tags = append(tags, strings.Fields(strings.ReplaceAll(tag, "#", " "))...)
			case tag != "":
				tags = append(tags, tag)
			}
		}
	}
	return tags
}

const bom = "\xEF\xBB\xBF"

// bounds locates the frontmatter: the YAML is data[start:end], and the body
// starts at body.
type bounds struct {
	present          bool
	start, end, body int
	problem          Mark
}

type front struct {
	bounds
	fields Fields
	nodes  []*yaml.Node // a key and a value for each field
}

var keyLine = lazy.Regexp(`^[\p{L}_][\p{L}\p{N}_-]*:(\s|$)`)

// isMeantAsFront tells by what follows a "---" whether that opens frontmatter or is a horizontal rule.
func isMeantAsFront(rest []byte) bool { return keyLine.Match(rest[:min(len(rest), 200)]) }

func isFence(line []byte) bool { return string(bytes.TrimRight(line, " \t\r\n")) == "---" }

func findFront(data []byte) bounds {
	text := bytes.TrimPrefix(data, []byte(bom))
	b := bounds{body: len(data) - len(text)}
	trimmed := bytes.TrimLeft(text, " \t\r\n")
	first, rest, _ := bytes.Cut(trimmed, []byte{'\n'})
	if !isFence(first) {
		return b
	}
	if len(trimmed) < len(text) {
		if isMeantAsFront(rest) {
			b.problem = Mark{1, "blank space stands before the opening ---, so Obsidian sees no frontmatter; remove it"}
		}
		return b
	}
	start := len(data) - len(rest)
	end := start
	for line := range bytes.Lines(rest) {
		if isFence(line) {
			return bounds{present: true, start: start, end: end, body: end + len(line)}
		}
		end += len(line)
	}
	if isMeantAsFront(rest) {
		b.problem = Mark{1, "the frontmatter has no closing ---; add one after its last field"}
	}
	return b
}

// The library would end the block at an indented "---" inside a value, so it
// gets the block with an end mark that YAML cannot contain.
const endMark = "\x00"

var yamlFormat = frontmatter.NewFormat("---", endMark, yaml.Unmarshal)

func readFront(data []byte, lines lineIndex) front {
	f := front{bounds: findFront(data)}
	if !f.present {
		return f
	}
	block := data[f.start:f.end]
	if len(block) > MaxFrontBytes {
		f.problem = Mark{1, "the frontmatter is over the limit of 256 KiB; move the long values into the body"}
		return f
	}
	var doc yaml.Node
	fenced := io.MultiReader(strings.NewReader("---\n"), bytes.NewReader(block), strings.NewReader(endMark))
	if _, err := frontmatter.Parse(fenced, &doc, yamlFormat); err != nil {
		f.problem = YAMLProblem(err, block, 1)
		f.problem.Text = fmt.Sprintf("the frontmatter is %s", f.problem.Text)
		return f
	}
	if len(doc.Content) == 0 || doc.Content[0].Tag == "!!null" {
		return f
	}
	root := doc.Content[0]
	if root.Kind != yaml.MappingNode {
		f.problem = Mark{2, "the frontmatter is not a set of fields; write each as key: value"}
		return f
	}
	f.nodes = root.Content
	f.fields, f.problem = f.readFields(data, lines)
	if f.problem.Text != "" {
		f.nodes = nil
	}
	return f
}

// readFields makes a field of each key and value among the nodes.
func (f *front) readFields(data []byte, lines lineIndex) (Fields, Mark) {
	count := len(f.nodes) / 2
	fields := make(Fields, 0, count)
	seenOn := make(map[string]int, count)
	for i := range count {
		key, value := f.nodes[2*i], f.nodes[2*i+1]
		field := Field{Key: key.Value, Line: key.Line + 1}
		if first, seen := seenOn[field.Key]; seen {
			problem := fmt.Sprintf("%q is set twice, here and on line %d; keep one", field.Key, first)
			return nil, Mark{field.Line, problem}
		}
		seenOn[field.Key] = field.Line
		field.Shape, field.Values = valueOf(value)
		if field.Shape == Nested {
			from, to := f.extent(data, lines, i)
			_, text, _ := strings.Cut(string(data[from:to]), ":")
			field.Values = []string{strings.TrimSpace(text)}
		}
		fields = append(fields, field)
	}
	return fields, Mark{}
}

// valueOf follows an alias only to a scalar, so nothing can multiply.
func valueOf(n *yaml.Node) (Shape, []string) {
	if text, ok := scalarOf(n); ok {
		if text == "" {
			return Scalar, nil
		}
		return Scalar, []string{text}
	}
	if n.Kind != yaml.SequenceNode {
		return Nested, nil
	}
	values := make([]string, 0, len(n.Content))
	for _, item := range n.Content {
		text, ok := scalarOf(item)
		if !ok {
			return Nested, nil
		}
		if text != "" {
			values = append(values, text)
		}
	}
	return List, values
}

// maxAliased bounds the text that one alias can stand for.
const maxAliased = 256

func scalarOf(n *yaml.Node) (string, bool) {
	if n.Kind == yaml.AliasNode && n.Alias.Kind == yaml.ScalarNode && len(n.Alias.Value) <= maxAliased {
		n = n.Alias
	}
	if n.Kind == yaml.ScalarNode {
		if n.Tag == "!!null" {
			return "", true
		}
		return n.Value, true
	}
	// An unquoted [[Page]] is a list in a list to YAML, and a link to its writer.
	if n.Style == yaml.FlowStyle && isListOfOne(n) {
		inner := n.Content[0]
		if isListOfOne(inner) && inner.Content[0].Kind == yaml.ScalarNode {
			return "[[" + inner.Content[0].Value + "]]", true
		}
	}
	return "", false
}

func isListOfOne(n *yaml.Node) bool { return n.Kind == yaml.SequenceNode && len(n.Content) == 1 }

// extent returns the lines that field i occupies, without the blank lines and
// comments that follow it.
func (f *front) extent(data []byte, lines lineIndex, i int) (from, to int) {
	key, value := f.nodes[2*i], f.nodes[2*i+1]
	first := key.Line + 1
	last := lines.at(f.end) - 1
	if 2*i+2 < len(f.nodes) {
		last = min(last, f.nodes[2*i+2].Line)
	}
	isBlockText := value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	for ; last > first; last-- {
		line := data[lines.start(last, f.end):lines.start(last+1, f.end)]
		text := bytes.TrimSpace(line)
		if len(text) == 0 {
			continue
		}
		// In the text under a | or a >, an indented # starts no comment.
		isComment := line[0] == '#' || text[0] == '#' && !isBlockText
		if !isComment {
			break
		}
	}
	from = min(lines.start(first, f.end), f.end)
	to = min(lines.start(last+1, f.end), f.end)
	return from, max(from, to)
}

var yamlLine = lazy.Regexp(`^yaml: (?:line (\d+): )?`)

// YAMLProblem turns a YAML syntax error in block, which has offset lines before
// it, into a line of the file and advice.
func YAMLProblem(err error, block []byte, offset int) Mark {
	text := err.Error()
	line := 1
	if m := yamlLine.FindStringSubmatch(text); m != nil {
		text = text[len(m[0]):]
		if n, err := strconv.Atoi(m[1]); err == nil {
			line = n
		}
	}
	line = blame(block, line)
	culprit := bytes.Split(block, []byte{'\n'})[line-1]
	return Mark{line + offset, fmt.Sprintf("not valid YAML (%s); %s", text, adviceOn(culprit))}
}

var (
	tightDash  = lazy.Regexp(`^\s*-[^\s-]`)
	tightColon = lazy.Regexp(`^\s*[\p{L}_][\p{L}\p{N}_-]*:\S`)
)

func adviceOn(line []byte) string {
	switch {
	case bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte{'\t'}):
		return "indent with spaces, not tabs"
	case bytes.Contains(line, []byte("\u00a0")):
		return "the line holds a no-break space; type an ordinary one"
	case tightDash.Match(line):
		return "put a space after the dash"
	case tightColon.Match(line):
		return "put a space after the colon"
	case !bytes.Contains(line, []byte(":")) && !bytes.HasPrefix(bytes.TrimSpace(line), []byte("-")):
		return "write the line as key: value, or indent it if it goes on from the one above"
	}
	return "put quotes around a value that holds : # [ or {"
}

// blame finds the line at fault. The parser names the start of the enclosing
// value as often as the fault, so this takes the line after the longest
// beginning of the block that parses.
func blame(block []byte, named int) int {
	lines := indexLines(block)
	if len(lines) > 200 {
		return min(max(named, 1), len(lines))
	}
	for line := len(lines); line > 1; line-- {
		var doc yaml.Node
		if yaml.Unmarshal(block[:lines[line-1]], &doc) == nil {
			return line
		}
	}
	return 1
}
