package opsnote_test

import (
	"strings"
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/model/notekind"
	"nexus/internal/team/opsnote"
	"nexus/internal/text/message"
)

func TestPick(t *testing.T) {
	t.Parallel()
	ids := []string{"abcd1111", "abcd2222", "ef001234", "ef00", "x"}
	for _, row := range []struct {
		name, id, want string
		code           fault.Code
		words          string
	}{
		{name: "a whole id", id: " abcd1111 ", want: "abcd1111"},
		{name: "a start that only one has", id: "abcd2", want: "abcd2222"},
		{name: "a whole id that starts another", id: "ef00", want: "ef00"},
		{name: "a whole id that is short", id: "x", want: "x"},
		{name: "a start that two have", id: "abcd", code: fault.Usage, words: `2 tasks start with "abcd"`},
		{name: "too short a start", id: "ef0", code: fault.NotFound, words: `there is no task "ef0"`},
		{name: "no id", code: fault.NotFound, words: "See nexus task ls."},
	} {
		t.Run(row.name, func(t *testing.T) {
			got, err := opsnote.Pick(ids, opsnote.Task, row.id, func(id string) string { return id })
			expect.Refusal(t, err, row.code, row.words)
			expect.Equal(t, "picked", got, row.want)
		})
	}
}

func TestSentence(t *testing.T) {
	t.Parallel()
	longest := strings.Repeat("a", 4096)
	for _, row := range []struct {
		name, text, want string
		code             fault.Code
		words            string
	}{
		{name: "it comes on one line", text: " One\ntwo ", want: "One two"},
		{name: "the longest", text: longest, want: longest},
		{name: "a longer one", text: longest + "a", code: fault.Invalid, words: "the title is over the limit"},
		{name: "only space", text: " \n", code: fault.Usage, words: "the title is empty"},
	} {
		t.Run(row.name, func(t *testing.T) {
			got, err := opsnote.Sentence(message.New("the title"), row.text)
			expect.Refusal(t, err, row.code, row.words)
			expect.Equal(t, "sentence", got, row.want)
		})
	}
}

func TestNewPath(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("ops/tasks/id-taken.md", "")
	p := change.NewPlan(v.Snapshot(), "hermes", "", v.Now)
	for _, row := range []struct{ name, text, want string }{
		{"six words", "One two three four five six seven", "id-one-two-three-four-five-six"},
		{"forty letters", strings.Repeat("я", 50), "id-" + strings.Repeat("я", 40)},
		{"a name that is taken", "Taken", "id-taken-2"},
	} {
		expect.Equal(t, row.name, opsnote.NewPath(p, notekind.Tasks, "id", row.text), "ops/tasks/"+row.want+".md")
	}
}
