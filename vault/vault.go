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
	"path"
	"path/filepath"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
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
	absent  store.Absent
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
	v.Team, v.assumed = v.readTeam(), false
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
	v.absent = v.store.Absent()
	if rules != nil {
		v.Team = v.readTeam()
	}
	return v, nil
}

// list returns the names in a folder, with those that a sparse checkout leaves out.
func (v *Vault) list(folder string) []string {
	names := disk.List(v.store.Path(folder))
	for _, file := range v.absent.Paths {
		if path.Dir(file) == folder {
			names = append(names, path.Base(file))
		}
	}
	slices.Sort(names)
	return names
}

// readOwn reads a policy or a part of the log, which count whether they are checked out or not.
func (v *Vault) readOwn(file string) ([]byte, error) {
	if v.absent.Has(file) {
		return v.absent.Read(file)
	}
	return v.store.Read(file)
}

// readTeam reads the flat *.md files of .agents; other programs own its subfolders.
func (v *Vault) readTeam() policy.Team {
	team := policy.Team{}
	for _, name := range v.list(".agents") {
		file := ".agents/" + name
		if !filename.IsNote(name) || name[0] == '.' || strings.EqualFold(name, "README.md") || disk.IsFolder(v.store.Path(file)) {
			continue
		}
		data, err := v.readOwn(file)
		p := policy.Parse(filename.Stem(name), data)
		if err != nil {
			p.Problem, p.ProblemLine = err.Error(), 1
		}
		team = append(team, p)
	}
	return team
}
