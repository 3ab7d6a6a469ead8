package ingest

import (
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/text/note"
)

// Read takes a source from a stream. With an error it still returns what it got.
func Read(name string, r io.Reader) (*Source, error) {
	data, err := io.ReadAll(io.LimitReader(r, note.MaxSourceBytes+1))
	if err == nil && len(data) > note.MaxSourceBytes {
		err = tooLarge(name)
	}
	return &Source{Name: name, Data: data}, err
}

func tooLarge(name string) error {
	return fault.New(fault.Invalid, "%s is over the limit of 90 MiB for a source", name).
		WithHint("Git hosts refuse larger files. Keep it elsewhere, and cite its URL.")
}

// File is a file to take in, and the name that it goes by.
type File struct{ Path, Name string }

// List returns a file, or the files in a folder that are neither hidden nor symlinks.
func List(target string) ([]File, error) {
	target = disk.FromTyped(target)
	root, err := filepath.EvalSymlinks(target)
	if disk.IsNotExist(err) {
		return nil, fault.New(fault.NotFound, "there is no file %s", target).
			WithHint("Give a file, a folder, an http(s) URL, or - for standard input.")
	}
	if err != nil {
		return nil, err
	}
	absolute, _ := filepath.Abs(target) // so that "." has a name
	name := filepath.Base(absolute)
	if !disk.IsFolder(root) {
		return []File{{Path: root, Name: name}}, nil
	}
	return listFolder(root, name)
}

func listFolder(root, name string) (files []File, err error) {
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == root {
			return err
		}
		isHidden := strings.HasPrefix(entry.Name(), ".")
		if isHidden && entry.IsDir() {
			return filepath.SkipDir
		}
		if !isHidden && disk.IsFile(file) {
			inside, _ := filepath.Rel(root, file)
			files = append(files, File{Path: file, Name: path.Join(name, filepath.ToSlash(inside))})
		}
		return nil
	})
	return files, err
}
