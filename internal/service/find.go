package service

import (
	"encoding/json"
	"os"
	"path/filepath"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
	"nexus/schema"
	"nexus/vault"
)

// PointerFile is what connect leaves in a code repository.
const PointerFile = ".nexus-vault"

// Pointer leads from a code repository to its vault and its project there.
type Pointer struct {
	Vault   string `json:"vault"`
	Project string `json:"project,omitempty"`
}

// Find returns the vault that is named, or else the nearest vault or pointer from dir upward.
func Find(named, dir string) (Pointer, error) {
	if named != "" {
		return at(named)
	}
	for ; ; dir = filepath.Dir(dir) {
		if text, _ := os.ReadFile(filepath.Join(dir, "SCHEMA.md")); schema.HasBlock(text) || disk.Exists(store.Store{Root: dir}.State("lock")) {
			return at(dir)
		}
		if text, err := os.ReadFile(filepath.Join(dir, PointerFile)); err == nil {
			var p Pointer
			if json.Unmarshal(text, &p) != nil || p.Vault == "" {
				return p, fault.New(fault.Invalid, "%s names no vault", filepath.Join(dir, PointerFile)).WithHint("Run nexus connect again.")
			}
			if !filepath.IsAbs(p.Vault) {
				p.Vault = filepath.Join(dir, p.Vault)
			}
			found, err := at(p.Vault)
			found.Project = p.Project
			return found, err
		}
		if dir == filepath.Dir(dir) {
			return Pointer{}, fault.New(fault.NotFound, "there is no vault here or above").
				WithHint("Pass --vault DIR, set NEXUS_VAULT, or make one with nexus init.")
		}
	}
}

func at(dir string) (Pointer, error) {
	v, err := vault.Assume(disk.Native(dir), nil)
	if err != nil {
		return Pointer{}, err
	}
	s := store.Store{Root: v.Root}
	if !disk.Exists(s.Path("SCHEMA.md")) && !s.HasRecords() {
		return Pointer{}, fault.New(fault.NotFound, "%s is not a vault: it has no SCHEMA.md", dir).WithHint("Run nexus init there, or pass another --vault.")
	}
	return Pointer{Vault: v.Root}, nil
}
