// Package hosts plugs agent hosts in: it answers their hooks, and writes and
// takes back their configuration.
package hosts

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"nexus/internal/service"
	"nexus/internal/storage/disk"
)

// The hosts.
const (
	ClaudeCode  = "claude-code"
	Codex       = "codex"
	Hermes      = "hermes"
	Antigravity = "antigravity"
)

// Names lists the hosts. All but the last have hooks.
var Names = []string{ClaudeCode, Codex, Hermes, Antigravity}

// Event is what a host gives a hook on stdin.
type Event struct {
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Cwd     string `json:"cwd"`
	Tool    string `json:"tool_name"`
	// Input is left raw, since a tool that is none of ours may give any shape.
	Input json.RawMessage `json:"tool_input"`
	// Profile is Hermes's. Stopping is set while a stop hook has already held the agent back.
	Profile  string `json:"profile"`
	Stopping bool   `json:"stop_hook_active"`
}

type replacement struct {
	Old *string `json:"old_string"`
	New string  `json:"new_string"`
	All bool    `json:"replace_all"`
}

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

// matchers name each host's file tools.
var matchers = map[string]string{ClaudeCode: "Write|Edit|MultiEdit|NotebookEdit", Codex: "apply_patch|Edit|Write", Hermes: "write_file|patch"}

// edits returns what a file tool changes, by absolute path.
func (e *Event) edits(host string) []service.ToolEdit {
	var in toolInput
	if !regexp.MustCompile("^("+matchers[host]+")$").MatchString(e.Tool) || json.Unmarshal(e.Input, &in) != nil {
		return nil
	}
	edits := parsePatch(cmp.Or(in.Patch, in.Command), e.absolute)
	if path := cmp.Or(in.FilePath, in.Path, in.Notebook); path != "" && len(edits) == 0 {
		edits = []service.ToolEdit{{Path: e.absolute(path), Result: in.result}}
	}
	return edits
}

func (e *Event) absolute(path string) string {
	path = disk.Native(path)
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
		if r.Old == nil {
			return nil, false
		}
		from, to := *r.Old, r.New
		if !strings.Contains(text, from) { // hosts match across line endings
			from, to = strings.ReplaceAll(from, "\n", "\r\n"), strings.ReplaceAll(to, "\n", "\r\n")
		}
		if !strings.Contains(text, from) || from == "" && text != "" {
			return nil, false
		}
		text = strings.Replace(text, from, to, map[bool]int{true: -1, false: 1}[r.All && from != ""])
	}
	return append([]byte{}, text...), len(in.Edits) > 0
}

// within reports whether a path is in a folder, or leads into it through a symlink.
func within(root, path string) bool {
	folder, err := os.Stat(root)
	if err != nil {
		return false
	}
	for resolved := false; ; path = filepath.Dir(path) {
		if real, err := filepath.EvalSymlinks(path); err == nil && !resolved {
			if resolved = true; real != path && within(root, real) {
				return true
			}
		}
		if info, err := os.Stat(path); err == nil && os.SameFile(folder, info) {
			return true
		} else if path == filepath.Dir(path) {
			return false
		}
	}
}
