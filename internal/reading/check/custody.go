package check

import (
	"bytes"
	"maps"
	"slices"

	"github.com/kballard/go-shellquote"

	"nexus/internal/fault"
	"nexus/internal/model/custody"
	"nexus/internal/model/policyfile"
	"nexus/internal/storage/action"
	"nexus/internal/storage/store"
	"nexus/internal/text/message"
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

func acceptCall(path string) message.Call {
	return message.Verb("accept").On("paths", shellquote.Join(path))
}

func rawModified(c *checker) error {
	records, err := c.records()
	if err != nil {
		return err
	}
	unsealed := c.unsealedRevs(records.seals)
	for _, path := range slices.Sorted(maps.Keys(records.seals)) {
		seal := records.seals[path]
		if custody.Steers(path) || c.isIntact(path, seal, unsealed) {
			continue
		}
		at := atTop(path).about(seal.Rev)
		remedy := message.New("restore rev %s from entry %s, or have the owner run %s",
			seal.Rev, seal.Entry.ID, acceptCall(path))
		if c.File(path) == nil {
			c.report(at, "the source was removed outside Nexus; %s", remedy)
		} else {
			c.report(at, "the source was changed outside Nexus; %s", remedy)
		}
	}
	return nil
}

// unsealedRevs returns the revs of the sources that have no seal under their present names.
func (r *run) unsealedRevs(seals map[string]custody.Seal) map[string]bool {
	revs := map[string]bool{}
	for _, f := range r.Files() {
		if f.Place != schema.Raw {
			continue
		}
		if _, isSealed := seals[f.Path]; !isSealed {
			revs[note.ShortRev(f.Rev)] = true
		}
	}
	return revs
}

// isIntact reports whether a sealed source is as it should be. The quick looks come first.
func (r *run) isIntact(path string, seal custody.Seal, unsealed map[string]bool) bool {
	f := r.File(path)
	switch {
	case f != nil && (f.Rev == "" || note.SameRev(f.Rev, seal.Rev)):
		return true
	case f == nil && unsealed[seal.Rev]: // it is renamed, and not yet synced
		return true
	case r.isAsSealed(path, seal): // the snapshot may be older than the log
		return true
	case f == nil && r.workTree().Ignored(path): // git does not bring it to this clone
		return true
	}
	return custody.Excused(r.Snapshot, path, seal, r.committed)
}

// isAsSealed allows for the line endings that git gave a source, here or where it was sealed,
// and for a clone that has not downloaded or unlocked it.
func (r *run) isAsSealed(path string, seal custody.Seal) bool {
	data, err := r.Read(path)
	if err != nil {
		return false
	}
	tree := r.workTree()
	if tree.IsStandIn(path, data) {
		return true
	}
	sealed, isSameText := note.AsOf(data, seal.Rev)
	if !isSameText {
		return false
	}
	hasSameEndings := len(sealed) == len(data)
	return hasSameEndings ||
		tree.Conversion(path).Endings.Normalized ||
		tree.Holds(note.Rev(sealed), path, data) ||
		r.wasAdopted(path, seal, data)
}

// wasAdopted reports whether a source was sealed by init as a checkout had converted it, and is as git has it.
func (r *run) wasAdopted(path string, seal custody.Seal, data []byte) bool {
	if !action.Of(seal.Entry.Action).Adopts || bytes.Contains(data, []byte("\r\n")) {
		return false
	}
	return bytes.Equal(r.committed(path), data)
}

func zoneViolation(c *checker) error {
	records, err := c.records()
	if err != nil || len(records.seals) == 0 {
		return err
	}
	for _, path := range c.steeringFiles(records.seals) {
		seal, isSealed := records.seals[path]
		data, err := c.Read(path)
		_, isSame := note.AsOf(data, seal.Rev)
		isLeftOut := err != nil && c.workTree().Absent(path)
		if isSame || isLeftOut {
			continue
		}
		remedy := message.New("if the owner stands by that, run %s", acceptCall(path))
		switch {
		case !isSealed:
			c.report(atTop(path), "it was added outside Nexus; %s", remedy)
		case fault.Is(err, fault.NotFound):
			c.report(atTop(path), "it was removed outside Nexus; %s", remedy)
		default:
			c.report(atTop(path), "it was changed outside Nexus; %s", remedy)
		}
	}
	return nil
}

// steeringFiles returns the schema and the policies: those that are there, and those that should be.
func (r *run) steeringFiles(seals map[string]custody.Seal) []string {
	files := map[string]bool{r.Schema.File: true}
	for _, p := range r.Team {
		files[policyfile.Path(p.Name)] = true
	}
	for path := range seals {
		if custody.Steers(path) {
			files[path] = true
		}
	}
	return slices.Sorted(maps.Keys(files))
}

func logRewritten(c *checker) error {
	records, err := c.records()
	if err != nil {
		return err
	}
	log := c.Schema.Layout.Log
	for _, rewrite := range custody.Rewrites(records.history, records.ledger) {
		at := atTop(log).about(rewrite.ID)
		remedy := message.New("restore it from commit %.12s, or have the owner run %s", rewrite.Commit, acceptCall(log))
		if rewrite.Now == "" {
			c.report(at, "entry %s is gone; %s", rewrite.ID, remedy)
		} else {
			c.report(at, "entry %s was reworded; %s", rewrite.ID, remedy)
		}
	}
	return nil
}
