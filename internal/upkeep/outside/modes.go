package outside

import (
	"cmp"

	"nexus/internal/change"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// noticeModes adds to the commit each file of which only the executable bit has changed, and returns
// their paths. They get no line, since their revs stay. It also warns of tracked symlinks that have changed.
func (s scan) noticeModes(changes []logfile.Change) (files []string) {
	repo, err := s.tx.Repo()
	if err != nil || s.tx.Uncommitted() > 0 { // the index is then behind
		return nil
	}
	changed := map[string]bool{}
	for _, c := range changes {
		changed[c.Path] = true
	}
	executables := s.executables(repo)
	for _, tracked := range s.workTree.TrackedIn(".") {
		file := tracked.Path
		executable, onDisk := executables[file]
		wasExecutable := tracked.Mode == gitstore.Executable
		modeChanged := onDisk && tracked.Mode.IsFile() && executable != wasExecutable
		switch {
		case changed[file]:
		case tracked.Mode == gitstore.Symlink && repo.HasSymlinks():
			s.warnOfChangedSymlink(file)
		case modeChanged:
			if rev, unchanged := s.unchangedRev(file); unchanged {
				s.Found = append(s.Found, store.Found{Path: file, Old: rev, New: rev})
				files = append(files, file)
			}
		}
	}
	return files
}

// executables tells of each regular file whether it is one. It is empty where git does not go by that.
func (s scan) executables(repo *gitstore.Repo) map[string]bool {
	if !repo.KeepsModes() {
		return nil
	}
	executables := map[string]bool{}
	for _, item := range disk.Walk(s.tx.Root, s.isPassedOver) {
		if item.Err == nil && !item.Symlink && !item.Special {
			executables[item.Path] = item.Executable
		}
	}
	return executables
}

// unchangedRev returns the rev of a file that git watches, if git holds the bytes that it has on disk.
func (s scan) unchangedRev(file string) (rev string, unchanged bool) {
	id, err := s.base.ID(file)
	data := s.current(file)
	if err != nil || data == nil {
		return "", false
	}
	return change.Rev(data), s.base.Matches(file, id, data) && !s.workTree.Overlooked(file)
}

// tellOfModes has the plan logged for files that get no line.
func (s scan) tellOfModes(files []string) {
	list := message.List(files, 10)
	s.LogsAnyway = true
	s.Warn("mode", "", "only the executable bit changed, which is committed: %s", list)
	s.Message = cmp.Or(s.Message, change.Describe(s.Lines)) + "\nExecutable bit: " + note.OneLine(list.String())
}

func (s scan) warnOfChangedSymlink(file string) {
	target, _ := s.tx.ReadLink(file) // one that is gone has none
	if !s.workTree.IsStaged(file, target) && !s.workTree.Overlooked(file) {
		s.warnOfSymlink(file)
	}
}

func (s scan) warnOfSymlink(file string) {
	s.Warn("uncommitted", file, "left uncommitted, because it is a symlink; commit it with git, or have git ignore it")
}
