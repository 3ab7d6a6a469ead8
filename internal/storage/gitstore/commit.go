package gitstore

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nexus/internal/storage/disk"
)

// Update sets one path. The zero Entry removes it.
type Update struct {
	Path string
	Entry
	// Absent files are those that git overlooks in the working tree, as in a sparse checkout.
	Absent bool
	// Rev is that of the file on disk, if it is worth reading. While the file still has it, the index gets its times.
	Rev string
}

// Join names a commit that a new one merges. If the branch is still at Forward,
// which that commit descends from, it just moves on to it.
type Join struct {
	Commit  string `json:"merge,omitempty"`
	Forward string `json:"forward,omitempty"`
}

// Draft is a commit to be made.
type Draft struct {
	// Parent is the branch's commit, and "" before its first.
	Parent  string
	Join    Join
	Updates []Update
	Author  string
	When    time.Time
	// Message ends in its trailers.
	Message string
}

// Built is a commit that git holds, and that no branch is on yet.
type Built struct {
	Draft
	ID string
}

const (
	committer = "nexus"
	// treeTrailer tells an amended commit from Nexus's own, where the committer of both is the user.
	treeTrailer = "Nexus-Tree"
)

// email has a reserved domain, so no address belongs to anyone.
func email(agent string) string { return strings.ReplaceAll(agent, "/", "+") + "@nexus.invalid" }

func gitTime(when time.Time) string { return fmt.Sprintf("%d %s", when.Unix(), when.Format("-0700")) }

func identity(agent string, when time.Time) string {
	return fmt.Sprintf("%s <%s> %s", agent, email(agent), gitTime(when))
}

func (d Draft) parents() []string {
	return slices.DeleteFunc([]string{d.Parent, d.Join.Commit}, func(id string) bool { return id == "" })
}

// Build writes a commit with the blobs that were added to the batch.
func (b *Batch) Build(d Draft) (built Built, err error) {
	d.Updates = b.repo.inOrder(d.Updates)
	built.Draft = d
	if d.Join.Forward != "" && d.Join.Forward == d.Parent {
		built.ID = d.Join.Commit
		return built, nil
	}
	parent, err := b.repo.Tree(d.Parent)
	if err != nil {
		return built, err
	}
	tree, err := b.patch(parent.id, 0, d.Updates)
	if err != nil {
		return built, err
	}
	if b.repo.signs() {
		if err := b.flush(); err != nil {
			return built, err
		}
		built.ID, err = b.repo.commitSigned(d, tree)
		return built, err
	}
	built.ID, err = b.add(commitKind, d.encode(tree))
	if err != nil {
		return built, err
	}
	return built, b.flush()
}

// encode returns the commit object.
func (d Draft) encode(tree string) []byte {
	text := "tree " + tree + "\n"
	for _, id := range d.parents() {
		text += "parent " + id + "\n"
	}
	text += "author " + identity(d.Author, d.When) + "\n"
	text += "committer " + identity(committer, d.When) + "\n"
	return []byte(text + "\n" + d.Message)
}

// inOrder spells and sorts updates as git does. Of a removal and a write of one path, the write counts.
func (r *Repo) inOrder(updates []Update) []Update {
	for i := range updates {
		updates[i].Path = r.gitPath(updates[i].Path)
	}
	slices.SortFunc(updates, func(a, b Update) int {
		if a.Path == b.Path {
			return strings.Compare(b.Blob, a.Blob)
		}
		return strings.Compare(a.Path, b.Path)
	})
	return slices.CompactFunc(updates, func(a, b Update) bool { return a.Path == b.Path })
}

// commitSigned leaves the user as the committer: git chooses the key by that, and a forge verifies against it.
func (r *Repo) commitSigned(d Draft, tree string) (string, error) {
	c := call{
		args:     []string{"commit-tree", "-S", tree},
		settings: []string{durably, "i18n.commitEncoding=UTF-8"},
		stdin:    strings.NewReader(d.Message + treeTrailer + ": " + tree + "\n"),
		env: []string{
			"GIT_AUTHOR_NAME=" + d.Author,
			"GIT_AUTHOR_EMAIL=" + email(d.Author),
			"GIT_AUTHOR_DATE=@" + gitTime(d.When),
			"GIT_COMMITTER_DATE=@" + gitTime(d.When),
		},
	}
	for _, id := range d.parents() {
		c.args = append(c.args, "-p", id)
	}
	if _, err := r.answer("var", "GIT_COMMITTER_IDENT"); err != nil {
		c.env = append(c.env, "GIT_COMMITTER_NAME="+committer, "GIT_COMMITTER_EMAIL="+email(committer))
	}
	id, err := r.run(c)
	if err != nil {
		return "", fmt.Errorf("commit.gpgsign is set, and git could not sign: %w", err)
	}
	return string(bytes.TrimSpace(id)), nil
}

