package agentcontext

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/memory/lesson"
	"nexus/internal/model/succession"
	"nexus/internal/team/decision"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/vault"
)

func (b *builder) lessons() {
	s := b.section("Lessons", "nexus lesson ls")
	for _, l := range Lessons(b.snap, b.Caller) {
		line := note.OneLine(l.Text)
		if l.In != "" {
			line = "In " + short(l.In) + ": " + line
		}
		matters := high
		switch {
		case l.Pinned:
			matters = always
		case l.Count > 1:
			matters = urgent + 2*step
			line += fmt.Sprintf(" (taught %d times)", l.Count)
		}
		s.add(matters, "- %s", line).mark = MarkOf(l)
		b.lessonMarks = append(b.lessonMarks, MarkOf(l))
	}
}

// Lessons returns those that bear on a reader's work, the most important first.
func Lessons(snap *vault.Snapshot, reader change.Caller) []lesson.Lesson {
	who, _ := snap.Team.Find(reader.Agent)
	b := &builder{Input: Input{Caller: reader}, snap: snap, who: who}
	return slices.DeleteFunc(lesson.All(snap), func(l lesson.Lesson) bool { return !b.needs(l) })
}

// MarkOf returns the start of a lesson, which every form of it has.
func MarkOf(l lesson.Lesson) string {
	return strings.TrimSuffix(note.Clip(note.OneLine(l.Text), 100), "…")
}

func (b *builder) needs(l lesson.Lesson) bool {
	if !l.Holds() || !l.Concerns(b.Agent) {
		return false
	}
	return l.Pinned && !b.isInOtherProject(l.In) || b.worksIn(l.In)
}

// worksIn reports whether a lesson for a folder or page can touch this agent's work.
func (b *builder) worksIn(place string) bool {
	switch {
	case place == "" || b.Agent == "":
		return true
	case b.holdsOwnProject(place), b.Project != "" && filename.Same(b.snap.ProjectAt(place), b.Project):
		return true
	case b.isInOtherProject(place):
		return false
	}
	return b.mayCreate(place) || b.mayCreate(path.Join(place, "any.md")) || b.hasZoneUnder(place)
}

func (b *builder) holdsOwnProject(folder string) bool {
	page := b.snap.ProjectPage(b.Project)
	return page != nil && filename.Under(page.Path, folder)
}

func (b *builder) isInOtherProject(place string) bool {
	project := b.snap.ProjectAt(place)
	return b.Project != "" && project != "" && !filename.Same(project, b.Project)
}

func (b *builder) mayCreate(file string) bool {
	return b.who.Allows(&b.snap.Schema.Layout, b.Project, file, policy.Create) == nil
}

func (b *builder) hasZoneUnder(folder string) bool {
	zones := slices.Concat(b.who.Write, b.who.Add)
	return slices.ContainsFunc(zones, func(zone string) bool { return filename.Under(zone, folder) })
}

func (b *builder) decisions() {
	if b.Project == "" {
		return
	}
	s := b.section("Decision pages", "nexus ls --type decision")
	var pages []*vault.File
	for page := range b.snap.Pages() {
		if decision.IsPage(page) && filename.Same(page.Project(), b.Project) {
			pages = append(pages, page)
		}
	}
	if len(pages) == 0 {
		return
	}
	slices.SortStableFunc(pages, func(a, b *vault.File) int { return b.Updated().Compare(a.Updated()) })
	table := succession.Of(b.snap)
	for _, page := range pages {
		if fate := table.FateAsWritten(page); !fate.HasEnded {
			status := fate.Status
			if author := decision.SelfAcceptor(page); author != "" {
				status += " by its author " + author
			}
			about := cmp.Or(page.Summary(), page.Title())
			s.add(medium, "- %s (%s): %s", short(page.Path), short(status), short(about)).mark = page.Path
		}
	}
}
