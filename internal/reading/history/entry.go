package history

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/model/notekind"
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/vault"
)

// EntryRequest asks for one entry with its diff.
type EntryRequest struct {
	ID string `json:"id"`
}

// A diff is cut once it is this large, or has taken this long.
const (
	maxDiffBytes = 1 << 20
	maxDiffTime  = 10 * time.Second
)

// Read returns it.
func (r EntryRequest) Read(ctx context.Context, v *vault.Vault) (History, error) {
	e, err := v.FindEntry(r.ID)
	if err != nil {
		return History{}, err
	}
	diff := diffOfEntry(ctx, v, e)
	return History{Entries: []Logged{{*e, e.Paths()}}, Diff: diff}, ctx.Err()
}

// diffOfEntry leaves out what Nexus generated, and the mark that an approval leaves in its proposal.
func diffOfEntry(ctx context.Context, v *vault.Vault, e *logfile.Entry) string {
	versions := store.Store{Root: v.Root}.Versions()
	ctx, cancel := context.WithTimeout(ctx, maxDiffTime)
	defer cancel()
	var diff strings.Builder
	for i, c := range e.Changes {
		if diff.Len() > maxDiffBytes || ctx.Err() != nil {
			fmt.Fprintf(&diff, "The diff is cut here; %s are left.\n", message.Count(len(e.Changes)-i, lang.Files))
			break
		}
		onlySettles := action.Approve.Is(e.Action) && notekind.Proposals.Holds(&v.Schema.Layout, c.Path)
		if c.Kind != logfile.Generated && c.Kind != logfile.Accepted && !onlySettles {
			diff.WriteString(diffOfChange(versions, e.ID, c))
		}
	}
	return diff.String()
}

// side is a file before or after a change. With no rev, there was no file.
type side struct{ path, rev string }

func diffOfChange(versions *store.Versions, entryID string, c logfile.Change) string {
	before := side{cmp.Or(c.From, c.Path), c.Old}
	after := side{c.Path, c.New}
	if before.rev == after.rev {
		return change.Diff(before.path, after.path, nil, nil)
	}
	oldText, err := before.read(versions, entryID)
	if err != nil {
		return before.noDiff(err)
	}
	newText, err := after.read(versions, entryID)
	if err != nil {
		return after.noDiff(err)
	}
	return change.Diff(before.path, after.path, oldText, newText)
}

func (s side) read(versions *store.Versions, entryID string) ([]byte, error) {
	if s.rev == "" {
		return nil, nil
	}
	return versions.Read(entryID, s.path, s.rev)
}

func (s side) noDiff(why error) string {
	return fmt.Sprintf("No diff of %s at %s: %v\n", s.path, s.rev, why)
}
