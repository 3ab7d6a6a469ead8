package schema

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/text/spelling"
)

var (
	fieldTypes     = []string{"text", "date", "number", "boolean", "list", "tags", "sources", "agent"}
	standardFields = []string{"title", "created", "updated", "type", "status", "tags", "sources", "agent", "summary",
		"owner", "due", "project", "depends_on"}
	lintRules = []string{"frontmatter", "unknown-tag", "missing-source", "raw-modified", "log-rewritten", "secret",
		"merge-conflict", "unreadable", "broken-link", "orphan", "few-links", "broken-anchor", "ambiguous-link",
		"zone-violation", "retired-agent", "lesson", "contested", "duplicate", "index-drift", "file-name",
		"stale-source"}
	fence = lazy.Regexp("^ {0,3}(```+|~~~+)[ \t]*(.*?)\\s*$")
)

// HasBlock reports whether the text of a SCHEMA.md holds a "yaml nexus" block.
func HasBlock(markdown []byte) bool { return len(findBlocks(markdown)) > 0 }

type block struct {
	line   int // of the opening fence
	text   []byte
	closed bool
}

func findBlocks(markdown []byte) []block {
	var blocks []block
	var open string // the fence of the block that the line is in
	ours := false
	number := 0
	for line := range bytes.Lines(bytes.TrimPrefix(markdown, []byte("\uFEFF"))) {
		number++
		m := fence.FindSubmatch(line)
		switch {
		case m != nil && open == "":
			open = string(m[1])
			ours = strings.EqualFold(note.OneLine(string(m[2])), "yaml nexus")
			if ours {
				blocks = append(blocks, block{line: number})
			}
		case m != nil && len(m[2]) == 0 && strings.HasPrefix(string(m[1]), open):
			if ours {
				blocks[len(blocks)-1].closed = true
			}
			open = ""
			ours = false
		case ours:
			current := &blocks[len(blocks)-1]
			current.text = append(current.text, line...)
		}
	}
	return blocks
}

// Parse reads the text of a SCHEMA.md. An error names the line and the fix.
func Parse(markdown []byte) (*Schema, error) { return ParseFile(usualFile, markdown) }

const usualFile = "SCHEMA.md"

// ParseFile is Parse for rules that are kept under any name.
func ParseFile(file string, markdown []byte) (*Schema, error) {
	if m := note.Parse(markdown).Unreadable; m.Text != "" {
		return nil, broken(file, m.Line, "%s", message.Stored(m.Text))
	}
	blocks := findBlocks(markdown)
	switch {
	case len(blocks) == 0:
		return nil, fault.New(fault.Invalid, "%s has no ```yaml nexus block", file).
			WithHint("Run nexus init to add one.")
	case len(blocks) > 1:
		first, second := blocks[0], blocks[1]
		return nil, broken(file, second.line,
			"a second yaml nexus block; the first is on line %d; keep one", first.line)
	case !blocks[0].closed:
		return nil, broken(file, blocks[0].line, "the yaml nexus block is not closed; end it with ```")
	case len(blocks[0].text) > note.MaxFrontBytes:
		return nil, broken(file, blocks[0].line, "the block is over the limit of 256 KiB")
	}
	var doc yaml.Node
	if err := yaml.Unmarshal(blocks[0].text, &doc); err != nil {
		m := note.YAMLProblem(err, blocks[0].text, blocks[0].line)
		return nil, broken(file, m.Line, "the block is %s", message.Stored(m.Text))
	}
	p := newParser(file, blocks[0].line)
	if len(doc.Content) > 0 {
		p.read(doc.Content[0])
	}
	if p.err != nil {
		return nil, p.err
	}
	p.complete()
	return p.Schema, nil
}

// Default returns the schema of an empty block: the standard layout and settings, and no fields.
func Default() *Schema {
	p := newParser(usualFile, 0)
	p.complete()
	return p.Schema
}

