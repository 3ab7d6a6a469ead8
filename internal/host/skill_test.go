package host_test

import (
	"os"
	"strings"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/host"
)

func TestWhatAUserAddedToTheSkillStays(t *testing.T) {
	t.Parallel()
	const added, own = "Отвечай кратко.\n", "---\nname: nexus\ndescription: Mine.\n---\nAsk me first.\n"
	editor := editorOf(host.Codex, inRepository(t, host.Codex), sharedSkill)
	current := string(testvault.Must(editor.Add(nil)))
	unmarked := string(testvault.Must(os.ReadFile("skill_unmarked.md")))
	head, _, _ := strings.Cut(current, "\n<!--")
	for _, row := range []struct{ name, before, left string }{
		{"untouched", current, ""},
		{"added to", current + added, head + added},
		{"of the first release", unmarked, ""},
		{"of the first release, added to", unmarked + added, head + added},
		{"the user's own", own, own},
	} {
		for system, lineEnd := range map[string]string{"Unix": "\n", "Windows": "\r\n"} {
			t.Run(row.name+" on "+system, func(t *testing.T) {
				saved := func(text string) []byte { return []byte(strings.ReplaceAll(text, "\n", lineEnd)) }
				connected := testvault.Must(editor.Add(saved(row.before)))
				expect.Text(t, string(connected), "`recall` the question first")
				expect.Equal(t, "copies of the steps", strings.Count(string(connected), "## Finish"), 1)
				expect.Equal(t, "a second connect", string(testvault.Must(editor.Add(connected))), string(connected))
				for _, data := range [][]byte{connected, saved(row.before)} {
					left := testvault.Must(editor.Remove(data))
					expect.Equal(t, "what is left", string(left), string(saved(row.left)))
				}
			})
		}
	}
}
