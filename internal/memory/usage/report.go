package usage

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/moment"
	"nexus/vault"
)

// Request asks what was spent.
type Request struct {
	Since string `json:"since,omitempty"`
	// Project, if set, leaves out the others.
	Project string `json:"-"`
}

// Report is the answer, with its oldest day first.
type Report struct {
	Rows     []Row           `json:"rows"`
	Total    Spent           `json:"total"`
	Warnings []fault.Finding `json:"warnings,omitempty"`
}

// Row is what one agent spent on one project, day and model.
type Row struct {
	Account
	Spent
}

// Spent is some tokens and their price.
type Spent struct {
	// Input has neither what was read from the cache, which is Cached, nor what was written to it.
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	Cached     int64 `json:"cached"`
	CacheWrite int64 `json:"cache_write"`
	// Cost is in US dollars. It is nil where no host gave one.
	Cost *float64 `json:"cost"`

	amount amount
}

func spentOf(a amount) Spent {
	s := Spent{Input: a[0], Output: a[1], Cached: a[2], CacheWrite: a[3], amount: a}
	if a[4] > 0 {
		s.Cost = new(float64(a[4]) / microdollars)
	}
	return s
}

// Plus returns the sum of two.
func (s Spent) Plus(other Spent) Spent { return spentOf(s.amount.plus(other.amount)) }

// Tokens leaves out those read from the cache, which are most of all tokens and little of their price.
func (s Spent) Tokens() int64 { return s.Input + s.Output + s.CacheWrite }

// Report adds up the ledger, and the readings that are not in it yet.
func (r Request) Report(snap *vault.Snapshot, now time.Time, unrecorded []Reading) (Report, error) {
	since, err := moment.Parse(r.Since, now.In(snap.Schema.Location), moment.Ago)
	if err != nil {
		return Report{}, err
	}
	report := Report{Rows: []Row{}}
	rows, problems := rowsSince(snap, since.Start.In(snap.Schema.Location).Format(time.DateOnly), unrecorded)
	for _, row := range rows {
		if r.Project == "" || filename.Same(row.Project, r.Project) {
			report.Rows = append(report.Rows, row)
			report.Total = report.Total.Plus(row.Spent)
		}
	}
	report.Warnings = problems
	return report, nil
}

func rowsSince(snap *vault.Snapshot, first string, unrecorded []Reading) (rows []Row, problems []fault.Finding) {
	readings, problems := read(snap, func(day string) bool { return day >= first })
	readings = append(readings, unrecorded...)
	slices.SortStableFunc(readings, func(a, b Reading) int { return cmp.Compare(a.Day, b.Day) })
	known := highest{}
	sums := map[Account]amount{}
	for _, r := range readings {
		if added := known.take(r); r.Day >= first && added != (amount{}) {
			sums[r.Account] = sums[r.Account].plus(added)
		}
	}
	for _, account := range slices.SortedFunc(maps.Keys(sums), inOrder) {
		rows = append(rows, Row{account, spentOf(sums[account])})
	}
	return rows, problems
}
