package host

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"nexus/internal/fault"
	"nexus/internal/text/jsonedit"
	"nexus/internal/text/tomledit"
)

// format is a syntax of settings files, with the edits that keep every other byte.
type format struct {
	// blank is a file with no settings, and check says what is wrong with any other.
	blank   string
	check   func(text string) error
	isBlank func(text string) bool

	get         func(text string, path []string) gjson.Result
	set, append func(text string, path []string, value any) (string, error)
	remove      func(text string, path []string) string
}

var (
	inJSON             = jsonFormat(func(text string) string { return text })
	inJSONWithComments = jsonFormat(jsonedit.Strict)
	inTOML             = format{
		check:   checkTOML,
		isBlank: func(text string) bool { return strings.TrimSpace(text) == "" },
		get:     tomledit.Get,
		set:     tomledit.Set,
		append:  tomledit.Append,
		remove:  tomledit.Remove,
	}
)

// jsonFormat is for a host that reads a file as JSON once it is prepared.
func jsonFormat(prepared func(text string) string) format {
	check := func(text string) error {
		if err := json.Unmarshal([]byte(prepared(text)), &struct{}{}); err != nil {
			return fault.New(fault.Invalid, "it is not a JSON object: %v", err)
		}
		return nil
	}
	return format{
		blank:   "{}\n",
		check:   check,
		isBlank: func(text string) bool { return strings.Join(strings.Fields(text), "") == "{}" },
		get:     jsonedit.Get,
		set:     jsonedit.Set,
		append:  jsonedit.Append,
		remove:  jsonedit.Remove,
	}
}

func checkTOML(text string) error {
	if err := tomledit.Check(text); err != nil {
		return fault.New(fault.Invalid, "it is not valid TOML: %v", err)
	}
	return nil
}

// setting is one thing that a connection needs in a file.
type setting struct{ add, remove edit }

type edit func(f format, text string) (string, error)

func unchanged(_ format, text string) (string, error) { return text, nil }

// file returns the editor of a file that is to have some settings.
func (f format) file(settings ...setting) Editor {
	all := together(settings...)
	return Editor{Add: f.rewrite(all.add), Remove: f.rewrite(all.remove)}
}

// rewrite checks a file before an edit, and removes one of which nothing is left.
func (f format) rewrite(change edit) Rewrite {
	return func(data []byte) ([]byte, error) {
		before, err := f.text(data)
		if err != nil {
			return nil, err
		}
		text, err := change(f, before)
		switch {
		case err != nil, text == before:
			return data, err
		case f.isBlank(text):
			return nil, nil
		}
		bom := data[:len(data)-len(withoutBOM(data))]
		return slices.Concat(bom, []byte(text)), nil
	}
}

func (f format) text(data []byte) (string, error) {
	text := string(withoutBOM(data))
	if strings.TrimSpace(text) == "" {
		return f.blank, nil
	}
	return text, f.check(text)
}

// has reports whether a value is there, however it is spelled.
func (f format) has(text string, path []string, value any) bool {
	have, _ := json.Marshal(f.get(text, path).Value())
	want, _ := json.Marshal(value)
	return slices.Equal(have, want)
}

// put sets a value unless it is there already.
func (f format) put(text string, path []string, value any) (string, error) {
	if f.has(text, path, value) {
		return text, nil
	}
	return f.set(text, path, value)
}

// absent is a setting that a connection takes out, and never adds.
func (s setting) absent() setting { return setting{add: s.remove, remove: s.remove} }

// onlyIf is the setting itself, or else absent.
func (s setting) onlyIf(isWanted bool) setting {
	if isWanted {
		return s
	}
	return s.absent()
}

// valueAt is a value that the connection alone decides.
func valueAt(value any, path ...string) setting {
	return setting{
		add:    func(f format, text string) (string, error) { return f.put(text, path, value) },
		remove: func(f format, text string) (string, error) { return f.remove(text, path), nil },
	}
}

// defaultAt is a value that the user may change. It then stays theirs.
func defaultAt(value any, path ...string) setting {
	add := func(f format, text string) (string, error) {
		if f.get(text, path).Exists() {
			return text, nil
		}
		return f.set(text, path, value)
	}
	remove := func(f format, text string) (string, error) {
		if !f.has(text, path, value) {
			return text, nil
		}
		return f.remove(text, path), nil
	}
	return setting{add, remove}
}

// listedAt is one text in a list that may have the user's too.
func listedAt(item string, path ...string) setting {
	placeIn := func(f format, text string) int {
		list := f.get(text, path)
		if !list.IsArray() {
			return -1
		}
		return slices.IndexFunc(list.Array(), func(have gjson.Result) bool { return have.Str == item })
	}
	add := func(f format, text string) (string, error) {
		if placeIn(f, text) >= 0 {
			return text, nil
		}
		return f.append(text, path, item)
	}
	remove := func(f format, text string) (string, error) {
		if i := placeIn(f, text); i >= 0 {
			return f.remove(text, under(path, strconv.Itoa(i))), nil
		}
		return text, nil
	}
	return setting{add, remove}
}

// together is several settings as one. They are taken out from the last to the first.
func together(settings ...setting) setting {
	var adding, removing []edit
	for _, s := range settings {
		adding = append(adding, s.add)
		removing = append(removing, s.remove)
	}
	slices.Reverse(removing)
	return setting{inTurn(adding), inTurn(removing)}
}

func inTurn(edits []edit) edit {
	return func(f format, text string) (_ string, err error) {
		for _, change := range edits {
			if text, err = change(f, text); err != nil {
				return "", err
			}
		}
		return text, nil
	}
}

func under(path []string, keys ...string) []string { return slices.Concat(path, keys) }
