// Package replica plans what keeps a vault's log and history true to what
// happened elsewhere: in an editor, in real git, or in another clone.
package replica

import (
	"cmp"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"nexus/internal/change"
	"nexus/internal/disk"
	"nexus/internal/fault"
	"nexus/internal/filename"
	"nexus/internal/logfile"
	"nexus/internal/note"
	"nexus/internal/store"
)

// Outside adds to a plan each file that differs from what is recorded, apart
// from those for which skip is true. It never changes a file.
func Outside(p *change.Plan, tx *store.Tx, skip func(path string) bool) error {
	base := tx.Baseline()
	recorded, err := base.Revs()
	if err != nil {
		return err
	}
	changes := differences(p, tx, base, recorded)
	current := func(file string) []byte { data, _ := tx.Read(file); return data }
	for _, c := range pairMoves(changes, base.Read, current) {
		if c.Path == p.Before.Schema.Layout.Log {
			p.Always = true // the entry's own commit takes the log along
			continue
		}
		if skip != nil && skip(c.Path) {
			continue
		}
		if f := p.Before.File(c.Path); c.New != "" && c.New != c.Old && (f == nil || len(f.Note().Secrets) > 0) {
			if secret, leaks := change.NewSecret(c.Path, base.Read(cmp.Or(c.From, c.Path)), current(c.Path)); leaks {
				p.Warnings = append(p.Warnings, fault.Finding{Rule: "secret", Severity: fault.SeverityWarning, Path: c.Path, Line: secret.Line,
					Target: secret.Text, Message: "left uncommitted, because this line holds " + secret.Text + "; take it out and sync again"})
				continue
			}
		}
		p.Notice(base, c)
	}
	return p.ExcuseClips(base.Read)
}

// differences returns the unrecorded changes by path, with no moves among them yet.
func differences(p *change.Plan, tx *store.Tx, base *store.Baseline, recorded map[string]string) []logfile.Change {
	var changes []logfile.Change
	present, nested := onDisk(p, tx)
	for file, rev := range present {
		name := file
		// macOS lists a decomposed name that git holds composed.
		if composed := norm.NFC.String(file); composed != file && recorded[file] == "" && recorded[composed] != "" && disk.Exists(tx.Path(composed)) && present[composed] == "" {
			name = composed
		}
		old := recorded[name]
		delete(recorded, name)
		switch {
		case rev == old:
		case old == "" && (tx.Ignored(file) || slices.ContainsFunc(nested, func(repo string) bool { return strings.HasPrefix(file, repo) })):
		case rev == "":
			if f := p.Before.File(file); f != nil && f.Head().Unreadable.Text != "" {
				p.Warn("unreadable", file, "left uncommitted: %s", f.Head().Unreadable.Text)
			}
		default:
			if old != "" {
				if data, _ := tx.Read(file); base.Matches(file, old, data) {
					continue
				}
			}
			changes = append(changes, logfile.Change{Path: file, Old: old, New: rev})
		}
	}
	var respelled map[string]bool
	for file, old := range recorded {
		// A file in a folder that cannot be listed is not gone.
		if info, err := os.Lstat(tx.Path(file)); !disk.Absent(err) && (err != nil || !info.IsDir()) {
			if respelled == nil {
				respelled = map[string]bool{}
				for _, c := range changes {
					respelled[filename.Fold(c.Path)] = c.Old == ""
				}
			}
			if !respelled[filename.Fold(file)] {
				continue
			}
		}
		changes = append(changes, logfile.Change{Path: file, Old: old})
	}
	slices.SortFunc(changes, func(a, b logfile.Change) int { return strings.Compare(a.Path, b.Path) })
	return changes
}

