package gitstore

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"nexus/internal/disk"
)

// Commit is one commit of the history.
type Commit struct {
	ID      string
	Parents []string
	Author  string
	When    time.Time
	Message string

	tree plumbing.Hash
}

// Commit reads a commit.
func (r *Repo) Commit(id string) (Commit, error) {
	c, err := again(r, func() (*object.Commit, error) { return object.GetCommit(r.storage, plumbing.NewHash(id)) })
	if err != nil {
		return Commit{}, fmt.Errorf("reading git commit %s: %w", id, err)
	}
	commit := Commit{ID: id, Author: c.Author.Name, When: c.Committer.When, Message: c.Message, tree: c.TreeHash}
	for _, parent := range c.ParentHashes {
		commit.Parents = append(commit.Parents, parent.String())
	}
	return commit, nil
}

// Trailer returns the value of a trailer in the last paragraph of the message, or "".
func (c Commit) Trailer(key string) string {
	last := strings.LastIndex(strings.TrimSpace(c.Message), "\n\n")
	if last < 0 {
		return ""
	}
	for line := range strings.Lines(c.Message[last:]) {
		if value, ok := strings.CutPrefix(line, key+": "); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// History returns head and its ancestors, each after its parents. It goes no
// further back than a commit for which known is true, or the edge of a shallow clone.
func (r *Repo) History(head string, known func(id string) bool) ([]Commit, error) {
	shallow, _, err := disk.Read(filepath.Join(r.common, "shallow"))
	if err != nil || head == "" {
		return nil, err
	}
	edge := strings.Fields(string(shallow))
	type visit struct {
		Commit
		next int // the parent to look at
	}
	var order []Commit
	stack := []visit{{Commit: Commit{Parents: []string{head}}}}
	for seen := map[string]bool{}; ; {
		top := &stack[len(stack)-1]
		if top.next == len(top.Parents) {
			if len(stack) == 1 {
				return order, nil
			}
			order, stack = append(order, top.Commit), stack[:len(stack)-1]
			continue
		}
		id := top.Parents[top.next]
		if top.next++; seen[id] || known(id) {
			continue
		}
		seen[id] = true
		c, err := r.Commit(id)
		if err != nil {
			return nil, err
		}
		if slices.Contains(edge, id) {
			c.Parents = nil
		}
		stack = append(stack, visit{Commit: c})
	}
}
