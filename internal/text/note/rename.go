package note

import (
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
	"nexus/internal/text/message"
)

// This file gives other names to a note's headings, blocks, tags and fields.

// RenameHeading changes the text of heading i, and leaves its marks and its block id.
func RenameHeading(data []byte, i int, text string) []byte {
	return replaceAll(data, []replacement{survey(data).reworded(i, text)})
}

func (st *structure) reworded(heading int, text string) replacement {
	written := st.headings[heading]
	old := WithoutBlockID(strings.TrimRight(string(st.data[written.from:written.to]), " \t\r\n"))
	return replacement{byteRange{written.from, written.from + len(old)}, text}
}

// RenameBlock changes a ^block id, which is given without its "^".
func RenameBlock(data []byte, old, id string) []byte {
	var replacements []replacement
	for _, written := range survey(data).blocks {
		if strings.EqualFold(string(data[written.from:written.to]), old) {
			replacements = append(replacements, replacement{written, id})
		}
	}
	return replaceAll(data, replacements)
}

// IsBlockID reports whether a text, without its "^", can be one.
func IsBlockID(id string) bool { return id != "" && !strings.ContainsFunc(id, isForeignToBlockID) }

var takesTag = lazy.Regexp(`(?:\bhasTag|\btags\)?\.contains(?:All|Any)?)\($`)

// RenameTags passes each tag in the text of a note, a canvas or a base through rename, without its "#".
func RenameTags(name string, data []byte, rename func(tag string) string) []byte {
	if filename.IsCanvas(name) {
		return changeCanvas(data, func(c canvasNode) (file, subpath, text string) {
			return "", "", string(RenameTags("card.md", []byte(c.text.Str), rename))
		})
	}
	data = mapArguments(name, data, takesTag, func(tag string) string { return RenameTagsInValue(tag, rename) })
	if !filename.IsNote(name) {
		return data
	}
	var replacements []replacement
	for _, written := range survey(data).tags {
		replacements = append(replacements, replacement{written, rename(string(data[written.from:written.to]))})
	}
	return replaceAll(data, replacements)
}

var tagInValue = lazy.Regexp(`[^\s,#]+`)

// RenameTagsInValue is RenameTags for one value of a field, which may be "#a #b" or "a, b".
func RenameTagsInValue(value string, rename func(tag string) string) string {
	return tagInValue.ReplaceAllStringFunc(value, rename)
}

// RenameField gives a field another key, and changes nothing else of its lines.
func RenameField(data []byte, old, key string) ([]byte, error) {
	e, err := newEditor(data, old)
	if err != nil || e.at < 0 {
		return data, err
	}
	if other := e.fields.index(key); other >= 0 && other != e.at {
		return dropEitherField(data, e.field(), e.fields[other])
	}
	from, to, ok := e.span(e.nodes[2*e.at])
	if !ok {
		return e.choose(nil)
	}
	return splice(data, from, to, scalar(key, blockText)), nil
}

// dropEitherField settles a note that has both names, if one of the two adds nothing.
func dropEitherField(data []byte, old, other Field) ([]byte, error) {
	if len(old.Values) == 0 || slices.Equal(old.Values, other.Values) {
		return Unset(data, old.Key)
	}
	if len(other.Values) > 0 {
		return nil, fault.New(fault.Conflict, "it has both %s and %s, with different values", old.Key, other.Key).
			WithHint("Settle that with %s first.", message.Verb("edit"))
	}
	data, err := Unset(data, other.Key)
	if err != nil {
		return nil, err
	}
	return RenameField(data, old.Key, other.Key)
}

// CopyField adds a field of one note to another that lacks it, as it is written.
func CopyField(data, source []byte, key string) ([]byte, error) {
	from, err := newEditor(source, key)
	if err != nil {
		return nil, err
	}
	data, err = Set(data, key, Text("?"))
	if err != nil {
		return nil, err
	}
	to, err := newEditor(data, key)
	if err != nil {
		return nil, err
	}
	start, end := from.extent(source, from.lines, from.at)
	written := inStyleOf(data, string(source[start:end]))
	start, end = to.extent(data, to.lines, to.at)
	copied := splice(data, start, end, written)
	if fields, _ := ParseFields(copied); len(fields) == len(to.fields) {
		return copied, nil
	}
	return Set(data, key, ValueOf(from.field())) // as where the two are indented differently
}
