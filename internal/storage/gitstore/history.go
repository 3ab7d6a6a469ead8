package gitstore

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nexus/internal/storage/disk"
)

// Commit is one commit of the history.
type Commit struct {
	ID      string
	Parents []string
	Author  string
	When    time.Time
	Message string

	tree, committerEmail string
}

// Commit reads a commit. go-git's decoder would cut a SHA-256 id short.
func (r *Repo) Commit(id string) (Commit, error) {
	data, err := r.reader.object(commitKind, id)
	if err != nil {
		return Commit{}, fmt.Errorf("reading git commit %s: %w", id, err)
	}
	headers, message, _ := strings.Cut(string(data), "\n\n")
	c := Commit{ID: id, Message: message}
	for header := range strings.SplitSeq(headers, "\n") {
		name, value, _ := strings.Cut(header, " ")
		switch name {
		case "tree":
			c.tree = value
		case "parent":
			c.Parents = append(c.Parents, value)
		case "author":
			c.Author = parseSignature(value).name
		case "committer":
			committer := parseSignature(value)
			c.committerEmail = committer.email
			c.When = committer.when
		}
	}
	return c, nil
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

// AsNexusMadeIt reports whether the commit is one of Nexus's that nobody has amended, rebased or picked.
func (c Commit) AsNexusMadeIt() bool {
	return c.committerEmail == email(committer) || c.Trailer(treeTrailer) == c.tree
}

// History returns head and its ancestors, each after its parents. It goes no
// further back than a commit for which known is true, or the edge of a shallow clone.
func (r *Repo) History(head string, known func(id string) bool) ([]Commit, error) {
	edge, err := r.ShallowEdge()
	if err != nil || head == "" {
		return nil, err
	}
	type visit struct {
		Commit
		next int // the parent to look at
	}
	var order []Commit
	stack := []visit{{Commit: Commit{Parents: []string{head}}}}
	seen := map[string]bool{}
	for {
		top := &stack[len(stack)-1]
		if top.next == len(top.Parents) {
			if len(stack) == 1 {
				return order, nil
			}
			order = append(order, top.Commit)
			stack = stack[:len(stack)-1]
			continue
		}
		id := top.Parents[top.next]
		top.next++
		if seen[id] || known(id) {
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

// ShallowEdge returns the commits whose parents a shallow clone lacks.
func (r *Repo) ShallowEdge() ([]string, error) {
	listed, _, err := disk.Read(filepath.Join(r.common, "shallow"))
	return strings.Fields(string(listed)), err
}
