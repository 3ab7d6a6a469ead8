// Package page reads a file or a section of one, and lists pages.
package page

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/vault"
)

// ReadRequest asks for PAGE, PAGE#Heading, or some of its lines.
type ReadRequest struct {
	Page  string `json:"page" jsonschema:"a name or path, or PAGE#Heading"`
	Lines Lines  `json:"lines,omitempty" jsonschema:"A-B"`
	// AsText refuses a file that is not UTF-8, which JSON cannot hold.
	AsText bool `json:"-"`
	// NoDotFiles refuses all of them but the policies. It is set for a caller on another machine.
	NoDotFiles bool `json:"-"`
}

// Page is a file, or one section of it.
type Page struct {
	Path string `json:"path"`
	// Rev is of the whole file.
	Rev     string                `json:"rev"`
	Content string                `json:"content"`
	Fields  map[string]FieldValue `json:"fields"`
	// Line is where Content starts.
	Line int `json:"line"`
}

// FieldValue is a field in JSON: a string, or an array of strings.
type FieldValue struct{ note.Field }

// MarshalJSON implements json.Marshaler.
func (v FieldValue) MarshalJSON() ([]byte, error) {
	if v.Shape == note.List {
		return json.Marshal(append([]string{}, v.Values...))
	}
	return json.Marshal(strings.Join(v.Values, ""))
}

// Read returns it.
func (r ReadRequest) Read(v *vault.Vault) (Page, error) {
	file, anchor, err := r.find(v)
	if err != nil {
		return Page{}, err
	}
	if r.NoDotFiles && filename.Hidden(file) && !isAmongPolicies(file) {
		return Page{}, fault.New(fault.Denied, "over HTTP no dot file can be read, but for the policies in .agents")
	}
	data, err := v.Read(file)
	if err != nil {
		return Page{}, err
	}
	result := Page{Path: file, Rev: note.Rev(data), Fields: fieldsOf(file, data), Line: 1}
	switch {
	case anchor != "" && r.Lines != "":
		return Page{}, fault.New(fault.Usage, "give either a heading or %s, which count from the file's start",
			message.Flag("lines"))
	case anchor != "":
		data, result.Line, err = note.Section(data, anchor)
	case r.Lines != "":
		data, result.Line, err = r.Lines.of(data)
	}
	if err != nil {
		return Page{}, fault.Within(err, "%s", file)
	}
	if r.AsText && !utf8.Valid(data) {
		return Page{}, fault.New(fault.Invalid, "%s is not UTF-8 text, so JSON cannot hold it", file).
			WithHint("Read it without %s.", message.Flag("json")).
			WithHint("For a source, read the note beside it.")
	}
	result.Content = string(data)
	return result, nil
}

func isAmongPolicies(file string) bool { return filename.Within(filename.Fold(file), ".agents") }

func fieldsOf(file string, data []byte) map[string]FieldValue {
	values := map[string]FieldValue{}
	if !filename.IsNote(file) {
		return values
	}
	fields, _ := note.ParseFields(data) // a malformed note must be readable, to be mended
	for _, field := range fields {
		values[field.Key] = FieldValue{field}
	}
	return values
}

func (r ReadRequest) find(v *vault.Vault) (file, anchor string, err error) {
	name, anchor := r.nameAndAnchor(v)
	// An exact path always wins, so it needs no look at the other files.
	if isExactPath(v, name) {
		file, err = v.Locate(name)
	} else {
		file, err = v.Find(name)
	}
	return file, anchor, err
}

// nameAndAnchor reads a wikilink, NAME#Heading, or a path, which may itself hold a "#".
func (r ReadRequest) nameAndAnchor(v *vault.Vault) (name, anchor string) {
	links := note.LinksIn(r.Page)
	if len(links) == 1 && strings.HasPrefix(r.Page, "[[") {
		return links[0].Name(), links[0].Anchor
	}
	if isExactPath(v, r.Page) {
		return r.Page, ""
	}
	name, anchor, _ = strings.Cut(r.Page, "#")
	return name, anchor
}

func isExactPath(v *vault.Vault, typed string) bool {
	file, err := v.Locate(typed)
	if err != nil || !strings.Contains(file, ".") {
		return false
	}
	return disk.Exists(filepath.Join(v.Root, file)) && !v.IsFolder(file)
}
