package host

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/text/lazy"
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
	// Source tells how a session starts.
	Source     Source `json:"source"`
	Prompt     string `json:"prompt"`
	Transcript string `json:"transcript_path"`
	// Helper is set in a subagent.
	Helper string `json:"agent_id"`

	// HasFailed is set after a tool that was blocked, or did not succeed.
	HasFailed bool `json:"-"`
	// Written has the files that a tool changed, where the host names them.
	Written []string `json:"-"`
	// History is what the model is about to read, where the host shows that.
	History *History `json:"-"`
}

// Source is how a session came to start.
type Source string

// The sources that differ from a fresh start.
const (
	Resumed   Source = "resume"
	Compacted Source = "compact"
)

// History is the text of a conversation's earlier turns: the user's, with what hooks added to them, and all.
type History struct{ Prompts, All string }

// Read reads an event. What it can read of one that is not all well formed comes with the error.
func (h *Hooks) Read(data []byte) (*Event, error) {
	e := &Event{}
	if err := json.Unmarshal(data, e); err != nil {
		return e, fault.New(fault.Invalid, "stdin is not a hook event in JSON: %v", err)
	}
	if h.complete != nil {
		h.complete(e, gjson.ParseBytes(data))
	}
	return e, nil
}

// IsOwnMemory reports whether a file is one of the notes that the host keeps for itself, beside its transcripts.
func (e *Event) IsOwnMemory(file string) bool {
	return e.Transcript != "" && IsWithin(filepath.Join(filepath.Dir(e.Transcript), "memory"), file)
}

// Absolute reads a path as the host's tool does.
func (e *Event) Absolute(path string) string {
	path = disk.FromTyped(fromGitBash(path))
	if rest, inHome := strings.CutPrefix(filepath.ToSlash(path), "~/"); inHome {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, rest)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(e.Cwd, path)
	}
	path, _ = filepath.Abs(path)
	return path
}

var gitBashDrive = lazy.Regexp(`^/(?:cygdrive/|mnt/)?([A-Za-z])(?:/|$)`)

// fromGitBash reads "/c/notes" as the tools that run through Git Bash do.
func fromGitBash(path string) string {
	if runtime.GOOS != "windows" {
		return path
	}
	return gitBashDrive.ReplaceAllString(path, "$1:/")
}

func isRelative(path string) bool {
	return !filepath.IsAbs(fromGitBash(path)) && !strings.HasPrefix(filepath.ToSlash(path), "~/")
}