func newParser(file string, offset int) *parser {
	defaults := &Schema{
		File:         file,
		Location:     time.UTC,
		Language:     "en",
		MinLinks:     2,
		StalledAfter: 3,
		Brief:        5*time.Hour + 30*time.Minute,
		Closeout:     22 * time.Hour,
		DayStarts:    4 * time.Hour,
		Lint:         map[string]string{},
		types:        map[string][]Field{},
		names:        map[string]string{},
	}
	return &parser{Schema: defaults, offset: offset}
}

func broken(file string, line int, format string, parts ...any) *fault.Error {
	return fault.New(fault.Invalid, "%s:%d: %s", file, line, message.New(format, parts...))
}

// parser keeps the first error, so that the readers below need not return one.
type parser struct {
	*Schema
	offset int
	err    *fault.Error
}

type readers map[string]func(*yaml.Node)

func (p *parser) fail(n *yaml.Node, format string, parts ...any) {
	if p.err == nil {
		p.err = broken(p.File, p.offset+n.Line, format, parts...)
	}
}

func (p *parser) read(root *yaml.Node) {
	// A newer format may have keys that this release does not know, so it goes first.
	p.pairs(root, func(key, value *yaml.Node) {
		if key.Value == "format" && p.number(value, 1) > Format {
			p.fail(value, "the vault has format %s, and this Nexus knows format %d; upgrade Nexus",
				value.Value, Format)
		}
	})
	var defaults *yaml.Node
	p.keys(root, readers{
		"format":        func(*yaml.Node) {},
		"defaults":      func(n *yaml.Node) { defaults = n },
		"timezone":      p.timezone,
		"language":      func(n *yaml.Node) { p.Language = p.oneOf(n, "en", "ru") },
		"fields":        func(n *yaml.Node) { p.fields = p.fieldList(n) },
		"tags":          p.taxonomy,
		"min_links":     func(n *yaml.Node) { p.MinLinks = p.number(n, 0) },
		"layout":        p.layout,
		"ignore":        p.globs,
		"day_starts":    func(n *yaml.Node) { p.DayStarts = p.clock(n) },
		"stalled_after": func(n *yaml.Node) { p.StalledAfter = p.number(n, 1, "days", "day", "d") },
		"private_urls":  func(n *yaml.Node) { p.PrivateURLs = p.oneOf(n, "true", "false") == "true" },
		"types": func(n *yaml.Node) {
			p.pairs(n, func(key, value *yaml.Node) { p.types[filename.Fold(key.Value)] = p.fieldList(value) })
		},
		"field_names": func(n *yaml.Node) {
			p.pairs(n, func(key, value *yaml.Node) { p.names[p.known(key, standardFields)] = p.text(value) })
		},
		"lint": func(n *yaml.Node) {
			p.pairs(n, func(key, value *yaml.Node) {
				p.Lint[p.known(key, lintRules)] = p.oneOf(value, "error", "warning", "off")
			})
		},
		"schedule": func(n *yaml.Node) {
			p.keys(n, readers{
				"brief":    func(n *yaml.Node) { p.Brief = p.clockOrOff(n) },
				"closeout": func(n *yaml.Node) { p.Closeout = p.clockOrOff(n) },
			})
		},
	})
	if defaults != nil { // which needs the fields, wherever they stand
		p.pairs(defaults, p.fieldDefault)
	}
}

func (p *parser) pairs(n *yaml.Node, visit func(key, value *yaml.Node)) {
	if n.Tag == "!!null" {
		return
	}
	if n.Kind != yaml.MappingNode {
		p.fail(n, "expected lines of the form key: value")
		return
	}
	seen := map[string]bool{}
	for i := 0; i+1 < len(n.Content) && p.err == nil; i += 2 {
		key := n.Content[i]
		if seen[key.Value] {
			p.fail(key, "%q is set twice; keep one", key.Value)
		}
		seen[key.Value] = true
		visit(key, n.Content[i+1])
	}
}

func (p *parser) keys(n *yaml.Node, known readers) {
	names := slices.Sorted(maps.Keys(known))
	p.pairs(n, func(key, value *yaml.Node) {
		if read, ok := known[p.known(key, names)]; ok {
			read(value)
		}
	})
}

