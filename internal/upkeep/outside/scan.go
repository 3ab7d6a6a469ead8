// Package outside keeps the log true to what was done without Nexus: in an editor, or with real git.
package outside

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/commitspan"
)

// scan compares the files with what is recorded of them.
type scan struct {
	*change.Plan
	tx       *store.Tx
	base     *store.Baseline
	workTree *gitstore.WorkTree
}

// recordAll adds to a plan each file that differs from what is recorded, apart
// from those for which skip is true. It never changes a file.
func recordAll(p *change.Plan, tx *store.Tx, skip func(path string) bool) error {
	s := scan{Plan: p, tx: tx, base: tx.Baseline(), workTree: p.WorkTreeAfter()}
	if s.workTree.Unmerged() {
		return fault.New(fault.Busy, "%v", gitstore.ErrUnmerged).WithHint("Resolve them and git add the files, and sync again.")
	}
	changes, err := s.differences()
	if err != nil {
		return err
	}
	modes := s.noticeModes(changes)
	for _, c := range commitspan.PairMoves(changes, s.base.Read, s.current) {
		switch {
		case c.Path == p.Before.Schema.Layout.Log:
			p.LogsAnyway = true // the entry's own commit takes the log along
		case skip(c.Path), s.leaksSecret(c):
		default:
			p.Notice(s.base, c)
		}
	}
	if len(modes) > 0 {
		files := message.List(modes, 10)
		p.LogsAnyway = true
		p.Warn("mode", "", "only the executable bit changed, which is committed: %s", files)
		p.Message = cmp.Or(p.Message, change.Describe(p.Lines)) + "\nExecutable bit: " + note.OneLine(files.String())
	}
	return p.ExcuseClips(s.base.Read)
}

func (s scan) current(file string) []byte {
	data, _ := s.tx.Read(file) // the snapshot reports one that cannot be read
	return data
}

func (s scan) leaksSecret(c logfile.Change) bool {
	if f := s.Before.File(c.Path); c.New == "" || c.New == c.Old || f != nil && len(f.Note().Secrets) == 0 {
		return false
	}
	secret, leaks := change.NewSecret(c.Path, s.base.Read(cmp.Or(c.From, c.Path)), s.current(c.Path))
	if leaks {
		const format = "left uncommitted, because this line holds %s; take it out and sync again"
		warning := fault.Warning("secret", c.Path, format, message.Stored(secret.Text))
		warning.Line, warning.Target = secret.Line, secret.Text
		s.Warnings = append(s.Warnings, warning)
	}
	return leaks
}

// differences returns the unrecorded changes by path, with no moves among them yet.
func (s scan) differences() ([]logfile.Change, error) {
	recorded, err := s.base.IDs()
	if err != nil {
		return nil, err
	}
	var suspects []store.Version
	present := s.onDisk()
	for file, rev := range present {
		name := s.recordedName(file, recorded, present)
		id := recorded[name]
		delete(recorded, name)
		switch {
		case rev == id && id != "", s.tx.KeepsOut(s.workTree, file):
		case rev != "":
			suspects = append(suspects, store.Version{Path: file, ID: id, Rev: rev})
		case disk.IsSymlink(s.tx.Path(file)) && (id != "" || !s.workTree.Tracks(file)):
			s.warnOfSymlink(file)
		case s.Before.File(file) != nil && s.Before.File(file).Head().Unreadable.Text != "":
			s.Warn("unreadable", file, "left uncommitted: %s", s.Before.File(file).Head().Unreadable.Text)
		}
	}
	var changes []logfile.Change
	created := map[string]bool{} // by folded path
	for _, v := range s.base.Changed(suspects) {
		changes = append(changes, logfile.Change{Path: v.Path, Old: s.base.Rev(v.Path, v.ID), New: v.Rev})
		created[filename.Fold(v.Path)] = v.ID == ""
	}
	for file, id := range recorded {
		if (s.isGone(file) || created[filename.Fold(file)]) && !s.workTree.Overlooked(file) {
			changes = append(changes, logfile.Change{Path: file, Old: s.base.Rev(file, id)})
		}
	}
	carriedOver := s.tx.CarriedOver()
	changes = slices.DeleteFunc(changes, func(c logfile.Change) bool { return carriedOver(c.Path, c.New) })
	slices.SortFunc(changes, func(a, b logfile.Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, nil
}

// recordedName allows for macOS, which lists a decomposed name that git holds composed.
func (s scan) recordedName(file string, recorded, present map[string]string) string {
	composed := norm.NFC.String(file)
	if composed != file && recorded[file] == "" && recorded[composed] != "" && present[composed] == "" && disk.Exists(s.tx.Path(composed)) {
		return composed
	}
	return file
}

// isGone is false for a file in a folder that cannot be listed.
func (s scan) isGone(file string) bool {
	info, err := os.Lstat(s.tx.Path(file))
	return disk.IsNotExist(err) || err == nil && info.IsDir()
}

// onDisk returns the rev of each file, hidden ones too.
func (s scan) onDisk() map[string]string {
	revs := make(map[string]string, len(s.Before.Files()))
	for _, f := range s.Before.Files() {
		if !f.Absent {
			revs[f.Path] = f.Rev
		}
	}
	items := disk.Walk(s.tx.Root, func(folder, name string) bool {
		_, seen := revs[folder+name]
		return seen || s.isPassedOver(folder, name)
	})
	for _, item := range items {
		if item.Err != nil || !filename.Hidden(item.Path) {
			continue
		}
		revs[item.Path] = ""
		if !item.Symlink && !item.Special && item.Size <= note.MaxSourceBytes && !s.tx.KeepsOut(s.workTree, item.Path) {
			revs[item.Path] = change.Rev(s.current(item.Path))
		}
	}
	return revs
}

func (s scan) isPassedOver(folder, name string) bool {
	if name == ".git" || name == ".nexus" || strings.HasPrefix(name, ".tmp-") {
		return true
	}
	return name[0] == '.' && s.isIgnoredFolder(folder+name)
}

func (s scan) isIgnoredFolder(folder string) bool {
	return s.workTree.IgnoredAs(folder+"/") != "" && disk.IsFolder(s.tx.Path(folder)) && len(s.workTree.TrackedIn(folder)) == 0
}

// Record adds to a plan what has changed in a few files, which costs no look at the others.
func Record(p *change.Plan, tx *store.Tx, files []string) error {
	base := tx.Baseline()
	for _, file := range files {
		id, err := base.ID(file)
		current, readErr := tx.Read(file)
		if err != nil || readErr != nil || base.Matches(file, id, current) || p.KeepsOut(file) || file == p.Before.Schema.Layout.Log {
			continue
		}
		if _, leaks := change.NewSecret(file, base.Read(file), current); !leaks {
			p.Notice(base, logfile.Change{Path: file, Old: base.Rev(file, id), New: change.Rev(current)})
		}
	}
	return p.ExcuseClips(base.Read)
}
