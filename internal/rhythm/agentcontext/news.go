package agentcontext

import (
	"slices"

	policy "nexus/agents-policy"
	"nexus/internal/storage/store"
	"nexus/vault"
)

// recentEntries bounds how much of the log is read.
const recentEntries = 1500

// recent is the end of the log, oldest first, as one agent knows it.
type recent struct {
	entries []vault.Entry
	// unseen holds the ids of those that were not there at the agent's last entry.
	unseen map[string]bool
}

func readRecent(snap *vault.Snapshot, agent string) (r recent, err error) {
	ledger := make(chan store.Ledger, 1)
	go func() {
		commits, _ := store.Store{Root: snap.Root}.Ledger() // without git, time alone decides
		ledger <- commits
	}()
	r.entries, err = snap.Latest(recentEntries, func(*vault.Entry) bool { return true })
	if err != nil {
		return r, err
	}
	own := map[string]bool{}
	r.unseen = map[string]bool{}
	for _, e := range r.entries {
		r.unseen[e.ID] = true
		if agent != "" && policy.Base(e.Agent) == policy.Base(agent) {
			own[e.ID] = true
			clear(r.unseen)
		}
	}
	late := (<-ledger).ArrivedSince(own)
	for _, e := range r.entries {
		r.unseen[e.ID] = r.unseen[e.ID] || late[e.ID] && !own[e.ID]
		delete(late, e.ID)
	}
	if len(late) == 0 {
		return r, nil
	}
	older, err := snap.Latest(min(len(late), recentEntries), func(e *vault.Entry) bool { return late[e.ID] })
	for _, e := range older {
		r.unseen[e.ID] = policy.Base(e.Agent) != policy.Base(agent)
	}
	r.entries = slices.Concat(older, r.entries)
	return r, err
}
