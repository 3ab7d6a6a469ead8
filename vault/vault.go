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
// Nothing here changes a note; the package nexus does that. The exported names
// stay compatible in later releases.
package vault

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/fault"
	"nexus/internal/model/discover"
	"nexus/internal/model/schemafile"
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
	assumed bool // by Assume, so nothing may be written, not even a cache
	absent  store.Absent
}

// Open opens the vault whose root is dir. If a crash interrupted a change, that
// is finished first.
func Open(dir string) (*Vault, error) {
	v, err := locateVault(dir)
	if err != nil {
		return nil, err
	}
	v.store.Settle(context.Background())
	file, text, err := schemafile.Find(v.store.Read)
	if err != nil {
		return nil, err
	}
	if text == nil {
		return nil, discover.NotAVault(dir)
	}
	var schemaErr, teamErr error
	v.Schema, schemaErr = schema.ParseFile(file, text)
	v.Team, teamErr = v.readTeam()
	return v, cmp.Or(schemaErr, teamErr)
}

// Assume opens any folder as if it were a vault with the given schema, or with
// nil the default one, and leaves no trace in it.
func Assume(dir string, rules *schema.Schema) (*Vault, error) {
	v, err := locateVault(dir)
	if err != nil {
		return nil, err
	}
	v.Schema = cmp.Or(rules, schema.Default())
	v.assumed = true
	v.Team, err = v.readTeam()
	return v, err
}

// locateVault returns a Vault that has yet to get its rules and its team.
func locateVault(dir string) (*Vault, error) {
	root, err := discover.Root(dir)
	if err != nil {
		return nil, err
	}
	files := store.Store{Root: root}
	return &Vault{Root: root, store: files, absent: files.Absent()}, nil
}

// list returns the names in a folder, with those that a sparse checkout leaves out. A missing folder has none.
func (v *Vault) list(folder string) ([]string, error) {
	names, err := disk.ListOrFail(v.store.Path(folder))
	if err != nil {
		return nil, fault.New(fault.Failed, "the folder %s cannot be read: %v", folder, err).
			WithHint("Mend its permissions.")
	}
	for _, file := range v.absent.Paths {
		if path.Dir(file) == folder {
			names = append(names, path.Base(file))
		}
	}
	slices.Sort(names)
	return names, nil
}

// readOwn reads a policy or a part of the log, which count whether they are checked out or not.
func (v *Vault) readOwn(file string) ([]byte, error) {
	if v.absent.Has(file) {
		return v.absent.Read(file)
	}
	return v.store.Read(file)
}

// readTeam reads the flat *.md files of .agents; other programs own its subfolders.
func (v *Vault) readTeam() (policy.Team, error) {
	team := policy.Team{}
	names, err := v.list(".agents")
	for _, name := range names {
		file := ".agents/" + name
		if !isPolicyName(name) || disk.IsFolder(v.store.Path(file)) {
			continue
		}
		data, err := v.readOwn(file)
		p := policy.Parse(filename.Stem(name), data)
		if err != nil {
			p.Problem = err.Error()
			p.ProblemLine = 1
		}
		team = append(team, p)
	}
	return team, err
}

func isPolicyName(name string) bool {
	return filename.IsNote(name) && name[0] != '.' && !strings.EqualFold(name, "README.md")
}
