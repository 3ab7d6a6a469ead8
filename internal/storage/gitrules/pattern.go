// Package gitrules answers as git does which files it ignores, which it leaves
// out of a sparse checkout, and how it converts a file for storing. It does no
// I/O. See gitignore(5) and gitattributes(5).
package gitrules

import (
	"bytes"
	"iter"
	"strings"
)

// Source returns the rule file at a path from the repository's root, or nil.
type Source func(path string) []byte

// Dialect is what makes one repository read a pattern otherwise than another.
type Dialect struct {
	// FoldCase is core.ignorecase.
	FoldCase bool
	// LooseStars reports whether the "**" of "a/b**/c" crosses folders, as it
	// does before git 2.52. It is asked only about such a pattern, and may be nil.
	LooseStars func() bool
}

// pattern is the part of a rule that names files.
type pattern struct {
	negated, foldersOnly bool
	// An anchored pattern matches the path under folder, and any other a name at any depth.
	anchored bool
	// prefix and suffix are plain text that a match starts and ends with. rest matches what follows the prefix.
	folder, prefix, suffix string
	rest                   glob
}

const wildcards = `*?[\`

// parse reads a pattern of the rule file in a folder, which is "" or ends in a slash.
func (d Dialect) parse(text, folder string) (p pattern, valid bool) {
	text, p.negated = strings.CutPrefix(text, "!")
	text, p.foldersOnly = strings.CutSuffix(text, "/")
	p.anchored = strings.Contains(text, "/")
	text = strings.TrimPrefix(text, "/")
	plain := d.plainLength(text, p.anchored)
	p.folder = folder
	p.prefix = d.fold(text[:plain])
	p.suffix = d.fold(text[strings.LastIndexAny(text, wildcards+"]/")+1:])
	if strings.Contains(text, `\`) {
		p.suffix = ""
	}
	p.rest, valid = d.compile(text[plain:])
	return p, valid
}

// plainLength returns how much of a pattern's start is compared as it stands.
func (d Dialect) plainLength(text string, anchored bool) int {
	plain := strings.IndexAny(text, wildcards)
	if plain < 0 {
		return len(text)
	}
	if !startsStarsInName(text, plain) {
		return plain
	}
	if anchored && d.LooseStars != nil && d.LooseStars() {
		return plain
	}
	return plain - 1 // so that the glob sees the stars follow a letter
}

func startsStarsInName(text string, at int) bool {
	return at > 0 && text[at-1] != '/' && strings.HasPrefix(text[at:], "**")
}

func (d Dialect) fold(text string) string {
	if d.FoldCase {
		return lower(text)
	}
	return text
}

// subject is a path to match, folded if the dialect asks for that.
type subject struct {
	path, name string
	isFolder   bool
}

// subject reads a path, which ends in a slash if it is a folder's.
func (d Dialect) subject(path string) subject {
	path, isFolder := strings.CutSuffix(d.fold(path), "/")
	return subject{path, path[len(folderOf(path)):], isFolder}
}

// matches expects a subject that lies under the pattern's folder.
func (p *pattern) matches(s subject) bool {
	text := s.name
	if p.anchored {
		text = s.path[len(p.folder):]
	}
	if p.foldersOnly && !s.isFolder {
		return false
	}
	rest, starts := strings.CutPrefix(text, p.prefix)
	return starts && strings.HasSuffix(text, p.suffix) && p.rest.matches(rest)
}

// folderOf returns "a/" for "a/b" and for "a/b/", and "" at the root.
func folderOf(path string) string {
	return path[:strings.LastIndexByte(strings.TrimSuffix(path, "/"), '/')+1]
}

func lines(file []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range bytes.Lines(bytes.TrimPrefix(file, []byte("\uFEFF"))) {
			text := strings.TrimSuffix(string(line), "\n")
			if !yield(strings.TrimSuffix(text, "\r")) {
				return
			}
		}
	}
}

// Literal returns the pattern that names exactly one path from the root.
func Literal(path string) string {
	var out strings.Builder
	out.WriteByte('/')
	for _, c := range []byte(path) {
		switch {
		case c == '\n' || c == '\r': // which no line can hold
			out.WriteByte('?')
		case c == ' ':
			out.WriteString("[[:space:]]")
		case strings.IndexByte(wildcards, c) >= 0:
			out.Write([]byte{'\\', c})
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}
