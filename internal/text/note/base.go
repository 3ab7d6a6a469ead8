package note

import (
	"bytes"
	"slices"
	"strings"

	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
)

// This file reads Obsidian's bases: YAML with expressions, in a .base file or in a note's "base" block.

func wholeBase(data []byte) byteRange {
	return byteRange{len(data) - len(bytes.TrimPrefix(data, []byte(bom))), len(data)}
}

// baseScalars returns those of all the bases in a file.
func baseScalars(name string, data []byte) (scalars []yamlScalar) {
	if filename.IsBase(name) {
		return yamlScalars(data, wholeBase(data))
	}
	if !filename.IsNote(name) || !bytes.Contains(data, []byte("base")) {
		return nil
	}
	for _, f := range survey(data).fences {
		if f.language == "base" {
			scalars = append(scalars, yamlScalars(data, f.byteRange)...)
		}
	}
	return scalars
}

// literal is a string in an expression, without its quotes.
type literal struct {
	byteRange
	quoting quoting
	// before is the expression up to the call that takes it, as in "file.hasTag(".
	before string
}

func (l literal) text(data []byte) string { return l.quoting.decode(string(data[l.from:l.to])) }

var (
	plainString  = lazy.Regexp(`"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'`)
	stringWithin = map[quoting]*lazy.Pattern{
		0:              plainString,
		inSingleQuotes: lazy.Regexp(`"((?:[^"\\]|\\.)*)"|''((?:[^'\\]|\\''|\\.)*)''`),
		inDoubleQuotes: lazy.Regexp(`\\"(.*?)\\"|'((?:[^'\\]|\\\\'|\\.)*)'`),
	}
)

// content returns a scalar's range without its quotes.
func (s yamlScalar) content() byteRange {
	if s.quoting != 0 && s.to-s.from >= 2 {
		return byteRange{s.from + 1, s.to - 1}
	}
	return s.byteRange
}

func (s yamlScalar) literals(data []byte) (literals []literal) {
	within := s.content()
	written := data[within.from:within.to]
	done, before := 0, ""
	for _, m := range stringWithin[s.quoting].FindAllSubmatchIndex(written, -1) {
		if between := strings.TrimSpace(string(written[done:m[0]])); between != "," {
			before = between
		}
		l := literal{byteRange{within.from + m[2], within.from + m[3]}, s.quoting | inQuotes, before}
		if m[2] < 0 {
			l = literal{byteRange{within.from + m[4], within.from + m[5]}, s.quoting | inApostrophes, before}
		}
		literals = append(literals, l)
		done = m[1]
	}
	return literals
}

var (
	takesFile = lazy.Regexp(`\b(?:link|hasLink|linksTo|file|image)\($`)
	takesPath = lazy.Regexp(`\bfile\.path *[!=]=$`)
)

func baseLinks(data []byte, within byteRange, lines lineIndex) (links []Link) {
	for _, s := range yamlScalars(data, within) {
		links = append(links, s.links(data, lines)...)
		for i, l := range s.literals(data) {
			written := string(data[l.from:l.to])
			name, anchor, _ := strings.Cut(written, "#")
			isLabel := i > 0 && bytes.HasSuffix(bytes.TrimRight(data[s.from:l.from], `"'\ `), []byte(","))
			isPath := takesPath.MatchString(l.before)
			if !isPath && !takesFile.MatchString(l.before) || isLabel || name == "" || IsURL(name) || name[0] == '[' {
				continue
			}
			link := Link{Target: name, Anchor: anchor, Labelled: true, Line: lines.at(l.from)}
			if isPath {
				link.Form, link.Quiet = CanvasFile, true
			}
			link.start, link.end = int32(l.from), int32(l.from+len(name))
			link.anchorEnd = int32(l.to)
			link.unquote(l.quoting)
			links = append(links, link)
		}
	}
	return links
}

