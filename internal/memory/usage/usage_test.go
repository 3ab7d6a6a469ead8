package usage_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"nexus/internal/change"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/memory/usage"
	"nexus/internal/rhythm/daynote"
	"nexus/internal/storage/action"
	"nexus/internal/transcript"
)

func march(day int) time.Time { return time.Date(2026, 3, day, 12, 0, 0, 0, time.UTC) }

func reply(id string, day int, output int64) transcript.Spending {
	return transcript.Spending{ID: id, Time: march(day), Model: "opus", Amount: transcript.Amount{Output: output}}
}

func total(day int, output int64, cost float64) transcript.Spending {
	s := reply("total", day, output)
	s.IsTotal, s.Cost = true, cost
	return s
}

// record returns how many readings were new.
func record(t *testing.T, v *testvault.Vault, agent string, spent ...transcript.Spending) (added int) {
	c := &transcript.Conversation{Origin: transcript.ClaudeCode, Spent: spent}
	w := change.Writer{Root: v.Root, Now: func() time.Time { return v.Now }}
	plan := func(p *change.Plan) (err error) {
		readings := usage.ReadingsOf(c, change.Caller{Agent: agent, Project: "atlas"}, p.Before.Schema, p.Now)
		added, err = usage.Record(p, readings)
		return err
	}
	testvault.Must(w.Make(t.Context(), change.Caller{Agent: "owner"}, action.Usage, change.Options{}, plan))
	return added
}

func report(t *testing.T, v *testvault.Vault, r usage.Request) string {
	answer := testvault.Must(v.As("").Usage(t.Context(), r))
	var rows []string
	for _, row := range answer.Rows {
		text := fmt.Sprint(row.Day[len("2026-03-"):], ":", row.Output)
		if row.Cost != nil {
			text += fmt.Sprint(" $", *row.Cost)
		}
		rows = append(rows, text)
	}
	for _, warning := range answer.Warnings {
		rows = append(rows, warning.String())
	}
	return strings.Join(rows, ", ")
}

func TestAReplyCountsOnce(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	expect.Equal(t, "new", record(t, v, "codex", reply("a", 2, 1), reply("a", 2, 5), reply("b", 3, 7)), 2)
	expect.Equal(t, "new again", record(t, v, "codex", reply("a", 2, 5), reply("b", 3, 7)), 0)
	expect.Equal(t, "grown", record(t, v, "codex", reply("b", 3, 9)), 1)
	expect.Equal(t, "an id that a server used again", record(t, v, "codex", reply("a", 4, 2)), 1)
	for _, f := range v.Snapshot().Under("ops/usage") { // as another clone has recorded the same
		onWindows := "\uFEFF" + strings.ReplaceAll(v.Read(f.Path), "\n", "\r\n")
		v.Save(strings.Replace(f.Path, ".jsonl", "0.jsonl", 1), onWindows)
	}
	expect.Equal(t, "all", report(t, v, usage.Request{}), "02:5, 03:9, 04:2")
	expect.Equal(t, "since", report(t, v, usage.Request{Since: "2026-03-04", Project: "Atlas"}), "04:2")
	expect.Equal(t, "another project", report(t, v, usage.Request{Project: "shop"}), "")
}

func TestADayGetsWhatARunningTotalGrewBy(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	record(t, v, "hermes", total(2, 10, 0.5), total(2, 15, 1))
	record(t, v, "hermes", total(4, 18, 1.25))
	expect.Equal(t, "an older reading", record(t, v, "hermes", total(3, 16, 1)), 0)
	expect.Equal(t, "all", report(t, v, usage.Request{}), "02:15 $1, 04:3 $0.25")
	expect.Equal(t, "since", report(t, v, usage.Request{Since: "2026-03-03"}), "04:3 $0.25")
}

func TestADamagedLineIsNamedAndHoldsNothingUp(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	record(t, v, "codex", reply("a", 2, 5))
	file := v.Snapshot().Under("ops/usage")[0].Path
	v.Save(file, v.Read(file)+`{"day": "20`)
	record(t, v, "codex", reply("b", 2, 1))
	expect.Text(t, report(t, v, usage.Request{}), "02:6", file+":2", "is not counted")
}

func TestTheBriefingNamesADayFarAboveTheUsual(t *testing.T) {
	for name, c := range map[string]struct {
		language  string
		thousands []int64
		want      string
	}{
		"far above":      {"en", []int64{20, 30, 25, 200}, "far above its usual** on 5 March: as much as 8 usual"},
		"in Russian":     {"ru", []int64{20, 30, 25, 200}, "выше обычного** 5 марта: как за 8 обычных дней"},
		"a busy day":     {"en", []int64{20, 30, 25, 60}, "!far above"},
		"too few days":   {"en", []int64{20, 30, 200}, "!far above"},
		"days that vary": {"en", []int64{20, 300, 25, 10, 200}, "!far above"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := testvault.New(t, t.TempDir(), "UTC", c.language)
			for i, thousands := range c.thousands {
				record(t, v, "codex", reply(fmt.Sprint(i), 2+i, 1000*thousands))
			}
			v.Now = march(1 + len(c.thousands))
			testvault.Must(v.As("").Brief(t.Context(), daynote.Request{}))
			record(t, v, "hermes", total(v.Now.Day(), 500, 1.5))
			v.Now = v.Now.AddDate(0, 0, 1)
			briefing := testvault.Must(v.As("").Brief(t.Context(), daynote.Request{})).Content
			last := c.thousands[len(c.thousands)-1]
			expect.Text(t, briefing, c.want, fmt.Sprintf("(codex %dk, hermes 500), \\$1.50", last))
			expect.Equal(t, "lines", strings.Count(briefing, "nexus usage"), 1)
		})
	}
}
