package lint

import (
	"maps"
	"slices"

	"nexus/internal/custody"
	"nexus/internal/fault"
	"nexus/internal/gitstore"
	"nexus/internal/note"
	"nexus/internal/store"
	"nexus/schema"
	"nexus/vault"
)

// records is what the log and git say should be there.
type records struct {
	history []vault.Entry
	ledger  []store.Committed
	seals   map[string]custody.Seal
}

func (r *run) readRecords() (*records, error) {
	ledger, _ := store.Store{Root: r.Root}.Ledger() // without git, the log has no witness
	history, err := r.Log()
	return &records{history, ledger, custody.Seals(history, &r.Schema.Layout)}, err
}

// committed gives a file as the checked-out commit has it.
func (r *run) committed(path string) []byte {
	repo, err := gitstore.Open(r.Root)
	if err != nil {
		return nil
	}
	tree, err := repo.HeadTree()
	if err != nil {
		return nil
	}
	data, _ := tree.Read(path)
	return data
}

func rawModified(c *check) error {
	records, err := c.records()
	if err != nil {
		return err
	}
	// A source that is renamed and not yet synced has no seal under its new name.
	unsealed := map[string]bool{}
	for _, f := range c.Files() {
		if _, sealed := records.seals[f.Path]; f.Place == schema.Raw && !sealed {
			unsealed[note.ShortRev(f.Rev)] = true
		}
	}
	for _, path := range slices.Sorted(maps.Keys(records.seals)) {
		seal, f := records.seals[path], c.File(path)
		if custody.Steers(path) || f != nil && (f.Rev == "" || note.SameRev(f.Rev, seal.Rev)) || f == nil && unsealed[seal.Rev] {
			continue
		}
		// The snapshot may be older than the log, and git may not keep the file.
		if data, err := c.Read(path); err == nil && note.SameRev(note.Rev(data), seal.Rev) || f == nil && c.gitIgnores(path) ||
			custody.Excused(c.Snapshot, path, seal, c.committed) {
			continue
		}
		what := "changed"
		if f == nil {
			what = "removed"
		}
		c.report(path, 1, seal.Rev, "the source was %s outside Nexus; restore rev %s from entry %s, or have the owner run nexus accept",
			what, seal.Rev, seal.Entry.ID)
	}
	return nil
}

func (r *run) gitIgnores(path string) bool {
	repo, err := gitstore.Open(r.Root)
	return err == nil && repo.Ignored(path) && r.committed(path) == nil
}

func zoneViolation(c *check) error {
	records, err := c.records()
	if err != nil || len(records.seals) == 0 {
		return err
	}
	files := map[string]bool{"SCHEMA.md": true}
	for _, p := range c.Team {
		files[".agents/"+p.Name+".md"] = true
	}
	for path := range records.seals {
		if custody.Steers(path) {
			files[path] = true
		}
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		seal, sealed := records.seals[path]
		data, err := c.Read(path)
		what := "changed"
		if _, same := note.AsOf(data, seal.Rev); same {
			continue
		} else if !sealed {
			what = "added"
		} else if fault.Is(err, fault.NotFound) {
			what = "removed"
		}
		c.report(path, 1, "", "it was %s outside Nexus; if the owner stands by that, run nexus accept %s", what, path)
	}
	return nil
}

func logRewritten(c *check) error {
	records, err := c.records()
	if err != nil {
		return err
	}
	for _, r := range custody.Rewrites(records.history, records.ledger) {
		what := "was reworded"
		if r.Now == "" {
			what = "is gone"
		}
		log := c.Schema.Layout.Log
		c.report(log, 1, r.ID, "entry %s %s; restore it from commit %.12s, or have the owner run nexus accept %s", r.ID, what, r.Commit, log)
	}
	return nil
}
