package lesson_test

import (
	"fmt"
	"strings"
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/memory/lesson"
	"nexus/internal/rhythm/agentcontext"
)

var dry = change.Options{DryRun: true}

func teach(t *testing.T, v *testvault.Vault, agent string, r lesson.AddRequest) lesson.Lesson {
	return testvault.Must(v.As(agent).AddLesson(t.Context(), r)).Lesson
}

func TestCovers(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		name, in, file string
		want           bool
	}{
		{"with no folder, any file", "", "ops/a.md", true},
		{"a file in its folder", "wiki/projects/x", "wiki/projects/x/deep/a.md", true},
		{"the page of that name", "wiki/projects/x", "wiki/projects/X.md", true},
		{"no page whose name starts so", "wiki/projects/x", "wiki/projects/xy.md", false},
		{"no folder whose name does", "wiki/projects/x", "wiki/projects/xy/a.md", false},
	} {
		expect.Equal(t, row.name, lesson.Lesson{In: row.in}.Covers(row.file), row.want)
	}
}

func TestAProjectsLessonsReachNoOtherProject(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	for _, project := range []string{"x", "xy", "atlas"} {
		v.Save("wiki/projects/"+project+".md", "# Project\n\nIt is ten miles.\n")
	}
	r := lesson.AddRequest{Text: "Use kilometres", Wrong: []string{"miles"}, In: "wiki/projects/x/"}
	answer := testvault.Must(v.As("owner").AddLesson(t.Context(), r))
	expect.Text(t, fmt.Sprint(answer.Pages), "wiki/projects/x.md", "!xy.md", "!atlas.md")
	for caller, want := range map[string]string{
		"claude-code@x":     "Use kilometres",
		"claude-code@xy":    "!Use kilometres",
		"claude-code@atlas": "!Use kilometres",
		"claude-code":       "!Use kilometres",
		"hermes@atlas":      "!Use kilometres",
	} {
		t.Run(caller, func(t *testing.T) {
			expect.Text(t, testvault.Must(v.As(caller).Context(t.Context(), agentcontext.Request{})).Content, want)
		})
	}
}

func TestAdd(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	const text = "Use kilometres"
	teach(t, v, "hermes", lesson.AddRequest{Text: text, Wrong: []string{"miles"}})
	for _, row := range []struct {
		name    string
		request lesson.AddRequest
		code    fault.Code
		// words are those of the refusal, or else of the diff.
		words string
	}{
		{"the same lesson is counted", lesson.AddRequest{Text: " use  KILOMETRES!"}, "", "+count: 2"},
		{"other words are another", lesson.AddRequest{Text: "Use metres"}, "", "+count: 1"},
		{"so is one for an agent", lesson.AddRequest{Text: text, For: "codex"}, "", "+count: 1"},
		{"and one for a folder", lesson.AddRequest{Text: text, In: "wiki"}, "", "+count: 1"},
		{"a phrase is listed once", lesson.AddRequest{Text: text, Wrong: []string{"Mile", "ft"}}, "", "[miles, ft]"},
		{"a pin has a name", lesson.AddRequest{Text: text, Pin: true}, "", "+pinned_by: codex"},
		{"no text", lesson.AddRequest{Text: " "}, fault.Usage, "the lesson is empty"},
		{"a phrase with no word", lesson.AddRequest{Text: text, Wrong: []string{"?"}}, fault.Usage, "has no word"},
		{"for a stranger", lesson.AddRequest{Text: text, For: "bob"}, fault.NotFound, `no agent "bob"`},
		{"outside the vault", lesson.AddRequest{Text: text, In: "../a"}, fault.Denied, "outside the vault"},
	} {
		t.Run(row.name, func(t *testing.T) {
			row.request.DryRun = true
			answer, err := v.As("codex").AddLesson(t.Context(), row.request)
			expect.Refusal(t, err, row.code, row.words)
			if row.code == "" {
				expect.Text(t, answer.Diff, row.words)
			}
		})
	}
}

