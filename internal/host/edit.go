package host

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"nexus/internal/text/lazy"
)

// Edit is a change that a host's own file tool makes.
type Edit struct {
	// Path is absolute.
	Path string
	// Result returns the new bytes, or nil for a removal. It is false when they cannot be foreseen.
	Result func(old []byte) (data []byte, known bool)
	// IsWhole is set where the tool writes the file anew, and IsRelative where its path went by the event's folder.
	IsWhole, IsRelative bool
}

// toolInput has the arguments of all hosts' file tools.
type toolInput struct {
	path, patch  string
	content      *string
	replacements []replacement
}

type replacement struct {
	from, to string
	isOfAll  bool
}

// readInput takes a value of another type too, such as "true" for true, since a host may convert it after the hook.
func readInput(input gjson.Result) toolInput {
	in := toolInput{
		path:  cmp.Or(input.Get("file_path").String(), input.Get("path").String(), input.Get("notebook_path").String()),
		patch: cmp.Or(input.Get("patch").String(), input.Get("command").String()),
	}
	if content := input.Get("content"); content.Type != gjson.Null {
		in.content = new(content.String())
	}
	for _, edit := range append(input.Get("edits").Array(), input) {
		if from := edit.Get("old_string"); from.Type != gjson.Null {
			isOfAll := edit.Get("replace_all").Bool() || edit.Get("allow_multiple").Bool()
			to := edit.Get("new_string")
			in.replacements = append(in.replacements, replacement{from.String(), to.String(), isOfAll})
		}
	}
	return in
}

// Edits returns what the event's tool changes, if it is one of the host's file tools.
func (h *Hooks) Edits(e *Event) []Edit {
	if !slices.Contains(h.FileTools, e.Tool) {
		return nil
	}
	namesRelative := false
	edits := readInput(gjson.ParseBytes(e.Input)).edits(func(path string) string {
		namesRelative = namesRelative || isRelative(path)
		return e.Absolute(path)
	})
	for i := range edits {
		edits[i].IsRelative = namesRelative
	}
	return edits
}

// Done is Edits once the tool has run, when the host may name the files that it really wrote.
func (h *Hooks) Done(e *Event) []Edit {
	edits := h.Edits(e)
	for _, file := range e.Written {
		if !slices.ContainsFunc(edits, func(edit Edit) bool { return AreOneFile(edit.Path, file) }) {
			edits = append(edits, Edit{Path: file})
		}
	}
	return edits
}

// edits has both those of a patch and that of a path, where it is not known which of the two the tool goes by.
func (in toolInput) edits(absolute func(string) string) []Edit {
	edits := parsePatch(in.patch, absolute)
	isOnlyPatch := len(edits) > 0 && in.content == nil && in.replacements == nil
	if in.path == "" || isOnlyPatch {
		return edits
	}
	return append(edits, Edit{Path: absolute(in.path), Result: in.result, IsWhole: in.content != nil})
}

var changesFolder = lazy.Regexp(`(?:^|[\s;&|({])(?:cd|pushd|popd)(?:$|[\s;&|)])`)

// LeavesFolder reports whether the event is a command after which the host's file tools may work in another folder.
func (h *Hooks) LeavesFolder(e *Event) bool {
	if h.Terminal == "" || e.Tool != h.Terminal {
		return false
	}
	input := gjson.ParseBytes(e.Input)
	return changesFolder.MatchString(input.Get("command").Str) || input.Get("workdir").Str != ""
}

func (in toolInput) result(old []byte) ([]byte, bool) {
	if in.content != nil {
		return append([]byte{}, *in.content...), true
	}
	text := string(old)
	for _, r := range in.replacements {
		replaced, fits := r.apply(text)
		if !fits {
			return nil, false
		}
		text = replaced
	}
	return append([]byte{}, text...), len(in.replacements) > 0
}

func (r replacement) apply(text string) (replaced string, fits bool) {
	from, to := r.from, r.to
	if !strings.Contains(text, from) { // hosts match across line endings
		from = withCRLF(from)
		to = withCRLF(to)
	}
	switch {
	case from == "": // which only fills an empty file
		return to, text == ""
	case r.isOfAll:
		return strings.ReplaceAll(text, from, to), strings.Contains(text, from)
	}
	return strings.Replace(text, from, to, 1), strings.Contains(text, from)
}
