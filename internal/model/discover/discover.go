// Package discover finds the vault that a command means.
package discover

import (
	"encoding/json"
	"os"
	"path/filepath"

	"nexus/internal/fault"
	"nexus/internal/model/schemafile"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
	"nexus/internal/text/message"
	"nexus/schema"
)

// PointerFile is what connect leaves in a code repository.
const PointerFile = ".nexus-vault"

// Pointer leads from a code repository to its vault and its project there.
type Pointer struct {
	Vault   string `json:"vault"`
	Project string `json:"project,omitempty"`
}

// Vault returns the vault that is named, or else the nearest vault or pointer from dir upward.
func Vault(named, dir string) (Pointer, error) {
	if named != "" {
		return at(named)
	}
	for ; ; dir = filepath.Dir(dir) {
		if isVault(dir) {
			return at(dir)
		}
		if text, err := os.ReadFile(filepath.Join(dir, PointerFile)); err == nil {
			return follow(dir, text)
		}
		if dir == filepath.Dir(dir) {
			return Pointer{}, fault.New(fault.NotFound, "there is no vault here or above").
				WithHint("Pass %s DIR, set NEXUS_VAULT, or make one with nexus init.", message.Flag("vault"))
		}
	}
}

// isVault is also true of one whose SCHEMA.md is broken or gone, so that the error names that.
func isVault(dir string) bool {
	files := store.Store{Root: dir}
	_, text, _ := schemafile.Find(files.Read)
	return schema.HasBlock(text) || disk.Exists(files.StatePath("lock"))
}

func follow(dir string, text []byte) (Pointer, error) {
	var p Pointer
	if json.Unmarshal(text, &p) != nil || p.Vault == "" {
		return p, fault.New(fault.Invalid, "%s names no vault", filepath.Join(dir, PointerFile)).
			WithHint("Run nexus connect again.")
	}
	if !filepath.IsAbs(p.Vault) {
		p.Vault = filepath.Join(dir, p.Vault)
	}
	found, err := at(p.Vault)
	found.Project = p.Project
	return found, err
}

func at(dir string) (Pointer, error) {
	root, err := Root(disk.FromTyped(dir))
	if err != nil {
		return Pointer{}, err
	}
	files := store.Store{Root: root}
	hasRules := disk.Exists(files.Path(schemafile.Usual)) || disk.Exists(files.Path(schemafile.Spare))
	if !hasRules && !files.HasRecords() {
		return Pointer{}, NotAVault(dir)
	}
	return Pointer{Vault: root}, nil
}

// Root returns a folder's absolute path, with symlinks resolved.
func Root(dir string) (string, error) {
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if disk.IsNotExist(err) {
		return "", fault.New(fault.NotFound, "there is no vault at %s", dir).
			WithHint("Make one with nexus init, or pass another %s.", message.Flag("vault"))
	}
	return root, err
}

// NotAVault is the refusal of a folder that has no SCHEMA.md.
func NotAVault(dir string) error {
	return fault.New(fault.NotFound, "%s is not a vault: it has no SCHEMA.md", dir).
		WithHint("Run nexus init there, or pass another %s.", message.Flag("vault"))
}
