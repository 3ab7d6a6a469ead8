package host

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nexus/internal/storage/disk"
)

// Event is what a host gives a hook on stdin.
type Event struct {
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Cwd     string `json:"cwd"`
	Tool    string `json:"tool_name"`
	// Input is left raw, since a tool that is none of ours may give any shape.
	Input json.RawMessage `json:"tool_input"`
	// Profile is that of a host with a Home.
	Profile string `json:"profile"`
	// Stopping is set while a stop hook has already held the agent back.
	Stopping bool `json:"stop_hook_active"`
}

// Edit is a change that a host's own file tool makes.
type Edit struct {
	// Path is absolute.
	Path string
	// Result returns the new bytes, or nil for a removal. It is false when they cannot be foreseen.
	Result func(old []byte) (data []byte, known bool)
}

// toolInput has the arguments of all hosts' file tools.
type toolInput struct {
	replacement
	FilePath string        `json:"file_path"`
	Path     string        `json:"path"`
	Notebook string        `json:"notebook_path"`
	Content  *string       `json:"content"`
	Edits    []replacement `json:"edits"`
	Command  string        `json:"command"`
	Patch    string        `json:"patch"`
}

type replacement struct {
	Old *string `json:"old_string"`
	New string  `json:"new_string"`
	All bool    `json:"replace_all"`
}

// Edits returns what the event's tool changes, if it is one of the host's file tools.
func (h *Hooks) Edits(e *Event) []Edit {
	if !slices.Contains(h.FileTools, e.Tool) {
		return nil
	}
	var in toolInput
	if err := json.Unmarshal(e.Input, &in); err != nil {
		return nil
	}
	if edits := parsePatch(cmp.Or(in.Patch, in.Command), e.Absolute); len(edits) > 0 {
		return edits
	}
	path := cmp.Or(in.FilePath, in.Path, in.Notebook)
	if path == "" {
		return nil
	}
	return []Edit{{Path: e.Absolute(path), Result: in.result}}
}

// Absolute reads a path as the host's tool does.
func (e *Event) Absolute(path string) string {
	path = disk.FromTyped(path)
	if rest, inHome := strings.CutPrefix(filepath.ToSlash(path), "~/"); inHome {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, rest)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(e.Cwd, path)
	}
	path, _ = filepath.Abs(path)
	return path
}

func (in toolInput) result(old []byte) ([]byte, bool) {
	if in.Content != nil {
		return append([]byte{}, *in.Content...), true
	}
	if in.Old != nil {
		in.Edits = append(in.Edits, in.replacement)
	}
	text := string(old)
	for _, r := range in.Edits {
		replaced, fits := r.apply(text)
		if !fits {
			return nil, false
		}
		text = replaced
	}
	return append([]byte{}, text...), len(in.Edits) > 0
}

func (r replacement) apply(text string) (replaced string, fits bool) {
	if r.Old == nil {
		return "", false
	}
	from, to := *r.Old, r.New
	if !strings.Contains(text, from) { // hosts match across line endings
		from = withCRLF(from)
		to = withCRLF(to)
	}
	switch {
	case from == "": // which only fills an empty file
		return to, text == ""
	case r.All:
		return strings.ReplaceAll(text, from, to), strings.Contains(text, from)
	}
	return strings.Replace(text, from, to, 1), strings.Contains(text, from)
}
