package usage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"nexus/vault"
)

// Digest is what a briefing tells of some days.
type Digest struct {
	Total Spent
	// Agents come in the order of their tokens.
	Agents []AgentDigest
}

// AgentDigest is one agent's part of it.
type AgentDigest struct {
	Agent  string
	Tokens int64
	// Peak is set if one of the days was far above its usual.
	Peak *Peak
}

// Peak is such a day, and how many usual days it took the tokens of.
type Peak struct {
	Day   time.Time
	Times int64
}

// usualDays is how far back an agent's usual day is looked for.
const usualDays = 28

// DigestOf returns that of the days from first to last.
func DigestOf(snap *vault.Snapshot, first, last time.Time) (d Digest) {
	from, to := first.Format(time.DateOnly), last.Format(time.DateOnly)
	rows, _ := rowsSince(snap, first.AddDate(0, 0, -usualDays).Format(time.DateOnly), nil) // nexus usage warns
	byAgent := map[string]map[string]int64{}
	for _, row := range rows {
		if byAgent[row.Agent] == nil {
			byAgent[row.Agent] = map[string]int64{}
		}
		byAgent[row.Agent][row.Day] += row.Tokens()
		if from <= row.Day && row.Day <= to {
			d.Total = d.Total.Plus(row.Spent)
		}
	}
	for _, agent := range slices.Sorted(maps.Keys(byAgent)) {
		if part := digestOfAgent(byAgent[agent], from, to); part.Tokens > 0 {
			part.Agent = agent
			d.Agents = append(d.Agents, part)
		}
	}
	slices.SortStableFunc(d.Agents, func(a, b AgentDigest) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return d
}

func digestOfAgent(byDay map[string]int64, from, to string) (d AgentDigest) {
	var earlier []int64
	for _, day := range slices.Sorted(maps.Keys(byDay)) {
		tokens := byDay[day]
		if day > to || tokens == 0 {
			continue
		}
		if day >= from {
			d.Tokens += tokens
			d.Peak = cmp.Or(peakOf(day, tokens, earlier), d.Peak)
		}
		earlier = append(earlier, tokens)
	}
	return d
}

// peakOf asks for three times the median of the days worked. The day must also be well above the agent's busy ones,
// or one whose days differ widely would be named each week.
func peakOf(day string, tokens int64, earlier []int64) *Peak {
	const fewestDays, fewestTokens = 3, 10_000
	date, err := time.Parse(time.DateOnly, day)
	if len(earlier) < fewestDays || tokens < fewestTokens || err != nil {
		return nil
	}
	sorted := slices.Sorted(slices.Values(earlier))
	usual, busy := sorted[len(sorted)/2], sorted[len(sorted)*9/10]
	if tokens < 3*usual || 2*tokens < 3*busy {
		return nil
	}
	return &Peak{Day: date, Times: tokens / usual}
}

// Short writes a number of tokens in three digits or so.
func Short(tokens int64) string {
	switch {
	case tokens >= 999_500:
		return fmt.Sprintf("%.1fM", float64(tokens)/1e6)
	case tokens >= 10_000:
		return fmt.Sprintf("%.0fk", float64(tokens)/1e3)
	}
	return fmt.Sprint(tokens)
}
