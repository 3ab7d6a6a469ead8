package connect

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/host"
	"nexus/internal/storage/action"
	"nexus/internal/storage/disk"
)

// pending is a file that is to change.
type pending struct {
	path          string
	before, after []byte
	rewrite       host.Rewrite
}

// direction picks what an editor is to do to its file.
type direction func(host.Editor) host.Rewrite

func adding(e host.Editor) host.Rewrite   { return e.Add }
func removing(e host.Editor) host.Rewrite { return e.Remove }

// write works out every file before it writes any. Those in the vault go in as one entry.
func (j *job) write(ctx context.Context, a action.Action, choose direction) error {
	changes, err := j.workOut(choose)
	if err != nil {
		return err
	}
	var inside, outside []pending
	for _, c := range changes {
		j.Files = append(j.Files, c.path)
		switch {
		case j.DryRun:
			name := filepath.ToSlash(strings.TrimPrefix(c.path, j.Connection.Dir+string(filepath.Separator)))
			j.Diff += change.Diff(name, name, c.before, c.after)
		case host.IsWithin(j.writer.Root, host.RealPath(c.path)):
			inside = append(inside, c)
		default:
			outside = append(outside, c)
		}
	}
	if err := j.writeInVault(ctx, a, inside); err != nil {
		return err
	}
	for _, c := range outside {
		if err := c.write(); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) workOut(choose direction) (changes []pending, err error) {
	delete(j.files, homeLeftToUser)
	for _, file := range slices.Sorted(maps.Keys(j.files)) {
		before, exists, err := disk.Read(file)
		if err != nil {
			return nil, err
		}
		rewrite := choose(j.files[file])
		after, err := rewrite(before)
		if err != nil {
			return nil, fault.New(fault.Invalid, "cannot edit %s: %v", file, err).WithHint("Nothing was changed.")
		}
		isNew := !exists && after != nil
		if isNew || !bytes.Equal(before, after) {
			changes = append(changes, pending{path: file, before: before, after: after, rewrite: rewrite})
		}
	}
	return changes, nil
}

func (j *job) writeInVault(ctx context.Context, a action.Action, changes []pending) error {
	if len(changes) == 0 {
		return nil
	}
	t, err := j.writer.Begin(ctx, change.Options{})
	if err != nil {
		return err
	}
	defer t.End()
	_, err = t.Make(ctx, change.ByNexus(a, j.host.Name), func(p *change.Plan) error {
		for _, c := range changes {
			if err := c.plan(p); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

func (c pending) plan(p *change.Plan) error {
	file, err := p.Before.Locate(c.path)
	if err != nil {
		return err
	}
	return p.Update(file, change.Generated, c.rewrite)
}

func (c pending) write() error {
	if c.after == nil {
		return disk.Remove(host.RealPath(c.path))
	}
	return disk.Write(host.RealPath(c.path), c.after, 0o666)
}

func (j *job) removeEmptyFolders() {
	top := j.Connection.Dir
	isBelowTop := func(dir string) bool { return len(dir) > len(top) && strings.HasPrefix(dir, top) }
	for _, file := range j.Files {
		for dir := filepath.Dir(file); isBelowTop(dir); dir = filepath.Dir(dir) {
			if err := os.Remove(dir); err != nil { // it takes only an empty one
				break
			}
		}
	}
}
