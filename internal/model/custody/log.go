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
	sumNow := sumsInLog(history, ledger)
	accepted := acceptedByOwner(history)
	var rewrites []Rewrite
	for _, c := range ledger {
		if c.ID == "" || c.Sum == "" {
			continue
		}
		now := sumNow[c.ID]
		if now != c.Sum && !accepted[sumChange{before: c.Sum, after: now}] {
			rewrites = append(rewrites, Rewrite{c, now})
		}
	}
	if len(rewrites) == 0 {
		return nil
	}
	return withoutTwins(rewrites, ledger, sumNow)
}

// sumsInLog returns, by id, the fingerprint that each committed entry has in the log.
func sumsInLog(history []vault.Entry, ledger store.Ledger) map[string]string {
	committed := make(map[string]string, len(ledger))
	for _, c := range ledger {
		committed[c.ID] = c.Sum
	}
	sums := make([]string, len(history))
	parallel.Each(len(history), func(i int) {
		e := &history[i]
		sums[i] = committed[e.ID]
		if sums[i] != "" && !e.HasSum(sums[i]) {
			sums[i] = e.Sum()
		}
	})
	byID := make(map[string]string, len(ledger))
	for i, sum := range sums {
		if sum != "" {
			byID[history[i].ID] = sum
		}
	}
	return byID
}

// sumChange is an entry's fingerprints before and after a rewrite.
type sumChange struct{ before, after string }

func acceptedByOwner(history []vault.Entry) map[sumChange]bool {
	accepted := map[sumChange]bool{}
	for i := range history {
		if history[i].Agent != policy.Owner {
			continue
		}
		for _, c := range history[i].Changes {
			if c.Kind == logfile.Accepted {
				accepted[sumChange{before: c.Old, after: c.New}] = true
			}
		}
	}
	return accepted
}

// withoutTwins keeps one rewrite of an entry, and none if another commit vouches for the entry as it stands.
// Two clones may each have logged one commit of a person's, in their own words.
func withoutTwins(rewrites []Rewrite, ledger store.Ledger, sumNow map[string]string) []Rewrite {
	toReport := map[string]bool{}
	for _, r := range rewrites {
		toReport[r.ID] = true
	}
	for _, c := range ledger {
		if toReport[c.ID] && sumNow[c.ID] == c.Sum {
			delete(toReport, c.ID)
		}
	}
	kept := rewrites[:0]
	for _, r := range rewrites {
		if toReport[r.ID] {
			kept = append(kept, r)
			delete(toReport, r.ID)
		}
	}
	return kept
}
