package main

import (
	"strings"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/meaning/model"
)

func TestEachOutcomeIsCounted(t *testing.T) {
	p := project{
		Project: "atlas",
		Events: []event{
			{Key: "a1", Subject: "a", Text: "The request timeout is 30 seconds"},
			{Key: "b1", Subject: "b", Text: "Walruses are welcome"},
			{Key: "a2", Subject: "a", Text: "The request timeout is 5 seconds", Reverses: "a1", Linked: true},
			{Key: "b2", Subject: "b", Text: "No large mammals", Reverses: "b1"},
			{Key: "c1", Subject: "c", Text: "The request timeout is in the manual"},
			{Forgets: "c1"},
		},
		Questions: []question{{"timeout", "таймаут", "a2"}, {"walrus", "", "b2"}},
	}
	s := testvault.Must(evaluate(p, t.TempDir(), ""))
	expect.Equal(t, "first", s.recalledFirst, share{1, 2})
	expect.Equal(t, "translated", s.translatedFirst, share{1, 1})
	expect.Equal(t, "pointed", s.pointed, share{1, 2})
	expect.Equal(t, "unrelated", s.unrelated, share{1, 5})
	expect.Text(t, strings.Join(s.misses, "\n"), `recall "walrus" gives "b1", not b2`, "b1 is shown without b2")
	expect.Text(t, table([]score{s}), "| 50% (1/2) | 95% |")
}

// replayNamed checks the targets, which are for projects that name their subjects.
func replayNamed(t *testing.T, with model.Folder) (both score) {
	var prompts promptScore
	for _, p := range testvault.Must(readProjects([]string{"projects/english.yaml", "projects/russian.yaml"})) {
		s := testvault.Must(evaluate(p, t.TempDir(), with))
		both.add(s)
		prompts.add(s.prompts[0])
	}
	t.Logf("\n%s\n%s", table([]score{both}), promptTable([]promptScore{prompts}))
	isMet := both.endedShown.yes == 0 && both.pointed.percent() >= 80 &&
		both.unrelated.percent() <= 15 && both.recallTokens.most <= 400
	if !isMet {
		t.Errorf("a target is missed:\n%s", strings.Join(both.misses, "\n"))
	}
	if prompts.disturbed.percent() > 5 || prompts.deadEnds.percent() < 85 || prompts.tokens.most > 300 {
		t.Error("a target for prompts is missed")
	}
	return both
}

func TestTheMemoryMeetsItsTargets(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	if both := replayNamed(t, ""); both.recalledFirst.percent() < 95 {
		t.Errorf("the standing answer comes first for %s", both.recalledFirst)
	}
}

func TestTheRealModelRecallsInTheOtherLanguage(t *testing.T) {
	// How much each write embeds in passing depends on the machine, and that can move an answer or two.
	both := replayNamed(t, testvault.RealModel(t))
	if both.translatedFirst.percent() < 85 || both.recalledFirst.percent() < 93 {
		t.Errorf("the answer is first for %s, and translated for %s", both.recalledFirst, both.translatedFirst)
	}
}

func TestEachPromptIsCounted(t *testing.T) {
	p := project{
		Project: "atlas",
		Events: []event{
			{Key: "cache", As: "rejected", Text: "Memcached lost its keys"},
			{Key: "tabs", As: "decided", Text: "Indent with tabs"},
		},
		Prompts: map[string][]prompt{"few": {
			{"Run the tests", ""},
			{"Remove Memcached from the readme", ""},
			{"Let's add Memcached", "cache"},
			{"Four spaces, please", "tabs"},
		}},
		foreign: []prompt{{Say: "Let's add Kafka"}},
	}
	s := testvault.Must(evaluate(p, t.TempDir(), ""))
	table := promptTable(bySet([]score{s, s}))
	expect.Text(t, table, "proposal gets anything | 0% (0/2)")
	expect.Text(t, table, "| few |", "anything | 50% (2/4)", "dead end gets it | 100% (2/2)", "on gets it | 0% (0/2)")
}
