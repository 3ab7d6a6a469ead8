package succession

import (
	"path"
	"slices"
	"strings"

	"nexus/internal/model/life"
	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
	"nexus/vault"
)

// blanks are what a template leaves in a field that names nothing.
var blanks = []string{"", "null", "none", "nil", "n/a", "na", "no", "false", "tbd", "нет", "[[]]"}

func namesIn(f *vault.File, fields []string) (names []string) {
	for _, field := range f.Head().Fields {
		if !slices.ContainsFunc(fields, func(key string) bool { return strings.EqualFold(key, field.Key) }) {
			continue
		}
		for _, value := range field.Values {
			if !slices.Contains(blanks, strings.ToLower(strings.Trim(value, " ~-–—"))) {
				names = append(names, value)
			}
		}
	}
	return names
}

// resolve returns the other files that some values of a note name: by link, path, title or number.
func (t Table) resolve(from *vault.File, values []string) (files []*vault.File) {
	for _, value := range values {
		for _, f := range t.named(from, value) {
			if f != nil && f != from && !slices.Contains(files, f) {
				files = append(files, f)
			}
		}
	}
	return files
}

func (t Table) named(from *vault.File, value string) (files []*vault.File) {
	for _, link := range note.LinksIn(value) {
		files = append(files, t.byName(from, link.Name()))
	}
	if len(files) > 0 {
		return files
	}
	if f := t.byName(from, strings.Trim(value, "[] .")); f != nil { // YAML may have taken a bare link's brackets
		return []*vault.File{f}
	}
	for _, name := range strings.Split(value, ",") {
		files = append(files, t.byName(from, strings.TrimSpace(name)))
	}
	return files
}

func (t Table) byName(from *vault.File, name string) *vault.File {
	if name == "" || note.IsURL(name) {
		return nil
	}
	for _, each := range []string{name, path.Base(name)} { // the file may have been moved by hand
		if f, _ := t.snap.Resolve(from.Path, each); f != nil {
			return f
		}
	}
	return t.neighbour(from, name)
}

// numbered matches how a decision's name starts where they are numbered: "ADR-0012", "adr 12", "0012-use-go".
var numbered = lazy.Regexp(`^(?:\pL{1,5}[- _]?)?#?0*(\d+)(?:$|[^\d-]|-\D)`)

func numberOf(name string) string {
	if m := numbered.FindStringSubmatch(name); m != nil {
		return m[1]
	}
	return ""
}

// neighbour returns the only note in a file's folder that has a title or a number, or nil.
func (t Table) neighbour(from *vault.File, name string) *vault.File {
	folder := path.Dir(from.Path)
	files := t.snap.Files()
	if folder != "." {
		files = t.snap.Under(folder)
	}
	number := numberOf(name)
	var found []*vault.File
	for _, f := range files {
		if !f.IsNote() || path.Dir(f.Path) != folder {
			continue
		}
		if number != "" && numberOf(filename.Stem(f.Path)) == number || filename.Same(f.Title(), name) {
			found = append(found, f)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// statusLine matches "Status: …" as a line, a bullet, a quote, a table's row or a heading with a paragraph.
var statusLine = lazy.Regexp(`(?im)^(?:#+ *(?:status|статус):?[ \t]*\r?\n\s*(?:[-*] )?` +
	`|[-*>| ]*(?:status|статус)\** *[:|][*| ]*)([^\r\n]+)`)

var struckOut = lazy.Regexp(`~~.*?~~`)

// statusInText returns the status that a note gives near its top, if it is one of those that mean something.
func statusInText(data []byte) string {
	const top = 1 << 10
	body, _ := note.Body(data)
	at := statusLine.FindIndex(body[:min(len(body), top)])
	if at == nil {
		return ""
	}
	status := string(statusLine.FindSubmatch(body[at[0]:])[1])
	status = strings.Trim(struckOut.ReplaceAllString(status, ""), "*_| \t")
	if !life.IsKnown(status) {
		return ""
	}
	return status
}
