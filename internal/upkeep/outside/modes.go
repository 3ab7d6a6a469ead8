package outside

import (
	"nexus/internal/change"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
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
		switch executable, onDisk := executables[file]; {
		case changed[file]:
		case tracked.Mode == gitstore.Symlink && repo.HasSymlinks():
			s.warnOfChangedSymlink(file)
		case onDisk && tracked.Mode.IsFile() && executable != (tracked.Mode == gitstore.Executable):
			if s.noticeMode(file) {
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

func (s scan) noticeMode(file string) bool {
	id, err := s.base.ID(file)
	data := s.current(file)
	if err != nil || data == nil || !s.base.Matches(file, id, data) || s.workTree.Overlooked(file) {
		return false
	}
	s.Found = append(s.Found, store.Found{Path: file, Old: change.Rev(data), New: change.Rev(data)})
	return true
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
