// Package model installs, opens and removes the embedding model, of which a user has one for all vaults.
package model

import (
	"errors"
	"os"
	"path/filepath"

	"nexus/internal/fault"
	"nexus/internal/meaning/encoder"
	"nexus/internal/storage/disk"
	"nexus/internal/text/message"
)

// Name is the model's on Hugging Face.
const Name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

// Folder is where the model is, or would be. It may hold other files too. The empty one has no model.
type Folder string

// UsersFolder is NEXUS_MODEL_DIR, or else one in the user's cache folder, if there is such a thing.
func UsersFolder() Folder {
	if dir := os.Getenv("NEXUS_MODEL_DIR"); dir != "" {
		return Folder(dir)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return Folder(filepath.Join(cache, "nexus", "model"))
}

// File returns the path of the model's one file.
func (f Folder) File() string { return filepath.Join(string(f), filepath.Base(Name)+".model") }

func (f Folder) downloads() string { return f.File() + ".download" }

// IsInstalled reports whether the file is there, sound or not.
func (f Folder) IsInstalled() bool { return f != "" && disk.Exists(f.File()) }

// Open maps the model. Its error names the file and what is wrong with it.
func (f Folder) Open() (*encoder.Encoder, error) {
	if !f.IsInstalled() {
		return nil, fault.New(fault.NotFound, "no model is installed in %s", string(f)).
			WithHint("Run %s.", message.Verb("model install"))
	}
	e, err := encoder.Open(f.File())
	return e, f.unusable(err)
}

// Check is Open that reads all of the file, and closes it again.
func (f Folder) Check() error {
	e, err := f.Open()
	if err != nil {
		return err
	}
	defer e.Close()
	return f.unusable(e.Check())
}

func (f Folder) unusable(cause error) error {
	if cause == nil {
		return nil
	}
	return fault.New(fault.Failed, "the model %s cannot be used: %v", f.File(), cause).
		WithHint("Run %s.", message.Verb("model install"))
}

// Outcome is the answer to an installation or a removal.
type Outcome struct {
	// Path is the folder.
	Path string `json:"path"`
	// Changed is false where there was nothing to do.
	Changed bool `json:"changed"`
}

func (f Folder) outcome(changed bool) Outcome {
	path, _ := filepath.Abs(string(f)) // which fails only in a folder that is gone
	return Outcome{Path: path, Changed: changed}
}

// Remove deletes the model and what there is of a download, and nothing else in the folder.
func (f Folder) Remove() (Outcome, error) {
	if f == "" {
		return Outcome{}, nil
	}
	outcome := f.outcome(f.IsInstalled() || disk.Exists(f.downloads()))
	return outcome, errors.Join(disk.Remove(f.File()), os.RemoveAll(f.downloads()))
}
