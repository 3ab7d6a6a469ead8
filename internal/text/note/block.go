package note

import (
	"bytes"
	"slices"
	"strings"

	"nexus/internal/fault"
)

// Block is the YAML in a fenced block, as SCHEMA.md has its rules. Its edits change no other byte.
type Block string

// EditBlock changes the first block of a note that has the given words after its opening fence.
func EditBlock(data []byte, info string, edit func(Block) (Block, error)) ([]byte, error) {
	st := survey(data)
	for _, f := range st.fences {
		opening := st.lines.text(data, st.lines.at(f.from)-1)
		if !strings.EqualFold(OneLine(strings.TrimLeft(string(opening), " `~")), info) {
			continue
		}
		from := st.lines[st.lines.at(f.from)-1]
		edited, err := edit(Block(data[from:f.to]))
		return splice(data, from, f.to, string(edited)), err
	}
	return data, nil
}

// AsFields edits the block with the functions for a note's frontmatter.
func (b Block) AsFields(edit func([]byte) ([]byte, error)) (Block, error) {
	rule := "---" + eol([]byte(b))
	edited, err := edit([]byte(rule + string(b) + rule))
	return Block(strings.TrimSuffix(strings.TrimPrefix(string(edited), rule), rule)), err
}

func (b Block) scalars() []yamlScalar { return yamlScalars([]byte(b), byteRange{0, len(b)}) }

func (b Block) replaced(replacements ...replacement) Block {
	return Block(replaceAll([]byte(b), replacements))
}

// RenameKey renames a key, which may end in "?", in each mapping whose path passes a test.
// Where the mapping has the new key already, the old one goes.
func (b Block) RenameKey(within func(path []string) bool, old, key string) (_ Block, err error) {
	all := b.scalars()
	isKey := func(s yamlScalar, name string) bool {
		return s.isKey && within(s.path[:len(s.path)-1]) && strings.EqualFold(strings.TrimSuffix(s.value, "?"), name)
	}
	for _, s := range slices.Backward(all) {
		if !isKey(s, old) {
			continue
		}
		isSibling := func(other yamlScalar) bool {
			return other.from != s.from && isKey(other, key) &&
				slices.Equal(other.path[:len(other.path)-1], s.path[:len(s.path)-1])
		}
		if !slices.ContainsFunc(all, isSibling) {
			b = b.replaced(replacement{s.byteRange, keyText(key + s.value[len(strings.TrimSuffix(s.value, "?")):])})
		} else if b, err = b.withoutLine(s); err != nil {
			return "", err
		}
	}
	return b, nil
}

func keyText(key string) string {
	if strings.ContainsAny(key, ",[]{}") { // which a mapping on one line could not hold
		return scalar(key, flowText)
	}
	return scalar(key, blockText)
}

// find returns the key or the value at a path.
func (b Block) find(isKey bool, path ...string) (found yamlScalar, isThere bool) {
	for _, s := range b.scalars() {
		if s.isKey == isKey && slices.EqualFunc(s.path, path, strings.EqualFold) {
			return s, true
		}
	}
	return found, false
}

// Has reports whether a section has a key.
func (b Block) Has(section, key string) bool {
	_, isThere := b.find(true, section, key)
	return isThere
}

// MapValues changes the value of a key in a section, or each item of its list.
func (b Block) MapValues(section, key string, change func(string) string) Block {
	var replacements []replacement
	for _, s := range b.scalars() {
		isOfKey := !s.isKey && slices.EqualFunc(s.path, []string{section, key}, strings.EqualFold)
		if isOfKey && change(s.value) != s.value {
			replacements = append(replacements, s.rewritten(change(s.value)))
		}
	}
	return b.replaced(replacements...)
}

// With sets a key in a section, and adds either where it is missing.
func (b Block) With(section, key, text string) (Block, error) {
	if value, isThere := b.find(false, section, key); isThere {
		return b.replaced(value.rewritten(text)), nil
	}
	newline := eol([]byte(b))
	pair := keyText(key) + ": " + scalar(text, flowText)
	head, hasSection := b.find(true, section)
	if !hasSection {
		return b + Block(section+":"+newline+"  "+pair+newline), nil
	}
	line, rest, _ := strings.Cut(string(b[head.to:]), "\n")
	if before, _, isFlow := strings.Cut(line, "{"); isFlow && !strings.Contains(before, "#") {
		at := head.to + len(before) + 1
		return b.replaced(replacement{byteRange{at, at}, pair + ", "}), nil
	}
	indent := rest[:len(rest)-len(strings.TrimLeft(rest, " "))]
	if indent == "" {
		indent = "  "
	}
	at := head.to + len(line) + 1
	return b.replaced(replacement{byteRange{at, at}, indent + pair + newline}), nil
}

// Without takes a key out of a section. One that shares its line with others is set to its own name instead.
func (b Block) Without(section, key string) (Block, error) {
	s, isThere := b.find(true, section, key)
	if !isThere {
		return b, nil
	}
	if edited, err := b.withoutLine(s); err == nil {
		return edited, nil
	}
	return b.With(section, key, key)
}

func (b Block) withoutLine(key yamlScalar) (Block, error) {
	data := []byte(b)
	lines := indexLines(data)
	number := lines.at(key.from)
	edited := b.replaced(replacement{byteRange{lines[number-1], lines.start(number+1, len(data))}, ""})
	keys := func(block Block) int {
		return len(slices.DeleteFunc(block.scalars(), func(s yamlScalar) bool { return !s.isKey }))
	}
	if len(bytes.TrimSpace(data[lines[number-1]:key.from])) > 0 || keys(edited) != keys(b)-1 {
		return "", fault.New(fault.Conflict, "%s does not stand on a line of its own; take it out by hand", key.value)
	}
	return edited, nil
}