// ErrUnmerged means that a person has conflicts to resolve.
var ErrUnmerged = errors.New("git's index has unresolved conflicts; git status lists them")

// Advance stages a commit's updates and moves the branch on to it. What a person
// staged at other paths stays staged.
func (l *Locked) Advance(c Built) error {
	ix, err := l.listIndex()
	if err != nil {
		return err
	}
	if ix.unmerged() {
		return ErrUnmerged
	}
	updates := c.Updates
	if !ix.exists { // it is filled as git reset would
		updates, err = l.everything(c.ID)
		if err != nil {
			return err
		}
	}
	// The index goes first. Were the branch ahead of it, a person's next commit would revert this one.
	if l.access.Way == Direct {
		return l.advanceDirectly(ix, updates, c)
	}
	if err := l.stageThroughGit(updates); err != nil {
		return err
	}
	_, err = l.run(call{
		args:     []string{"update-ref", "-m", c.reflogMessage(), l.branch, c.ID, c.Parent},
		settings: []string{durably},
		env:      []string{"GIT_COMMITTER_NAME=" + c.Author, "GIT_COMMITTER_EMAIL=" + email(c.Author)},
	})
	return err
}

func (r *Repo) everything(commit string) ([]Update, error) {
	tree, err := r.Tree(commit)
	if err != nil {
		return nil, err
	}
	all, err := tree.All()
	updates := make([]Update, len(all))
	for i, d := range all {
		updates[i] = Update{Path: d.Path, Entry: d.New, Rev: d.New.Blob}
	}
	return updates, err
}

func (c Built) reflogMessage() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return "commit: " + subject
}

func (l *Locked) advanceDirectly(ix *index, updates []Update, c Built) error {
	next := ix.with(updates, l.WorkTree())
	if err := l.replace(l.indexFile(), next.encode()); err != nil {
		return err
	}
	branch := filepath.Join(l.common, l.branch)
	if err := l.replace(branch, []byte(c.ID+"\n")); err != nil {
		return err
	}
	disk.SyncDir(filepath.Dir(branch))
	l.reflog(c)
	return nil
}

func (l *Locked) replace(path string, data []byte) error {
	staged, err := disk.Stage(l.scratch(), path, data, 0o666)
	if err != nil {
		return err
	}
	return staged.Commit()
}

// reflog is a convenience for people, so a failure to write it is no failure.
func (l *Locked) reflog(c Built) {
	line := fmt.Sprintf("%040s %s %s\t%s\n", c.Parent, c.ID, identity(c.Author, time.Now()), c.reflogMessage())
	for _, file := range []string{filepath.Join(l.dir, "logs", "HEAD"), filepath.Join(l.common, "logs", l.branch)} {
		_ = os.MkdirAll(filepath.Dir(file), 0o777)
		if f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); err == nil {
			_, _ = f.WriteString(line)
			_ = f.Close()
		}
	}
}

// stageThroughGit has git change a copy of the index, since Nexus holds the lock on the real one.
func (l *Locked) stageThroughGit(updates []Update) error {
	// A git that outlives a killed Nexus must not meet the next one's copy.
	dir, err := os.MkdirTemp(l.scratch(), "index")
	if err != nil {
		return err
	}
	next := filepath.Join(dir, "index")
	if err := disk.Copy(l.indexFile(), next); err != nil && !disk.IsNotExist(err) {
		return err
	}
	var removed, set, absent bytes.Buffer
	nothing := strings.Repeat("0", 2*l.newHash().Size())
	for _, u := range updates {
		if !u.Exists() {
			fmt.Fprintf(&removed, "0 %s\t%s\x00", nothing, u.Path)
			continue
		}
		fmt.Fprintf(&set, "%o %s\t%s\x00", u.Mode, u.Blob, u.Path)
		if u.Absent {
			absent.WriteString(u.Path + "\x00")
		}
	}
	update := func(input []byte, args ...string) error {
		_, err := l.run(call{
			args: append([]string{"update-index", "-z"}, args...),
			// In a sparse index git would pass over a path inside a folder that is left out.
			settings: []string{durably, "index.sparse=false"},
			env:      []string{"GIT_INDEX_FILE=" + next},
			stdin:    bytes.NewReader(input),
		})
		return err
	}
	if err := update(append(removed.Bytes(), set.Bytes()...), "--index-info"); err != nil {
		return err
	}
	if absent.Len() > 0 {
		if err := update(absent.Bytes(), "--skip-worktree", "--stdin"); err != nil {
			return err
		}
	}
	if !disk.Exists(next) {
		return nil
	}
	_ = update(nil, "-q", "--refresh") // which only gives the entries their times, and fails if any file is edited
	return disk.Rename(next, l.indexFile())
}
