package gitstore

import (
	"fmt"
	"path/filepath"

	"nexus/internal/storage/disk"
)

// Position is what is checked out.
type Position struct {
	// Branch is a full name, and empty if HEAD is detached.
	Branch string `json:"branch,omitempty"`
	// Commit is empty before a branch's first one.
	Commit string `json:"commit,omitempty"`
}

// Position returns what is checked out now.
func (r *Repo) Position() (Position, error) {
	at, err := r.reader.position()
	if err != nil {
		return Position{}, fmt.Errorf("reading git's HEAD: %w", err)
	}
	return at, nil
}

// Head returns the id of the checked-out commit, or "" before the first one.
func (r *Repo) Head() (string, error) {
	at, err := r.Position()
	return at.Commit, err
}

// Branches returns each branch's commit, by the branch's full name.
func (r *Repo) Branches() (map[string]string, error) { return r.reader.branches() }

// InProgress names the git command that is under way at root, and that --abort would take back, or returns "".
func InProgress(root string) string {
	at, err := locate(root)
	if err != nil {
		return ""
	}
	for _, state := range []struct{ file, command string }{
		{"rebase-merge", "rebase"}, {"rebase-apply/applying", "am"}, {"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if disk.Exists(filepath.Join(at.dir, state.file)) {
			return state.command
		}
	}
	return ""
}