// mapArguments changes the strings that the bases in a file give to some calls.
func mapArguments(name string, data []byte, call *lazy.Pattern, change func(string) string) []byte {
	var replacements []replacement
	for _, s := range baseScalars(name, data) {
		for _, l := range s.literals(data) {
			if old := l.text(data); call.MatchString(l.before) && change(old) != old {
				replacements = append(replacements, replacement{l.byteRange, l.quoting.encode(change(old))})
			}
		}
	}
	return replaceAll(data, replacements)
}

var (
	takesFolder = lazy.Regexp(`\b(?:inFolder\(|file\.folder *[!=]=|file\.(?:folder|path)\.startsWith\()$`)
	takesPart   = lazy.Regexp(`\bfile\.(?:folder|path)\.contains\($`)
)

// MoveFolderInBases keeps the bases in a file looking into a folder that has moved.
func MoveFolderInBases(name string, data []byte, from, to string) []byte {
	moved := func(folder string) string {
		if filename.Within(strings.TrimSuffix(folder, "/"), from) {
			return to + folder[len(from):]
		}
		return folder
	}
	return mapArguments(name, mapArguments(name, data, takesFolder, moved), takesPart, func(part string) string {
		if strings.Contains(moved(part), part) { // it still fits, and may be meant for other folders too
			return part
		}
		return moved(part)
	})
}

var (
	identifier = lazy.Regexp(`[\pL_][\pL\pN_]*(?:\.[\pL_][\pL\pN_]*)*\(?`)
	plainName  = lazy.Regexp(`^[\pL_][\pL\pN_]*$`)
	// takesProperty matches what comes before a property's name in quotes.
	takesProperty = lazy.Regexp(`(?:\bnote\[|\bhasProperty\()$`)
	// baseWords are the keys whose values are words for people, or settings.
	baseWords = []string{"name", "displayName", "type", "direction", "rowHeight", "imageFit"}
)

// RenamePropertyInBases gives a field of notes another name in the filters, formulas and views of a file's bases.
func RenamePropertyInBases(name string, data []byte, old, renamed string) []byte {
	data = mapArguments(name, data, takesProperty, func(property string) string {
		if property == old {
			return renamed
		}
		return property
	})
	var replacements []replacement
	for _, s := range baseScalars(name, data) {
		if len(s.path) == 0 {
			continue
		}
		isExpression := slices.Contains(s.path, "filters") || s.topKey() == "formulas"
		isName := s.isKey && len(s.path) == 2 && s.topKey() == "properties" ||
			!s.isKey && s.topKey() == "views" && !slices.Contains(baseWords, s.path[len(s.path)-1])
		switch {
		case isExpression && !s.isKey:
			replacements = append(replacements, s.renameInExpression(data, old, renamed)...)
		case s.value == "note."+old:
			replacements = append(replacements, s.rewritten("note."+renamed))
		case s.value == old && isName:
			replacements = append(replacements, s.rewritten(renamed))
		}
	}
	return replaceAll(data, replacements)
}

func (s yamlScalar) renameInExpression(data []byte, old, renamed string) (replacements []replacement) {
	literals := s.literals(data)
	for _, m := range identifier.FindAllIndex(data[s.from:s.to], -1) {
		from := s.from + m[0]
		word := string(data[from : s.from+m[1]])
		isQuoted := slices.ContainsFunc(literals, func(l literal) bool { return l.from <= from && from < l.to })
		if isQuoted || from > 0 && data[from-1] == '.' {
			continue
		}
		for _, owner := range []string{"", "note.", "this."} {
			if word != owner+old && !strings.HasPrefix(word, owner+old+".") {
				continue
			}
			text := owner + renamed
			if !plainName.MatchString(renamed) {
				text = strings.TrimSuffix(owner, "note.") + `note["` + renamed + `"]`
			}
			replacements = append(replacements,
				replacement{byteRange{from, from + len(owner+old)}, s.quoting.encode(text)})
		}
	}
	return replacements
}