// onDisk returns the rev of each file, hidden ones too, and the folders that are repositories of their own.
func onDisk(p *change.Plan, tx *store.Tx) (revs map[string]string, nested []string) {
	revs = make(map[string]string, len(p.Before.Files()))
	for _, f := range p.Before.Files() {
		revs[f.Path] = f.Rev
	}
	var mu sync.Mutex
	repo, _ := tx.Repo()
	items := disk.Walk(tx.Root, func(folder, name string) bool {
		if name == ".git" && folder != "" {
			mu.Lock()
			defer mu.Unlock()
			nested = append(nested, folder)
		}
		if _, seen := revs[folder+name]; seen || name == ".git" || name == ".nexus" || strings.HasPrefix(name, ".tmp-") {
			return true
		}
		return name == ".trash" && repo.Ignored(folder+name+"/")
	})
	for _, item := range items {
		if item.Err != nil || !filename.Hidden(item.Path) {
			continue
		}
		if revs[item.Path] = ""; !item.Symlink && item.Size <= note.MaxSourceBytes {
			data, _ := tx.Read(item.Path)
			revs[item.Path] = change.Rev(data)
		}
	}
	return revs, nested
}

// maxCompared bounds the search for files that were both renamed and edited.
const maxCompared = 200

// pairMoves joins a removal and a creation into a move when the bytes are the
// same, or at least half the lines are.
func pairMoves(changes []logfile.Change, before, after func(path string) []byte) []logfile.Change {
	gone := map[string][]int{} // by rev
	for i, c := range changes {
		if c.New == "" {
			gone[c.Old] = append(gone[c.Old], i)
		}
	}
	paired := map[int]bool{}
	pair := func(from, to int) {
		changes[to].From, changes[to].Old, paired[from] = changes[from].Path, changes[from].Old, true
	}
	var fresh []int
	for i, c := range changes {
		if candidates := gone[c.New]; c.Old == "" && len(candidates) > 0 {
			best := max(0, slices.IndexFunc(candidates, func(j int) bool { return path.Base(changes[j].Path) == path.Base(c.Path) }))
			pair(candidates[best], i)
			gone[c.New] = slices.Delete(candidates, best, best+1)
		} else if c.Old == "" && filename.IsNote(c.Path) {
			fresh = append(fresh, i)
		}
	}
	left := slices.Concat(slices.Collect(maps.Values(gone))...)
	slices.Sort(left)
	if len(left) > 0 && len(fresh) > 0 && len(left) <= maxCompared && len(fresh) <= maxCompared {
		olds := make([]map[string]bool, len(left))
		for n, j := range left {
			olds[n] = bodyLines(before(changes[j].Path))
		}
		for _, i := range fresh {
			lines, best, most := bodyLines(after(changes[i].Path)), -1, 0.5
			for n, j := range left {
				if share := overlap(olds[n], lines); !paired[j] && (share > most || share == most && best < 0) {
					best, most = j, share
				}
			}
			if best >= 0 {
				pair(best, i)
			}
		}
	}
	kept := changes[:0]
	for i, c := range changes {
		if !paired[i] {
			kept = append(kept, c)
		}
	}
	return kept
}

// bodyLines leaves the frontmatter out, since unrelated pages share most of it.
func bodyLines(data []byte) map[string]bool {
	body, _ := note.Body(data)
	lines := map[string]bool{}
	for line := range strings.Lines(string(body)) {
		if line = strings.TrimSpace(line); line != "" {
			lines[line] = true
		}
	}
	return lines
}

func overlap(a, b map[string]bool) float64 {
	shared := 0
	for line := range a {
		if b[line] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a), len(b), 1))
}

// These is Outside for a few files, which costs no look at the others.
func These(p *change.Plan, tx *store.Tx, files []string) error {
	base := tx.Baseline()
	for _, file := range files {
		recorded, err := base.Rev(file)
		current, readErr := tx.Read(file)
		if err != nil || readErr != nil || base.Matches(file, recorded, current) || tx.Ignored(file) || file == p.Before.Schema.Layout.Log {
			continue
		}
		if _, leaks := change.NewSecret(file, base.Read(file), current); !leaks {
			p.Notice(base, logfile.Change{Path: file, Old: recorded, New: change.Rev(current)})
		}
	}
	return p.ExcuseClips(base.Read)
}
