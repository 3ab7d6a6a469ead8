package custody

import (
	policy "nexus/agents-policy"
	"nexus/internal/parallel"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/vault"
)

// Rewrite is an entry that a commit vouches for, and that the log has lost or changed.
type Rewrite struct {
	store.Committed
	// Now is the entry's fingerprint in the log, or "" if it is gone.
	Now string
}

// Accepted returns the line by which the owner stands by the rewrite. For the
// log, a line's revs are the entry's fingerprints before and after.
func (r Rewrite) Accepted(log string) logfile.Change {
	return logfile.Change{Kind: logfile.Accepted, Path: log, Old: r.Sum, New: r.Now}
}

// Rewrites compares the log with the ledger, which must have been read first:
// an entry is in the log before it is in a commit.
func Rewrites(history []vault.Entry, ledger store.Ledger) []Rewrite {
	committed := make(map[string]string, len(ledger))
	for _, c := range ledger {
		committed[c.ID] = c.Sum
	}
	sums := make([]string, len(history))
	parallel.Each(len(history), func(i int) {
		if sums[i] = committed[history[i].ID]; sums[i] != "" && !history[i].HasSum(sums[i]) {
			sums[i] = history[i].Sum()
		}
	})
	byID, accepted := make(map[string]string, len(ledger)), map[[2]string]bool{}
	for i := range history {
		e := &history[i]
		if sums[i] != "" {
			byID[e.ID] = sums[i]
		}
		for _, c := range e.Changes {
			if c.Kind == logfile.Accepted && e.Agent == policy.Owner {
				accepted[[2]string{c.Old, c.New}] = true
			}
		}
	}
	// Two clones may each have logged one commit of a person's, in their own words.
	intact := map[string]bool{}
	var rewrites []Rewrite
	for _, c := range ledger {
		if now := byID[c.ID]; c.ID != "" && c.Sum != "" && now != c.Sum && !accepted[[2]string{c.Sum, now}] {
			rewrites = append(rewrites, Rewrite{c, now})
			intact[c.ID] = false
		}
	}
	if len(rewrites) == 0 {
		return nil
	}
	for _, c := range ledger {
		if _, suspect := intact[c.ID]; suspect && byID[c.ID] == c.Sum {
			intact[c.ID] = true
		}
	}
	kept := rewrites[:0]
	for _, r := range rewrites {
		if !intact[r.ID] {
			kept, intact[r.ID] = append(kept, r), true
		}
	}
	return kept
}
