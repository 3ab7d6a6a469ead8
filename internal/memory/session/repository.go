package session

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"nexus/internal/host"
	"nexus/internal/storage/gitstore"
)

// repository is the one that a session works in, by a folder in it. Where there is none, or no git, it tells nothing.
type repository string

// repository is none in the vault, whose log tells more.
func (s Session) repository(root string) repository {
	if host.IsWithin(root, s.Folder) {
		return ""
	}
	return repository(s.Folder)
}

func (r repository) ask(ctx context.Context, arguments ...string) string {
	if r == "" || !gitstore.Installed() {
		return ""
	}
	common := []string{"--no-optional-locks", "-c", "core.quotePath=false", "-C", string(r)}
	out, _ := exec.CommandContext(ctx, "git", append(common, arguments...)...).Output() // a failure prints nothing
	return string(out)
}

// move is an entry of the reflog which, unlike the history, tells what was committed here from what was pulled.
type move struct {
	// mark tells it from the others.
	mark          string
	time          time.Time
	isCommit      bool
	hash, subject string
	// files are from the repository's root.
	files []string
}

// moves returns the last few, newest first.
func (r repository) moves(ctx context.Context, most int) (moves []move) {
	out := r.ask(ctx, "log", "--walk-reflogs", "--no-show-signature", "--no-renames", "--name-only",
		"--max-count="+strconv.Itoa(most), "--date=unix", "--abbrev=7", "--format=%x00%gd %h %gs")
	for _, entry := range strings.Split(out, "\x00")[1:] {
		head, files, _ := strings.Cut(entry, "\n")
		when, rest, _ := strings.Cut(head, " ")
		hash, what, _ := strings.Cut(rest, " ")
		verb, subject, _ := strings.Cut(what, ": ")
		seconds, _ := strconv.ParseInt(strings.Trim(when, "HEAD@{}"), 10, 64) // or it is of no turn
		moves = append(moves, move{
			mark:     when + hash + verb,
			time:     time.Unix(seconds, 0),
			isCommit: strings.HasPrefix(verb, "commit"),
			hash:     hash,
			subject:  subject,
			files:    strings.Split(strings.TrimSpace(files), "\n"),
		})
	}
	return moves
}

// savedWhen returns the files with changes that are not committed, and were last saved at a time that is wanted.
func (r repository) savedWhen(ctx context.Context, isWanted func(time.Time) bool) (files []string) {
	changed := r.ask(ctx, "ls-files", "-z", "--modified", "--others", "--exclude-standard")
	for file := range strings.SplitSeq(changed, "\x00") {
		if info, err := os.Stat(filepath.Join(string(r), file)); err == nil && file != "" && isWanted(info.ModTime()) {
			files = append(files, file)
		}
	}
	return files
}
