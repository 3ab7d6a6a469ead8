package check

import (
	"bytes"
	"maps"
	"slices"

	"nexus/internal/fault"
	"nexus/internal/model/custody"
	"nexus/internal/model/policyfile"
	"nexus/internal/storage/action"
	"nexus/internal/storage/store"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// records is what the log and git say should be there.
type records struct {
	history []vault.Entry
	ledger  store.Ledger
	seals   map[string]custody.Seal
}

func (r *run) readRecords() (*records, error) {
	ledger, _ := store.Store{Root: r.Root}.Ledger() // without git, the log has no witness
	history, err := r.Log()
	return &records{history, ledger, custody.Seals(history, &r.Schema.Layout)}, err
}

// committed gives a file as the checked-out commit has it.
func (r *run) committed(path string) []byte {
	repo, err := r.repo()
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

func rawModified(c *checker) error {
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
		if c.isAsSealed(path, seal) || f == nil && c.workTree().Ignored(path) || custody.Excused(c.Snapshot, path, seal, c.committed) {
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

// isAsSealed allows for the line endings that git gave a source, here or where it was sealed,
// and for a clone that has not downloaded or unlocked it.
func (r *run) isAsSealed(path string, seal custody.Seal) bool {
	data, err := r.Read(path)
	if err == nil && r.workTree().IsStandIn(path, data) {
		return true
	}
	sealed, sameText := note.AsOf(data, seal.Rev)
	if err != nil || !sameText || len(sealed) == len(data) {
		return err == nil && sameText
	}
	w := r.workTree()
	return w.Conversion(path).Endings.Normalized || w.Holds(note.Rev(sealed), path, data) || r.wasAdopted(path, seal, data)
}

// wasAdopted reports whether a source was sealed by init as a checkout had converted it, and is as git has it.
func (r *run) wasAdopted(path string, seal custody.Seal, data []byte) bool {
	return action.Of(seal.Entry.Action).Adopts && !bytes.Contains(data, []byte("\r\n")) && bytes.Equal(r.committed(path), data)
}

func zoneViolation(c *checker) error {
	records, err := c.records()
	if err != nil || len(records.seals) == 0 {
		return err
	}
	files := map[string]bool{"SCHEMA.md": true}
	for _, p := range c.Team {
		files[policyfile.Path(p.Name)] = true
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
		if _, same := note.AsOf(data, seal.Rev); same || err != nil && c.workTree().Absent(path) {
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

func logRewritten(c *checker) error {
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
