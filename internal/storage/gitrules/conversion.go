package gitrules

import (
	"bytes"
	"strings"
)

// Conversion is what git does to a file between the working tree and a blob.
type Conversion struct {
	// Filter names a driver, such as lfs. Encoding is that of the working file, if it is not UTF-8.
	Filter, Encoding string
	// Ident has git fill in $Id$.
	Ident   bool
	Endings Endings
}

// Endings is what git does to line endings. The zero value leaves them alone.
type Endings struct {
	// Normalized files are stored with LF.
	Normalized bool
	// Guessed limits that to what looks like text, and was not stored with CRLF before.
	Guessed bool
	// CRLF is what a checkout writes.
	CRLF bool
}

// Conversion returns a file's. unmarked is how the repository's settings treat a
// file with no attributes; its CRLF also holds for text with no eol of its own.
func (a *Attributes) Conversion(path string, unmarked Endings) Conversion {
	states := a.Of(path)
	c := Conversion{
		Filter:  states["filter"].Value(),
		Ident:   states["ident"] == Set,
		Endings: endings(states, unmarked),
	}
	if name := states["working-tree-encoding"].Value(); !isUTF8(name) {
		c.Encoding = name
	}
	return c
}

func isUTF8(encoding string) bool {
	return strings.EqualFold(strings.ReplaceAll(encoding, "-", ""), "utf8")
}

func endings(states map[string]State, unmarked Endings) Endings {
	e := Endings{Normalized: true, CRLF: unmarked.CRLF}
	marked := false
	for _, name := range []string{"text", "crlf"} { // the second is the older name
		switch states[name] {
		case Unset:
			return Endings{}
		case Set:
		case "=auto":
			e.Guessed = true
		case "=input":
			e.CRLF = false
		default:
			continue
		}
		marked = true
		break
	}
	switch eol := states["eol"]; {
	case eol == "=lf", eol == "=crlf":
		e.CRLF = eol == "=crlf"
	case marked:
	case unmarked.Normalized:
		return unmarked
	default:
		return Endings{}
	}
	return e
}

// NeedsGit reports whether more than line endings change, which only git can do.
func (c Conversion) NeedsGit() bool { return c.Filter != "" || c.Encoding != "" || c.Ident }

// Describe returns the attributes for which a file needs git.
func (c Conversion) Describe() string {
	var words []string
	if c.Filter != "" {
		words = append(words, "filter="+c.Filter)
	}
	if c.Encoding != "" {
		words = append(words, "working-tree-encoding="+c.Encoding)
	}
	if c.Ident {
		words = append(words, "ident")
	}
	return strings.Join(words, " ")
}

// Attributes returns the words of a rule that gives a file this conversion, whatever weaker rules say.
func (c Conversion) Attributes() string {
	words := []string{"!filter !working-tree-encoding !ident -text", c.Describe()}
	if c.Endings.Normalized {
		words = append(words, "text", "eol=lf")
	}
	if c.Endings.Guessed {
		words = append(words, "text=auto")
	}
	if c.Endings.CRLF {
		words = append(words, "eol=crlf")
	}
	return strings.Join(words, " ")
}

var lf, crlf = []byte("\n"), []byte("\r\n")

// Stored returns what git stores of a file. earlier gives the blob that it has now, or nil.
func (e Endings) Stored(data []byte, earlier func() []byte) []byte {
	if !e.Normalized || !bytes.Contains(data, crlf) {
		return data
	}
	if e.Guessed {
		if !looksLikeText(data) {
			return data
		}
		if before := earlier(); bytes.Contains(before, crlf) && looksLikeText(before) {
			return data
		}
	}
	return bytes.ReplaceAll(data, crlf, lf)
}

// CheckedOut returns the file that git makes of a blob.
func (e Endings) CheckedOut(blob []byte) []byte {
	if !e.CRLF || !bytes.Contains(blob, lf) {
		return blob
	}
	if e.Guessed && (bytes.Contains(blob, crlf) || !looksLikeText(blob)) {
		return blob
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(blob, crlf, lf), lf, crlf)
}

// looksLikeText is git's guess: no NUL, no lone CR, and few control characters.
func looksLikeText(data []byte) bool {
	printable, control := 0, 0
	for i, c := range data {
		last := i == len(data)-1
		switch {
		case c == 0, c == '\r' && (last || data[i+1] != '\n'):
			return false
		case c == '\r', c == '\n', c == '\x1a' && last:
		case c >= ' ' && c != '\x7f', strings.IndexByte("\b\t\f\x1b", c) >= 0:
			printable++
		default:
			control++
		}
	}
	return control <= printable/128
}
