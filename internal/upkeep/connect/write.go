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

// write works out every file before it writes any. Those in the vault go in as one entry.
func (j *job) write(ctx context.Context, a action.Action, choose func(host.Editor) host.Rewrite) error {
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

func (j *job) workOut(choose func(host.Editor) host.Rewrite) (changes []pending, err error) {
	delete(j.files, "")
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
		if !bytes.Equal(before, after) || !exists && after != nil {
			changes = append(changes, pending{file, before, after, rewrite})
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
			file, err := p.Before.Locate(c.path)
			if err != nil {
				return err
			}
			if err := p.Update(file, change.Generated, c.rewrite); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

func (c pending) write() error {
	if c.after == nil {
		return disk.Remove(host.RealPath(c.path))
	}
	return disk.Write(host.RealPath(c.path), c.after, 0o666)
}

func (j *job) removeEmptyFolders() {
	top := j.Connection.Dir
	for _, file := range j.Files {
		dir := filepath.Dir(file)
		for len(dir) > len(top) && strings.HasPrefix(dir, top) && os.Remove(dir) == nil { // which takes only an empty one
			dir = filepath.Dir(dir)
		}
	}
}
