package connect

import (
	"bytes"
	"context"
	"io/fs"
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
	editor        host.Editor
	rewrite       host.Rewrite
}

// direction picks what an editor is to do to its file.
type direction func(host.Editor) host.Rewrite

func adding(e host.Editor) host.Rewrite   { return e.Add }
func removing(e host.Editor) host.Rewrite { return e.Remove }

// write puts the files that are the vault's into one entry.
func (j *job) write(ctx context.Context, a action.Action, changes []pending) error {
	var inside, outside []pending
	for _, c := range changes {
		j.Files = append(j.Files, c.path)
		switch {
		case j.asked.DryRun:
			name := filepath.ToSlash(strings.TrimPrefix(c.path, j.Dir+string(filepath.Separator)))
			j.Diff += c.diff(name)
		case !c.editor.IsLocal && host.IsWithin(j.writer.Root, host.RealPath(c.path)):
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

// diff shows only Nexus's own lines of a file that holds secrets.
func (c pending) diff(name string) string {
	if !c.editor.HoldsSecrets {
		return change.Diff(name, name, c.before, c.after)
	}
	ours, _ := c.editor.Add(nil) // an empty file takes them
	wanted, _ := c.rewrite(ours)
	if wanted == nil {
		return change.Diff(name, name, ours, []byte{})
	}
	return change.Diff(name, name, []byte{}, ours)
}

// workOut plans every file before any is written.
func (j *job) workOut(choose direction) (changes []pending, err error) {
	delete(j.files, homeLeftToUser)
	for _, file := range slices.Sorted(maps.Keys(j.files)) {
		before, exists, err := disk.Read(file)
		if err != nil {
			return nil, err
		}
		editor := j.files[file]
		rewrite := choose(editor)
		after, err := rewrite(before)
		if err != nil {
			return nil, fault.New(fault.Invalid, "cannot edit %s: %v", file, err).WithHint("Nothing was changed.")
		}
		isNew := !exists && after != nil
		if isNew || !bytes.Equal(before, after) {
			changes = append(changes, pending{file, before, after, editor, rewrite})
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
	mode := fs.FileMode(0o666)
	if c.editor.HoldsSecrets {
		mode = 0o600
	}
	return disk.Write(host.RealPath(c.path), c.after, mode)
}

func (j *job) removeEmptyFolders(top string) {
	isBelowTop := func(dir string) bool { return len(dir) > len(top) && strings.HasPrefix(dir, top) }
	for _, file := range j.Files {
		for dir := filepath.Dir(file); isBelowTop(dir); dir = filepath.Dir(dir) {
			if err := os.Remove(dir); err != nil { // it takes only an empty one
				break
			}
		}
	}
}
