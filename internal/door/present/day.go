package present

import (
	"strings"

	"github.com/kballard/go-shellquote"

	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/rhythm/nudge"
	"nexus/internal/rhythm/schedule"
	"nexus/internal/service"
	"nexus/internal/text/note"
)

var markers = strings.NewReplacer("<!-- nexus:begin -->\n", "", "<!-- nexus:end -->\n", "")

// DayNote prints a briefing or a closeout as Obsidian shows it, with no comments.
func DayNote(n service.DayNote) Text {
	if n.DryRun {
		return Change(n.Result)
	}
	return Text{Result: markers.Replace(note.Tidy(n.Content) + "\n"), Remarks: Findings(n.Warnings)}
}

// Ticked names what ran, or with whole prints those notes. It is silent when nothing was due.
func Ticked(ticked service.Ticked, whole bool) (t Text) {
	for i, n := range ticked.Notes {
		if t.Remarks += Findings(n.Warnings); whole {
			t.Result += DayNote(n).Result
		} else {
			t.line("%s: %s", ticked.Ran[i], n.Path)
		}
	}
	return t
}

// Context prints a context.
func Context(c agentcontext.Context) Text { return Text{Result: c.Content} }

// Nudges gives each nudge its id, and the command that would settle it.
func Nudges(all service.Nudges) Text {
	return list(all.Nudges, "Nothing needs attention.", func(n nudge.Nudge) string {
		return line("%s %s: %s", n.ID, n.Kind, n.Message) + line("    %s", n.Command)
	})
}

// Setup shows what a scheduler is given.
func Setup(s schedule.Setup) (t Text) {
	for _, f := range s.Files {
		t.Result += line("# %s", f.Path) + f.Content + "\n"
	}
	if s.Line != "" {
		t.Result += "# crontab\n" + s.Line + "\n"
	}
	for _, command := range s.Commands {
		t.Result += shellquote.Join(command...) + "\n"
	}
	return t
}
