package outside

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"nexus/internal/change"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// differences returns the unrecorded changes by path, with no moves among them yet.
func (s scan) differences() ([]logfile.Change, error) {
	recorded, err := s.base.IDs()
	if err != nil {
		return nil, err
	}
	suspects, unseen := s.matchWithDisk(recorded)

	var changes []logfile.Change
	created := map[string]bool{} // by folded path
	for _, v := range s.base.Changed(suspects) {
		changes = append(changes, logfile.Change{Path: v.Path, Old: s.base.Rev(v.Path, v.ID), New: v.Rev})
		created[filename.Fold(v.Path)] = v.ID == ""
	}
	for file, id := range unseen {
		// A disk that ignores case still shows a file that was renamed in case alone.
		isRemoved := s.isGone(file) || created[filename.Fold(file)]
		if isRemoved && !s.workTree.Overlooked(file) {
			changes = append(changes, logfile.Change{Path: file, Old: s.base.Rev(file, id)})
		}
	}

	carriedOver := s.tx.CarriedOver()
	changes = slices.DeleteFunc(changes, func(c logfile.Change) bool { return carriedOver(c.Path, c.New) })
	slices.SortFunc(changes, func(a, b logfile.Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, nil
}

// matchWithDisk takes git's ids by path. It returns the files on disk that may
// differ from them, and in the same map the ids of those that it did not come across.
func (s scan) matchWithDisk(recorded map[string]string) (suspects []store.Version, unseen map[string]string) {
	present := s.onDisk()
	for file, rev := range present {
		name := s.recordedName(file, recorded, present)
		id := recorded[name]
		delete(recorded, name)
		isUnchanged := id != "" && rev == id
		switch {
		case isUnchanged, s.tx.KeepsOut(s.workTree, file):
		case rev == "":
			s.warnOfNoRev(file, id)
		default:
			suspects = append(suspects, store.Version{Path: file, ID: id, Rev: rev})
		}
	}
	return suspects, recorded
}

// warnOfNoRev says why a file cannot be committed. A symlink that git tracks as one is left to noticeModes.
func (s scan) warnOfNoRev(file, id string) {
	if disk.IsSymlink(s.tx.Path(file)) && (id != "" || !s.workTree.Tracks(file)) {
		s.warnOfSymlink(file)
		return
	}
	if f := s.Before.File(file); f != nil && f.Head().Unreadable.Text != "" {
		s.Warn("unreadable", file, "left uncommitted: %s", message.Stored(f.Head().Unreadable.Text))
	}
}

// recordedName allows for macOS, which lists a decomposed name that git holds composed.
func (s scan) recordedName(file string, recorded, present map[string]string) string {
	composed := norm.NFC.String(file)
	if composed == file {
		return file
	}
	isRecordedComposed := recorded[file] == "" && recorded[composed] != ""
	if isRecordedComposed && present[composed] == "" && disk.Exists(s.tx.Path(composed)) {
		return composed
	}
	return file
}

// isGone is false for a file in a folder that cannot be listed.
func (s scan) isGone(file string) bool {
	info, err := os.Lstat(s.tx.Path(file))
	if err != nil {
		return disk.IsNotExist(err)
	}
	return info.IsDir()
}

// onDisk returns the rev of each file, hidden ones too.
func (s scan) onDisk() map[string]string {
	revs := make(map[string]string, len(s.Before.Files()))
	for _, f := range s.Before.Files() {
		if !f.Absent {
			revs[f.Path] = f.Rev
		}
	}
	skip := func(folder, name string) bool {
		_, seen := revs[folder+name]
		return seen || s.isPassedOver(folder, name)
	}
	for _, item := range disk.Walk(s.tx.Root, skip) {
		if item.Err == nil && filename.Hidden(item.Path) {
			revs[item.Path] = s.revOfHidden(item)
		}
	}
	return revs
}

// revOfHidden returns "" for a file that Nexus would not commit.
func (s scan) revOfHidden(item disk.Item) string {
	isRegular := !item.Symlink && !item.Special
	if !isRegular || item.Size > note.MaxSourceBytes || s.tx.KeepsOut(s.workTree, item.Path) {
		return ""
	}
	return change.Rev(s.current(item.Path))
}

func (s scan) isPassedOver(folder, name string) bool {
	if name == ".git" || name == ".nexus" || strings.HasPrefix(name, ".tmp-") {
		return true
	}
	return name[0] == '.' && s.isIgnoredFolder(folder+name)
}

func (s scan) isIgnoredFolder(folder string) bool {
	if s.workTree.IgnoredAs(folder+"/") == "" {
		return false
	}
	return disk.IsFolder(s.tx.Path(folder)) && len(s.workTree.TrackedIn(folder)) == 0
}
