// Package disk is the one place where files are replaced and locks are taken.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// BeforeStep is called before each rename, link and removal, which are the moments at
// which others can see a change. Crash tests replace it.
var BeforeStep = func() {}

// Read returns a file's bytes, and whether it exists.
func Read(path string) (data []byte, exists bool, err error) {
	err = retry(func() error {
		data, err = os.ReadFile(path)
		return err
	})
	if IsNotExist(err) {
		return nil, false, nil
	}
	return data, err == nil, err
}

// IsNotExist reports whether err means that there is no such file.
func IsNotExist(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Exists reports whether anything is at path, a dangling symlink included.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsSymlink reports whether path is a symlink, or on Windows a junction.
func IsSymlink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && TypeOf(info) == fs.ModeSymlink
}

// IsFile reports whether path is a regular file, and no symlink to one.
func IsFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && TypeOf(info).IsRegular()
}

// IsFolder reports whether path is a folder, and no symlink to one.
func IsFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && TypeOf(info) == fs.ModeDir
}

// List returns the names in a folder, unsorted. One that cannot be read has none.
func List(dir string) []string {
	names, _ := ListOrFail(dir)
	return names
}

// ListOrFail is List for a folder whose content matters. Only a missing one is taken for empty.
func ListOrFail(dir string) ([]string, error) {
	info, err := os.Stat(dir)
	isNoFolder := err == nil && !info.IsDir()
	if IsNotExist(err) || isNoFolder {
		return nil, nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Readdirnames(-1)
}

// IgnoresCase reports whether the disk finds the file at path, whose name is in lower case, under capitals too.
func IgnoresCase(path string) bool {
	lower, lowerErr := os.Stat(path)
	upper, upperErr := os.Stat(filepath.Join(filepath.Dir(path), strings.ToUpper(filepath.Base(path))))
	return lowerErr == nil && upperErr == nil && os.SameFile(lower, upper)
}

// Copy makes a new file with the bytes, the mode and the time of another.
func Copy(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, _, err := Read(from)
	if err != nil {
		return err
	}
	writeErr := os.WriteFile(to, data, info.Mode().Perm())
	timeErr := os.Chtimes(to, time.Time{}, info.ModTime())
	return errors.Join(writeErr, timeErr)
}

// SyncDir makes the renames in dir last, on systems that can sync a folder.
func SyncDir(dir string) {
	if f, err := os.Open(dir); err == nil {
		_ = f.Sync()
		_ = f.Close()
	}
}

// Rename is os.Rename that waits for another program to let go of the file.
func Rename(from, to string) error {
	BeforeStep()
	return retry(func() error { return os.Rename(from, to) })
}

// Remove is os.Remove that waits likewise. A missing file is no error.
func Remove(path string) error {
	BeforeStep()
	if err := retry(func() error { return os.Remove(path) }); !IsNotExist(err) {
		return err
	}
	return nil
}

func retry(try func() error) error { return retryWhile(heldOpen, time.Sleep, try) }

// retryWhile gives a virus scanner, an indexer or an editor about four seconds.
func retryWhile(held func(error) bool, sleep func(time.Duration), try func() error) error {
	for pause := 2 * time.Millisecond; ; pause *= 2 {
		err := try()
		if err == nil || !held(err) || pause > 3*time.Second {
			return err
		}
		sleep(pause)
	}
}

// FromTyped returns a typed path with its backslashes read as separators on any
// system, unless a file really has that name.
func FromTyped(typed string) string {
	if Exists(typed) {
		return typed
	}
	return filepath.FromSlash(strings.ReplaceAll(typed, `\`, "/"))
}

// RemoveEmpty removes dir and the folders in it, as far as they hold no file.
func RemoveEmpty(dir string) {
	if !IsFolder(dir) {
		return
	}
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if e.IsDir() {
			RemoveEmpty(filepath.Join(dir, e.Name()))
		}
	}
	_ = os.Remove(dir) // which fails for a folder with something in it
}
