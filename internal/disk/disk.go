// Package disk is the one place where files are replaced and locks are taken.
package disk

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Step is called before each rename, link and removal, which are the moments at
// which others can see a change. Crash tests replace it.
var Step = func() {}

// Read returns a file's bytes, and whether it exists.
func Read(path string) (data []byte, exists bool, err error) {
	err = retry(func() error { data, err = os.ReadFile(path); return err })
	if Absent(err) {
		return nil, false, nil
	}
	return data, err == nil, err
}

// Absent reports whether err means that there is no such file.
func Absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Exists reports whether anything is at path, a dangling symlink included.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Staged is a file's next content, safely on disk under another name.
type Staged struct{ temp, path string }

// Stage writes data to a temporary file in dir, which must be on the same file
// system as path. The mode of an existing file carries over.
func Stage(dir, path string, data []byte, mode fs.FileMode) (Staged, error) {
	return stage(dir, path, data, mode, true)
}

func stage(dir, path string, data []byte, mode fs.FileMode, durable bool) (Staged, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Staged{}, err
	}
	s := Staged{temp: filepath.Join(dir, ".tmp-"+rand.Text()[:12]), path: path}
	f, err := os.OpenFile(s.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return Staged{}, err
	}
	if old, err := os.Stat(path); err == nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	if _, err = f.Write(data); err == nil && durable {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err != nil {
		s.Discard()
		return Staged{}, err
	}
	return s, nil
}

// Commit puts the staged file in place. SyncDir then makes that last.
func (s Staged) Commit() error {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o777); err != nil {
		return err
	}
	return Rename(s.temp, s.path)
}

// Claim puts the staged file in place only if nothing is there, as one step.
// Without hard links it takes two, and a crash between them leaves an empty file.
func (s Staged) Claim() error {
	Step()
	err := os.Link(s.temp, s.path)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	f, err := os.OpenFile(s.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(f.Close(), Rename(s.temp, s.path))
}

// Discard removes the staged file, if it is still there.
func (s Staged) Discard() { _ = os.Remove(s.temp) }

// Write replaces path with data, so that a crash or a power cut leaves either
// the old file or the new one.
func Write(path string, data []byte, mode fs.FileMode) error {
	if err := replace(path, data, mode, true); err != nil {
		return err
	}
	SyncDir(filepath.Dir(path))
	return nil
}

// WriteCache is Write for a file that a power cut may take.
func WriteCache(path string, data []byte) error { return replace(path, data, 0o666, false) }

func replace(path string, data []byte, mode fs.FileMode, durable bool) error {
	s, err := stage(filepath.Dir(path), path, data, mode, durable)
	if err != nil {
		return err
	}
	if err = s.Commit(); err != nil {
		s.Discard()
	}
	return err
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
	Step()
	return retry(func() error { return os.Rename(from, to) })
}

// Remove is os.Remove that waits likewise. A missing file is no error.
func Remove(path string) error {
	Step()
	if err := retry(func() error { return os.Remove(path) }); !Absent(err) {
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

// Native returns a typed path with its backslashes read as separators on any
// system, unless a file really has that name.
func Native(typed string) string {
	if Exists(typed) {
		return typed
	}
	return filepath.FromSlash(strings.ReplaceAll(typed, `\`, "/"))
}

// RemoveEmpty removes dir and the folders in it, as far as they hold no file.
func RemoveEmpty(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if e.IsDir() {
			RemoveEmpty(filepath.Join(dir, e.Name()))
		}
	}
	_ = os.Remove(dir) // which fails for a folder with something in it
}
