package session

import (
	"cmp"
	"context"
	"os/exec"
	"strconv"
	"strings"

	"nexus/internal/host"
)

// reflog returns the last moves of HEAD in a folder's repository, newest first, each as "WHEN HASH WHAT".
// Unlike the history, it tells what was committed there from what was pulled.
// There are none where there is no git, and none in the vault, whose commits are Nexus's.
func reflog(ctx context.Context, root, folder string, most int) []string {
	if folder == "" || host.IsWithin(root, folder) {
		return nil
	}
	out, err := exec.CommandContext(ctx, "git", "-C", folder, "log", "--walk-reflogs", "--no-show-signature",
		"--max-count="+strconv.Itoa(most), "--date=unix", "--abbrev=7", "--format=%gd %h %gs").Output()
	if err != nil {
		return nil
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

// commitsSinceOpening returns a short hash and a subject for each, oldest first.
func (r read) commitsSinceOpening(ctx context.Context, root string) (commits []string) {
	const most = 100
	opened := cmp.Or(timeOfMove(r.Reflog), r.Opened.Unix())
	for _, move := range reflog(ctx, root, r.Folder, most) {
		_, rest, _ := strings.Cut(move, " ")
		hash, what, _ := strings.Cut(rest, " ")
		verb, subject, _ := strings.Cut(what, ": ")
		if move == r.Reflog || timeOfMove(move) < opened {
			break
		}
		isLater := r.isPast && timeOfMove(move) > r.Seen.Add(seenEvery).Unix()
		if strings.HasPrefix(verb, "commit") && !isLater {
			commits = append([]string{hash + " " + subject}, commits...)
		}
	}
	return commits
}

// timeOfMove reads the seconds in "HEAD@{1772442000}".
func timeOfMove(move string) int64 {
	_, rest, _ := strings.Cut(move, "{")
	digits, _, _ := strings.Cut(rest, "}")
	seconds, _ := strconv.ParseInt(digits, 10, 64) // a repository that had no commit has none
	return seconds
}
