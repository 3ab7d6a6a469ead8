package custody_test

import (
	"slices"
	"testing"

	policy "nexus/agents-policy"
	"nexus/internal/model/custody"
	"nexus/internal/storage/store"
	"nexus/vault"
)

func TestWhenTheLogsPastCountsAsRewritten(t *testing.T) {
	original := vault.Entry{ID: "aaaaaaaaaaaa", Agent: "hermes", Action: "say", Message: "Hello"}
	reworded := original
	reworded.Message = "Goodbye"
	commit := store.Committed{Commit: "1", ID: original.ID, Sum: original.Sum()}
	twin := store.Committed{Commit: "2", ID: reworded.ID, Sum: reworded.Sum()}
	changed := custody.Rewrite{Committed: commit, Now: reworded.Sum()}
	lost := custody.Rewrite{Committed: commit}
	acceptance := changed.Accepted("log.md")
	type (
		history  = []vault.Entry
		rewrites = []custody.Rewrite
	)
	for _, c := range []struct {
		when    string
		history history
		ledger  store.Ledger
		want    rewrites
	}{
		{"an entry stands as committed", history{original}, store.Ledger{commit}, nil},
		{"an entry has no commit yet", history{original}, nil, nil},
		{"a commit names no entry", nil, store.Ledger{{Commit: "3"}}, nil},
		{"an entry is reworded", history{reworded}, store.Ledger{commit}, rewrites{changed}},
		{"an entry is gone", nil, store.Ledger{commit}, rewrites{lost}},
		{"the owner accepted it", history{reworded, by(policy.Owner, acceptance)}, store.Ledger{commit}, nil},
		{"an agent accepted it", history{reworded, by("hermes", acceptance)}, store.Ledger{commit}, rewrites{changed}},
		{"it went after it was accepted", history{by(policy.Owner, acceptance)}, store.Ledger{commit}, rewrites{lost}},
		{"another commit has the same words", history{reworded}, store.Ledger{commit, twin}, nil},
		{"an entry of two commits is gone", nil, store.Ledger{commit, twin}, rewrites{lost}},
	} {
		same := func(a, b custody.Rewrite) bool { return a.Commit == b.Commit && a.Now == b.Now }
		if got := custody.Rewrites(c.history, c.ledger); !slices.EqualFunc(got, c.want, same) {
			t.Errorf("when %s, the rewrites are %+v, want %+v", c.when, got, c.want)
		}
	}
}