func (p *parser) known(key *yaml.Node, names []string) string {
	name := strings.ToLower(key.Value)
	if !slices.Contains(names, name) {
		nearest, _ := spelling.Nearest(name, names)
		p.fail(key, "unknown key %q; the nearest known key is %q", key.Value, nearest)
	}
	return name
}

func (p *parser) text(n *yaml.Node) string {
	if n.Kind != yaml.ScalarNode || n.Tag == "!!null" {
		p.fail(n, "expected one plain value")
	}
	return strings.TrimSpace(n.Value)
}

func (p *parser) list(n *yaml.Node) []string {
	if n.Tag == "!!null" {
		return nil
	}
	if n.Kind != yaml.SequenceNode {
		return []string{p.text(n)}
	}
	items := make([]string, len(n.Content))
	for i, item := range n.Content {
		items[i] = p.text(item)
	}
	return items
}

func (p *parser) oneOf(n *yaml.Node, choices ...string) string {
	value := strings.ToLower(p.text(n))
	if !slices.Contains(choices, value) {
		p.fail(n, "%q is not one of %s", n.Value, strings.Join(choices, ", "))
	}
	return value
}

func (p *parser) number(n *yaml.Node, least int, units ...string) int {
	text := p.text(n)
	for _, unit := range units {
		text = strings.TrimSpace(strings.TrimSuffix(text, unit))
	}
	value, err := strconv.Atoi(text)
	if err != nil || value < least {
		p.fail(n, "%q is not a whole number of at least %d", n.Value, least)
	}
	return value
}

// clockOrOff reads the time of a job, which is negative if the job is off.
func (p *parser) clockOrOff(n *yaml.Node) time.Duration {
	if strings.EqualFold(p.text(n), "off") {
		return -1
	}
	return p.clock(n)
}

func (p *parser) clock(n *yaml.Node) time.Duration {
	t, err := time.Parse("15:04", p.text(n))
	if err != nil {
		p.fail(n, `%q is not a time of day; write it as "05:30"`, n.Value)
	}
	return time.Duration(t.Hour())*time.Hour + time.Duration(t.Minute())*time.Minute
}

func (p *parser) timezone(n *yaml.Node) {
	location, err := time.LoadLocation(p.text(n))
	if err != nil || location == time.Local {
		p.fail(n, "%q is not a time zone; use a name such as Europe/Moscow or UTC", n.Value)
		return
	}
	p.Location = location
}

func (p *parser) taxonomy(n *yaml.Node) {
	for _, tag := range note.TagNames(p.list(n)) {
		p.Tags = append(p.Tags, filename.Fold(tag))
	}
}

func (p *parser) globs(n *yaml.Node) {
	for _, glob := range p.list(n) {
		if !doublestar.ValidatePattern(glob) {
			p.fail(n, "%q is not a valid glob", glob)
		}
		glob = strings.Trim(strings.TrimPrefix(glob, "./"), "/")
		p.ignore = append(p.ignore, filename.Fold(glob))
	}
}

// complete fills in the defaults that depend on other keys.
func (p *parser) complete() {
	l := &p.Layout
	fill := func(to *string, value string) {
		if *to == "" {
			*to = value
		}
	}
	if len(l.Raw) == 0 {
		l.Raw = []string{"raw"}
	}
	if len(l.Wiki) == 0 {
		l.Wiki = []string{"wiki"}
	}
	fill(&l.Ops, "ops")
	fill(&l.Mocs, "mocs")
	fill(&l.Projects, path.Join(l.Wiki[0], "projects"))
	fill(&l.Briefings, "briefings")
	fill(&l.Plans, "plans")
	fill(&l.Journal, "logs/journal")
	fill(&l.Archive, "logs")
	fill(&l.DailyFormat, "YYYY-MM-DD")
	fill(&l.Index, "index.md")
	fill(&l.Log, "log.md")
	if templates := l.Ops + "/templates"; !slices.Contains(l.Templates, templates) {
		l.Templates = append(l.Templates, templates)
	}
	for _, fields := range p.allFields() {
		for i := range fields {
			fields[i].Name = p.Key(fields[i].Name)
		}
	}
}
