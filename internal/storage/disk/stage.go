package disk

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Staged is a file's next content, safely on disk under another name.
type Staged struct{ temp, path string }

// Stage writes data to a temporary file in dir, which must be on the same file
// system as path. What an existing file has besides its bytes carries over.
func Stage(dir, path string, data []byte, mode fs.FileMode) (Staged, error) {
	return Staging{Dir: dir, Path: path, Like: path, Mode: mode}.Write(data)
}

// Staging describes a file to be staged.
type Staging struct {
	// Dir takes the temporary file, and must be on the same file system as Path.
	Dir, Path string
	// Like is the file whose mode, owner and extended attributes carry over. Where there is none, Mode holds.
	Like string
	Mode fs.FileMode
	// Perishable files are not synced, so a power cut may take them.
	Perishable bool
}

func tempName(dir string) string { return filepath.Join(dir, ".tmp-"+rand.Text()[:12]) }

// CreateTemp makes an empty file in dir, with the mode of any new file.
func CreateTemp(dir string) (*os.File, error) { return createTemp(dir, 0o666) }

func createTemp(dir string, mode fs.FileMode) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	return os.OpenFile(tempName(dir), os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
}

// Write stages a regular file.
func (how Staging) Write(data []byte) (Staged, error) {
	f, err := createTemp(how.Dir, how.Mode)
	if err != nil {
		return Staged{}, err
	}
	s := Staged{temp: f.Name(), path: how.Path}
	CarryOver(how.Like, s.temp)
	_, err = f.Write(data)
	if err == nil && !how.Perishable {
		err = f.Sync()
	}
	if err := errors.Join(err, f.Close()); err != nil {
		s.Discard()
		return Staged{}, err
	}
	return s, nil
}

// Link stages a symlink.
func (how Staging) Link(target string) (Staged, error) {
	if err := os.MkdirAll(how.Dir, 0o777); err != nil {
		return Staged{}, err
	}
	s := Staged{temp: tempName(how.Dir), path: how.Path}
	return s, os.Symlink(filepath.FromSlash(target), s.temp)
}

// CarryOver gives a file or folder the mode, owner and extended attributes of
// another, as far as the file system and this user's rights allow.
func CarryOver(from, to string) {
	if old, err := os.Stat(from); err == nil && old.IsDir() == IsFolder(to) {
		carryOverSystem(old, from, to)
		_ = os.Chmod(to, old.Mode())
	}
}

// SetExecutable gives a staged file the executable bit wherever it may be read, or takes it away.
func (s Staged) SetExecutable(executable bool) error {
	info, err := os.Stat(s.temp)
	if err != nil {
		return err
	}
	mode := info.Mode().Perm() &^ 0o111
	if executable {
		mode |= mode & 0o444 >> 2
	}
	return os.Chmod(s.temp, mode)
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
	BeforeStep()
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
	how := Staging{Dir: filepath.Dir(path), Path: path, Like: path, Mode: mode}
	if err := how.replace(data); err != nil {
		return err
	}
	SyncDir(filepath.Dir(path))
	return nil
}

// WriteCache is Write for a file that a power cut may take.
func WriteCache(path string, data []byte) error {
	how := Staging{Dir: filepath.Dir(path), Path: path, Like: path, Mode: 0o666, Perishable: true}
	return how.replace(data)
}

func (how Staging) replace(data []byte) error {
	s, err := how.Write(data)
	if err != nil {
		return err
	}
	if err = s.Commit(); err != nil {
		s.Discard()
	}
	return err
}
