package record

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/memory/handoffnote"
	"nexus/internal/model/notekind"
	"nexus/internal/model/sparename"
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/vault"
)

// overviewPath returns the generated note that shows what stands in a project, or with "" outside any.
func overviewPath(snap *vault.Snapshot, project string) string {
	name := strings.TrimPrefix(project+"-standing.md", "-")
	return sparename.ToWrite(snap, path.Join(snap.Schema.Layout.Mocs, name))
}

// UpdateOverviews is the generator for a note of hand-offs that another verb than this package's has changed,
// or a person.
func UpdateOverviews(p *change.Plan) error {
	changesNote := func(s *change.Step) bool { return notekind.IsHandoffs(p.Before, s.Path) }
	tellsOfNote := func(c logfile.Change) bool { return notekind.IsHandoffs(p.Before, c.Path) }
	isChanged := !p.Action.AppendsRecords && slices.ContainsFunc(p.Steps(), changesNote)
	isFound := p.Action == action.Sync && slices.ContainsFunc(p.Lines, tellsOfNote)
	if !isChanged && !isFound {
		return nil
	}
	return DrawOverviews(p)
}

// DrawOverviews plans the overview of each project that has, or had, a note of hand-offs.
func DrawOverviews(p *change.Plan) error {
	b, err := Read(p.After.Snapshot, p.Now)
	if err != nil {
		return err
	}
	var projects []string
	for _, f := range handoffnote.All(p.Before) {
		projects = append(projects, handoffnote.ProjectOf(p.Before, f))
	}
	for _, s := range b.Sections {
		projects = append(projects, s.Project)
	}
	slices.Sort(projects)
	return b.drawOverviews(p, slices.Compact(projects))
}

func (b *Book) drawOverviews(p *change.Plan, projects []string) error {
	isOfHandoffs := func(file string) bool { return notekind.IsHandoffs(p.Before, file) }
	if slices.ContainsFunc(p.Before.AbsentNotes(), isOfHandoffs) {
		return nil // a clone that has them all draws them
	}
	isPrivate := privateNotes(p)
	for _, project := range projects {
		records := b.Standing(func(r *Record) bool { return r.Project == project && !isPrivate[r.Path] })
		if err := drawOverview(p, project, records); err != nil {
			return err
		}
	}
	return nil
}

// privateNotes returns the notes of hand-offs whose words must not go into one that git keeps.
func privateNotes(p *change.Plan) map[string]bool {
	isUnpublished := p.Unpublished()
	private := map[string]bool{}
	for _, f := range handoffnote.All(p.After.Snapshot) {
		private[f.Path] = f.Ignored || isUnpublished(f.Path)
	}
	return private
}

// drawOverview removes one that has nothing to show, unless a person has written in it.
func drawOverview(p *change.Plan, project string, records []*Record) error {
	file := overviewPath(p.After.Snapshot, project)
	l := lang.Lang(p.Before.Schema.Language)
	title := l.Say("What stands outside projects", "Что в силе вне проектов")
	if project != "" {
		title = l.Say("What stands: %s", "Что в силе: %s", note.Escape(project))
	}
	if len(records) > 0 {
		return p.SetRegion(file, title, overview(records, l))
	}
	return p.Update(file, change.Generated, func(data []byte) ([]byte, error) {
		emptied := note.SetRegion(data, "")
		hasNothingElse := note.Tidy(string(emptied)) == note.Tidy(string(note.SetRegion([]byte("# "+title+"\n"), "")))
		if data == nil || hasNothingElse {
			return nil, nil
		}
		return note.SetRegion(data, l.Say("Nothing stands.\n", "Действующих записей нет.\n")), nil
	})
}

// overviewSections are in the order shown. A record goes into the first that takes it.
var overviewSections = []struct {
	title lang.Phrase
	takes func(*Record) bool
	// most bounds the section, and with it the cost of a write.
	most int
}{
	{lang.Phrase{English: "Pinned", Russian: "Закреплено"}, func(r *Record) bool { return r.Pinned }, 100},
	{lang.Phrase{English: "Next steps", Russian: "Следующие шаги"}, ofKind(handoffnote.Next), 100},
	{lang.Phrase{English: "Decisions", Russian: "Решения"}, ofKind(handoffnote.Decided), 200},
	{lang.Phrase{English: "Facts", Russian: "Факты"}, ofKind(handoffnote.Fact), 100},
	{lang.Phrase{English: "Dead ends", Russian: "Тупики"}, ofKind(handoffnote.Rejected), 100},
}

func ofKind(kind handoffnote.Kind) func(*Record) bool {
	return func(r *Record) bool { return r.Kind == kind && !r.Pinned }
}

func overview(records []*Record, l lang.Lang) string {
	slices.SortStableFunc(records, NewestFirst)
	var out strings.Builder
	out.WriteString(l.Say("The newest is first. To correct a line, follow its date.\n",
		"Новые записи сверху. Чтобы исправить строку, перейдите по её дате.\n"))
	for _, section := range overviewSections {
		listed := slices.DeleteFunc(slices.Clone(records), func(r *Record) bool { return !section.takes(r) })
		if len(listed) > 0 {
			fmt.Fprintf(&out, "\n## %s\n", section.title.In(l))
		}
		for _, r := range listed[:min(len(listed), section.most)] {
			out.WriteString(overviewLine(r, l))
		}
		if more := len(listed) - section.most; more > 0 {
			out.WriteString(l.Say("- … and %d older: `nexus recall`\n", "- … и ещё %d: `nexus recall`\n", more))
		}
	}
	return out.String()
}

func overviewLine(r *Record, l lang.Lang) string {
	text := note.Prose(note.Clip(r.Text, 500))
	if r.Pinned && r.Kind != handoffnote.Fact {
		text = "*" + r.Kind.Label(l) + ":* " + text
	}
	if r.Until != "" {
		text += l.Say(" (until %s)", " (до %s)", r.Until)
	}
	return fmt.Sprintf("- %s · %s, %s %s\n", text, r.Link(r.Date), note.Escape(r.Agent), note.Code(r.ID))
}

// Link returns a link to the record's line.
func (r *Record) Link(label string) string { return note.LinkToAnchor(r.Path, r.Anchor(), label) }
