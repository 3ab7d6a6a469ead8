// Package vault reads a Nexus vault: its pages, their links and its history.
//
// [Open] a vault, then take a [Vault.Snapshot]. A snapshot is checked against
// the files when it is taken, so it has an edit made a moment ago, and it does
// not change afterwards:
//
//	v, err := vault.Open(dir)
//	…
//	snap := v.Snapshot()
//	for page := range snap.Pages() {
//		fmt.Println(page.Path, page.Title(), len(snap.In(page)))
//	}
//
// Nothing here changes a note; the nexus command does that. The exported names
// stay compatible in later releases.
package vault

import (
	"os"
	"path/filepath"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/disk"
	"nexus/internal/fault"
	"nexus/internal/filename"
	"nexus/internal/store"
	"nexus/schema"
)

// Vault is a folder with a SCHEMA.md, and the rules and team that it had when opened.
type Vault struct {
	// Root is absolute, with symlinks resolved.
	Root   string
	Schema *schema.Schema
	Team   policy.Team

	store   store.Store
	assumed bool
}

// Open opens the vault whose root is dir. If a crash interrupted a change, that
// is finished first.
func Open(dir string) (*Vault, error) {
	v, err := Assume(dir, nil)
	if err != nil {
		return nil, err
	}
	v.store.Settle()
	text, err := v.store.Read("SCHEMA.md")
	if err != nil {
		return nil, err
	}
	if text == nil {
		return nil, fault.New(fault.NotFound, "%s is not a vault: it has no SCHEMA.md", dir).WithHint("Run nexus init there, or pass another --vault.")
	}
	v.Schema, err = schema.Parse(text)
	v.Team, v.assumed = readTeam(v.store), false
	return v, err
}

// Assume opens any folder as if it were a vault with the given schema, and
// leaves no trace in it.
func Assume(dir string, rules *schema.Schema) (*Vault, error) {
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if disk.Absent(err) {
		return nil, fault.New(fault.NotFound, "there is no vault at %s", dir).WithHint("Make one with nexus init, or pass another --vault.")
	} else if err != nil {
		return nil, err
	}
	v := &Vault{Root: root, Schema: rules, store: store.Store{Root: root}, assumed: true}
	if rules != nil {
		v.Team = readTeam(v.store)
	}
	return v, nil
}

// readTeam reads the flat *.md files of .agents; other programs own its subfolders.
func readTeam(s store.Store) policy.Team {
	entries, _ := os.ReadDir(s.Path(".agents"))
	team := policy.Team{}
	for _, e := range entries {
		if e.IsDir() || !filename.IsNote(e.Name()) || strings.HasPrefix(e.Name(), ".") || strings.EqualFold(e.Name(), "README.md") {
			continue
		}
		data, err := s.Read(".agents/" + e.Name())
		p := policy.Parse(filename.Stem(e.Name()), data)
		if err != nil {
			p.Problem, p.ProblemLine = err.Error(), 1
		}
		team = append(team, p)
	}
	return team
}
