package conversation

import (
	"cmp"
	"slices"
	"time"

	"nexus/internal/model/chatnote"
	"nexus/internal/transcript"
	"nexus/vault"
)

// heldTurns returns, by its id, the source of each of a writer's entries that ends a turn there.
func heldTurns(w *writer, sources []*vault.File) (map[string]string, error) {
	held := map[string]string{}
	if len(sources) == 0 {
		return held, nil
	}
	for _, id := range w.ids {
		held[id] = ""
	}
	if w.Origin == transcript.Telegram {
		sources = ofTheSameDays(w.Entries, sources)
	}
	for _, f := range sources {
		data, err := f.Read()
		if err != nil {
			return nil, err
		}
		for _, id := range chatnote.TurnIDs(data) {
			if _, isWanted := held[id]; isWanted {
				held[id] = f.Path
			}
		}
	}
	return held, nil
}

// ofTheSameDays spares each stretch of a chat that has gone on for years a reading of all the others.
func ofTheSameDays(entries []transcript.Entry, sources []*vault.File) []*vault.File {
	const anyZone = 48 * time.Hour
	byTime := func(a, b transcript.Entry) int { return cmp.Compare(a.Time.Unix(), b.Time.Unix()) }
	from, to := slices.MinFunc(entries, byTime).Time, slices.MaxFunc(entries, byTime).Time
	return slices.DeleteFunc(slices.Clone(sources), func(f *vault.File) bool {
		first, hasFirst := f.Date("created")
		last, hasLast := f.Date("updated")
		isApart := first.After(to.Add(anyZone)) || last.Before(from.Add(-anyZone))
		return isApart && hasFirst && hasLast && !from.IsZero()
	})
}
