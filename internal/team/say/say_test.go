package say_test

import (
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/team/say"
)

func TestSay(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	for _, row := range []struct {
		name, text, to string
		code           fault.Code
		// words are those of the refusal, or else of the log.
		words string
	}{
		{"to everyone", "Tiles are done", "", "", "say | Tiles are done"},
		{"to one agent, in any case", "Look", " Hermes ", "", "for `hermes`"},
		{"several lines", "First\nSecond", "", "", "> Second"},
		{"nothing", " \n", "", fault.Usage, "there is nothing to say"},
		{"to a stranger", "Look", "bob", fault.NotFound, `there is no agent "bob"`},
	} {
		t.Run(row.name, func(t *testing.T) {
			result, err := v.As("codex").Say(t.Context(), say.Request{Text: row.text, For: row.to})
			expect.Refusal(t, err, row.code, row.words)
			expect.Equal(t, "changed files", len(result.Changes), 0)
			if row.code == "" {
				expect.Text(t, v.Read("log.md"), row.words)
			}
		})
	}
}
