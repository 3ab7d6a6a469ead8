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
