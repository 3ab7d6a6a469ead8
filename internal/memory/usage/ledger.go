package usage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/notekind"
	"nexus/internal/text/shortid"
	"nexus/vault"
)

// line is one of a ledger's files: the readings of one account that were recorded together.
type line struct {
	Account
	Readings map[string]amount `json:"readings"`
}

// A file has one day's replies, or one month's running totals, which count only against all that came before them.
// Each clone writes files of its own, so no merge has two versions of one.
const (
	extension = ".jsonl"
	totals    = "totals"
)

func fileOf(r Reading, snap *vault.Snapshot, clone string) string {
	month := r.Day[:len("2006-01")]
	name := r.Day
	if r.isTotal {
		name = totals
	}
	return path.Join(notekind.Usage.Path(&snap.Schema.Layout), month, name+"-"+clone+extension)
}

// read returns the running totals, and the replies of the days that are wanted. It warns of what it cannot read.
func read(snap *vault.Snapshot, wants func(day string) bool) (all []Reading, problems []fault.Finding) {
	for _, f := range snap.Under(notekind.Usage.Path(&snap.Schema.Layout)) {
		name := path.Base(f.Path)
		isWanted := strings.HasPrefix(name, totals) || wants(name[:min(len(name), len(time.DateOnly))])
		if path.Ext(name) != extension || !isWanted {
			continue
		}
		data, err := f.Read()
		readings, damaged := parse(data)
		all = append(all, readings...)
		switch {
		case err != nil:
			problems = append(problems, fault.Warning("usage", f.Path, "this file is not counted: %v", err))
		case damaged > 0:
			problem := fault.Warning("usage", f.Path, "this line is not usage in JSON and UTF-8, and is not counted")
			problem.Line = damaged
			problems = append(problems, problem)
		}
	}
	return all, problems
}

// parse also returns the number of the first line that is damaged, or 0.
func parse(data []byte) (all []Reading, damaged int) {
	number := 0
	for text := range bytes.Lines(bytes.TrimPrefix(data, []byte("\uFEFF"))) {
		number++
		var l line
		if len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		if json.Unmarshal(text, &l) != nil || len(l.Day) != len(time.DateOnly) {
			damaged = cmp.Or(damaged, number)
			continue
		}
		for id, a := range l.Readings {
			all = append(all, Reading{Account: l.Account, id: id, amount: a})
		}
	}
	return all, damaged
}

// Record plans the readings that the ledger lacks, and counts them.
func Record(p *change.Plan, readings []Reading) (added int, err error) {
	if len(readings) == 0 {
		return 0, nil
	}
	known := highest{}
	recorded, _ := read(p.Before, daysAround(readings)) // what is damaged is recorded again
	for _, r := range recorded {
		known.take(r)
	}
	machine, _ := os.Hostname() // the folder alone may do
	clone := shortid.Of(machine, p.Before.Root)
	news := map[string][]Reading{}
	for _, r := range readings {
		if known.take(r) != (amount{}) {
			r.amount = known[r.id]
			file := fileOf(r, p.Before, clone)
			news[file] = append(news[file], r)
			added++
		}
	}
	for _, file := range slices.Sorted(maps.Keys(news)) {
		err = cmp.Or(err, p.Update(file, change.Granted, func(data []byte) ([]byte, error) {
			return appendLines(data, news[file])
		}))
	}
	return added, err
}

// daysAround accepts the days of some readings and the month before them, from which a fork may have copied some.
func daysAround(readings []Reading) func(day string) bool {
	byDay := func(a, b Reading) int { return cmp.Compare(a.Day, b.Day) }
	first, _ := time.Parse(time.DateOnly, slices.MinFunc(readings, byDay).Day) // which Nexus has formatted
	from, to := first.AddDate(0, -1, 0).Format(time.DateOnly), slices.MaxFunc(readings, byDay).Day
	return func(day string) bool { return from <= day && day <= to }
}

func appendLines(data []byte, readings []Reading) ([]byte, error) {
	out := bytes.NewBuffer(slices.Clone(data))
	if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		out.WriteByte('\n')
	}
	lines := map[Account]map[string]amount{}
	for _, r := range readings {
		if lines[r.Account] == nil {
			lines[r.Account] = map[string]amount{}
		}
		lines[r.Account][r.id] = r.amount
	}
	for _, account := range slices.SortedFunc(maps.Keys(lines), inOrder) {
		if err := json.NewEncoder(out).Encode(line{account, lines[account]}); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

func inOrder(a, b Account) int {
	return cmp.Or(
		cmp.Compare(a.Day, b.Day),
		cmp.Compare(a.Agent, b.Agent),
		cmp.Compare(a.Project, b.Project),
		cmp.Compare(a.Model, b.Model),
	)
}