// saveLessons writes lessons by hand, with their ids as their texts.
func saveLessons(v *testvault.Vault, fieldsByID map[string]string) {
	for id, fields := range fieldsByID {
		v.Save("ops/lessons/"+id+".md", "---\n"+fields+"\n---\n"+id+"\n")
	}
}

func TestList(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	saveLessons(v, map[string]string{
		"pinned":   "pinned: true",
		"repeated": "count: 3\nfor: codex",
		"newer":    "updated: 2026-02-01",
		"earlier":  "updated: 2026-01-01",
		"retired":  "status: retired",
	})
	for _, row := range []struct {
		name    string
		request lesson.ListRequest
		want    string
	}{
		{"the pinned, the repeated, the newest", lesson.ListRequest{}, "pinned repeated newer earlier"},
		{"all", lesson.ListRequest{All: true}, "pinned repeated newer earlier retired"},
		{"a helper has its agent's", lesson.ListRequest{For: "codex/scout"}, "pinned repeated newer earlier"},
		{"another agent has not", lesson.ListRequest{For: "hermes"}, "pinned newer earlier"},
	} {
		var ids []string
		for _, l := range testvault.Must(v.As("").Lessons(t.Context(), row.request)).Lessons {
			ids = append(ids, l.ID)
		}
		expect.Equal(t, row.name, strings.Join(ids, " "), row.want)
	}
}

func TestOnlyTheOwnerRetiresWhatTheOwnerPinned(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	saveLessons(v, map[string]string{
		"agents":   "pinned: true\npinned_by: hermes",
		"owners":   "pinned: true\npinned_by: owner",
		"by-hand":  "pinned: true",
		"repinned": "pinned: true",
	})
	teach(t, v, "codex", lesson.AddRequest{Text: "repinned", Pin: true})
	for _, row := range []struct {
		name, agent, id string
		code            fault.Code
	}{
		{"an agent's pin", "codex", "agents", ""},
		{"the owner's, by the owner", "owner", "owners", ""},
		{"the owner's, by an agent", "codex", "owners", fault.Denied},
		{"a pin that was set by hand", "codex", "by-hand", fault.Denied},
		{"one that an agent then pinned again", "codex", "repinned", fault.Denied},
	} {
		t.Run(row.name, func(t *testing.T) {
			_, err := v.As(row.agent).RetireLesson(t.Context(), lesson.RetireRequest{ID: row.id, Options: dry})
			expect.Refusal(t, err, row.code, "the owner pinned lesson "+row.id)
		})
	}
}

func TestOnlyTheOwnerRevivesWhatTheOwnerRetired(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	saveLessons(v, map[string]string{"tiles": "count: 1", "fonts": "count: 1", "maps": "status: retired"})
	testvault.Must(v.As("hermes").RetireLesson(t.Context(), lesson.RetireRequest{ID: "tiles"}))
	testvault.Must(v.As("owner").RetireLesson(t.Context(), lesson.RetireRequest{ID: "fonts"}))
	for _, row := range []struct {
		name, agent, text string
		code              fault.Code
	}{
		{"an agent retired it", "codex", "tiles", ""},
		{"the owner brings it back", "owner", "fonts", ""},
		{"the owner retired it", "codex", "fonts", fault.Denied},
		{"in another inflection", "codex", "Font", fault.Denied},
		{"it was retired by hand", "codex", "maps", fault.Denied},
	} {
		t.Run(row.name, func(t *testing.T) {
			answer, err := v.As(row.agent).AddLesson(t.Context(), lesson.AddRequest{Text: row.text, Options: dry})
			expect.Refusal(t, err, row.code, "only the owner brings it back")
			if row.code == "" {
				expect.Text(t, fmt.Sprint(answer.Warnings), "now holds again")
			}
		})
	}
}
