package checklist_test

import (
	"fmt"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/text/checklist"
	"nexus/internal/text/lang"
)

func parse(plan string) []checklist.Objective { return checklist.Parse([]byte(plan)) }

func describe(o checklist.Objective) string {
	state := "open"
	switch {
	case o.Done:
		state = "done"
	case o.Dropped:
		state = "dropped"
	}
	return fmt.Sprintf("%s %d %s", state, o.Carried, o.Text)
}

func TestParse(t *testing.T) {
	for _, c := range []struct {
		name, plan string
		want       []string
	}{
		{"each mark", "- [ ] a\n- [X] b\n- [-] c\n- [/] d\n", []string{
			"open 0 a", "done 0 b", "dropped 0 c", "open 0 d",
		}},
		{"a Cyrillic tick", "- [х] a\n", []string{"done 0 a"}},
		{"each kind of list", "* [ ] a\n1. [ ] b\n> + [ ] c", []string{"open 0 a", "open 0 b", "open 0 c"}},
		{"days carried", "- [ ] a (carried 1 day)\n- [ ] б (переносится 5 дней)\n", []string{"open 1 a", "open 5 б"}},
		{"a BOM and CRLF", "\uFEFF- [ ] a\r\n", []string{"open 0 a"}},
		{"no text, or no box", "- [ ] \n- a\n", nil},
		{"frontmatter", "---\nlist:\n- [ ] a\n---\n- [ ] b\n", []string{"open 0 b"}},
		{"code", "```\n- [ ] a\n```\n- [ ] b\n", []string{"open 0 b"}},
		{"comments", "%%\n- [ ] a\n%%\n<!--\n- [ ] b\n-->\n", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, o := range parse(c.plan) {
				got = append(got, describe(o))
			}
			expect.Equal(t, "objectives", got, c.want)
		})
	}
}

func TestCarryingIntoAPlan(t *testing.T) {
	for _, c := range []struct {
		name, from, into, want string
		language               lang.Lang
	}{
		{name: "only what is open", from: "- [ ] a\n- [x] b\n- [-] c\n", want: "- [ ] a (carried 2 days)\n"},
		{name: "days add up", from: "- [ ] a (carried 3 days)\n", want: "- [ ] a (carried 5 days)\n"},
		{name: "in Russian", from: "- [ ] а\n", want: "- [ ] а (переносится 2 дня)\n", language: lang.Russian},
		{
			name: "a sub-item stays under its parent",
			from: "- [ ] a\n  - [ ] b\n",
			want: "- [ ] a (carried 2 days)\n  - [ ] b (carried 2 days)\n",
		},
		{name: "or stands alone once that is done", from: "- [x] a\n  - [ ] b\n", want: "- [ ] b (carried 2 days)\n"},
		{
			name: "not twice, however it is typed",
			from: "- [ ] Buy  maps.\n", into: "- [x] buy maps\n", want: "- [x] buy maps\n",
		},
		{
			name: "after the last checkbox and its own lines",
			from: "- [ ] a\n",
			into: "- [ ] z\n  detail\n\n## Notes\n",
			want: "- [ ] z\n  detail\n- [ ] a (carried 2 days)\n\n## Notes\n",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := checklist.Add([]byte(c.into), c.language, checklist.Carry(parse(c.from), 2), nil)
			expect.Equal(t, "the plan", string(got), c.want)
		})
	}
}

func TestOnlyTheCarriedCopyOfASettledObjectiveGoes(t *testing.T) {
	const kept = "- [ ] planned anew\n- [x] ticked (carried 1 day)\n"
	settled := parse("- [x] copy\n- [x] planned anew\n- [x] ticked\n")
	got := checklist.Add([]byte("- [ ] copy (carried 1 day)\n"+kept), lang.English, nil, settled)
	expect.Equal(t, "the plan", string(got), kept)
}

func TestOnce(t *testing.T) {
	const twoParents = "- [ ] a\n  - [ ] test\n- [ ] b\n  - [ ] test\n"
	for _, c := range []struct{ name, merged, want string }{
		{"the first stays", "- [ ] a\n- [ ] b\n- [ ] A (carried 1 day)\n", "- [ ] a\n- [ ] b\n"},
		{"a tick wins, in the first one's place", "- [ ] a\n- [ ] b\n- [x] a", "- [x] a\n- [ ] b\n"},
		{"a comment keeps its lines", "%%\nnote\n%%\n- [ ] a\n- [ ] a\n", "%%\nnote\n%%\n- [ ] a\n"},
		{"one text under two parents is two objectives", twoParents, twoParents},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect.Equal(t, "the plan", string(checklist.Once([]byte(c.merged))), c.want)
		})
	}
}

func TestACarriedObjectiveKeepsAllThatBelongsToIt(t *testing.T) {
	for _, c := range [][2]string{
		{"- [ ] Ask whether we may\n  move the kiln\n", "- [ ] Ask whether we may\n  move the kiln (carried 1 day)\n"},
		{"- [ ] Ask whether\r\nwe may\r\n\r\nOther text\r\n", "- [ ] Ask whether\n  we may (carried 1 day)\n"},
		{
			"- [ ] Clay\n    - the grey sort\n    - [x] weigh\n        - done\n\n    ```\n    - [ ] code\n" +
				"    ```\n- [x] Rest\n  a note\n",
			"- [ ] Clay (carried 1 day)\n    - the grey sort\n\n    ```\n    - [ ] code\n    ```\n",
		},
		{"> - [x] Clay\n>   - [ ] weigh\n>     - twice\n", "- [ ] weigh (carried 1 day)\n  - twice\n"},
		{"- [ ] Clay (carried 2 days) ^id\n", "- [ ] Clay (carried 3 days) ^id\n"},
		{"- [ ] Clay 📅 2026-03-09 ^id\n", "- [ ] Clay (carried 1 day) 📅 2026-03-09 ^id\n"},
		{"- [ ] Clay[^1]\n\n[^1]: grey\n[^2]: other\n", "- [ ] Clay[^1] (carried 1 day)\n\n[^1]: grey\n"},
	} {
		open := checklist.Carry(checklist.Parse([]byte(c[0])), 1)
		plan := checklist.Add(nil, lang.English, open, nil)
		if again := checklist.Add(plan, lang.English, open, nil); string(again) != c[1] {
			t.Errorf("%q is carried as %q, want %q", c[0], again, c[1])
		}
	}
}

func TestWhatIsCarriedJoinsWhatThePlanHas(t *testing.T) {
	for _, c := range []struct{ today, plan, want string }{
		{"- [ ] Call\n  - Ann\n- [ ] Call\n  - Bob\n", "", "- [ ] Call (carried 1 day)\n  - Ann\n  - Bob\n"},
		{"- [ ] Clay\n  - grey\n", "- [ ] Clay\n- [ ] Oil", "- [ ] Clay\n  - grey\n- [ ] Oil"},
		{
			"- [ ] Pay[^1] [it][r] ^a\n\n[^1]: IBAN\n[r]: a.md\n",
			"- [ ] Ask[^1] [r] ^a\n\n[^1]: Ann\n[r]: a.md\n",
			"- [ ] Ask[^1] [r] ^a\n- [ ] Pay[^1-2] [it][r] (carried 1 day) ^a-2\n\n[^1]: Ann\n[r]: a.md\n\n" +
				"[^1-2]: IBAN\n",
		},
	} {
		open := checklist.Carry(parse(c.today), 1)
		plan := checklist.Add([]byte(c.plan), lang.English, open, nil)
		expect.Equal(t, "the plan", string(checklist.Add(plan, lang.English, open, nil)), c.want)
	}
}
