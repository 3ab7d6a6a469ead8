package note

import (
	"bytes"
	"strings"
)

// Wikilink is the parts of [[Name#Anchor|Label]], as written.
type Wikilink struct {
	Name, Anchor, Label string
	// Target is the name and the anchor together.
	Target string
	// Labelled is set even for an empty label.
	Labelled bool
	// Length counts its bytes, the brackets among them.
	Length int
}

// CutWikilink reads the wikilink that text starts with. This is the one grammar of a wikilink.
func CutWikilink(text []byte) (w Wikilink, found bool) {
	if !bytes.HasPrefix(text, []byte("[[")) {
		return w, false
	}
	line, _, _ := bytes.Cut(text[2:min(len(text), maxLink)], []byte{'\n'})
	inner, after, closed := bytes.Cut(line, []byte("]]"))
	opensAnother := bytes.HasPrefix(inner, []byte("[")) || bytes.Contains(inner, []byte("[["))
	if !closed || opensAnother || bytes.HasPrefix(after, []byte("(http")) { // as in [[1]](https://…)
		return w, false
	}
	w.Length = len(inner) + len("[[]]")
	w.Target, w.Label, w.Labelled = strings.Cut(string(inner), "|")
	if w.Labelled {
		w.Target = strings.TrimSuffix(w.Target, `\`) // a table needs "\|"
	}
	w.Name, w.Anchor, _ = strings.Cut(w.Target, "#")
	return w, true
}

// Words returns what the link shows.
func (w Wikilink) Words() string {
	if w.Labelled {
		return w.Label
	}
	return w.Target
}

// ReplaceWikilinks puts in the place of each wikilink what replace returns for
// it. written is the link as it stands, with the "!" of an embed.
func ReplaceWikilinks(text string, replace func(link Wikilink, written string) string) string {
	if !strings.Contains(text, "[[") {
		return text
	}
	var out strings.Builder
	data := []byte(text)
	done := 0
	for at := 0; at < len(data); at++ {
		link, found := CutWikilink(data[at:])
		if !found {
			continue
		}
		before := strings.TrimSuffix(text[done:at], "!")
		end := at + link.Length
		out.WriteString(before + replace(link, text[done+len(before):end]))
		done = end
		at = end - 1
	}
	return out.String() + text[done:]
}
