package agentcontext

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/memory/handoff"
	"nexus/internal/memory/lesson"
	"nexus/internal/model/life"
	"nexus/internal/team/decision"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
)

func (b *builder) lessons() {
	s := b.section("Lessons", "nexus lesson ls")
	for _, l := range lesson.All(b.snap) {
		if !b.needs(l) {
			continue
		}
		line := note.OneLine(l.Text)
		if l.In != "" {
			line = "In " + short(l.In) + ": " + line
		}
		switch {
		case l.Pinned:
			s.add(always, "- %s", line)
		case l.Count > 1:
			s.add(urgent+2*step, "- %s (taught %d times)", line, l.Count)
		default:
			s.add(high, "- %s", line)
		}
	}
}

func (b *builder) needs(l lesson.Lesson) bool {
	if !l.Holds() || !l.Concerns(b.Agent) {
		return false
	}
	return l.Pinned || b.worksIn(l.In)
}

// worksIn reports whether a lesson for a folder or page can touch this agent's work.
func (b *builder) worksIn(place string) bool {
	switch {
	case place == "" || b.Agent == "":
		return true
	case b.holdsOwnProject(place):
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

func (b *builder) handoffs() error {
	f := b.snap.File(handoff.Path(b.snap, b.Project, b.Agent))
	if f == nil {
		return nil
	}
	data, err := f.Read()
	if err != nil {
		return err
	}
	all := handoff.Parse(data)
	if len(all) == 0 {
		return nil
	}
	how := "nexus read " + short(f.Path)
	last := all[len(all)-1]
	earlier := all[:len(all)-1]
	b.lastHandoff(last, earlier, how)
	b.earlierHandoffs(earlier, how)
	return nil
}

func (b *builder) lastHandoff(last handoff.Handoff, earlier []handoff.Handoff, how string) {
	s := b.section(fmt.Sprintf("Last hand-off, by %s, %s", last.Agent, last.When), how)
	for _, kind := range handoff.Kinds {
		for i, line := range last.Of(kind) {
			// Each kind starts anew, so that a long list of one pushes out no other.
			s.addAt(urgent+3*rank(i), "- %s: %s", kind.English, quoted(line, how))
		}
	}
	if len(last.Next) > 0 || len(earlier) == 0 {
		return
	}
	// Another agent's hand-off with no next step leaves the one before it standing.
	before := earlier[len(earlier)-1]
	if before.Agent == last.Agent {
		return
	}
	for _, line := range before.Next {
		s.add(urgent, "- Next, from %s, %s: %s", before.Agent, before.When, quoted(line, how))
	}
}

func (b *builder) earlierHandoffs(earlier []handoff.Handoff, how string) {
	s := b.section("Earlier decisions and dead ends", how)
	seen := map[string]bool{}
	for _, h := range slices.Backward(earlier) {
		day := h.When[:len(time.DateOnly)]
		for _, kind := range []handoff.Kind{handoff.Decided, handoff.Rejected} {
			for _, line := range h.Of(kind) {
				if !seen[line] {
					s.add(high, "- %s, %s: %s", kind.English, day, quoted(line, how))
				}
				seen[line] = true
			}
		}
	}
}

func (b *builder) decisions() {
	if b.Project == "" {
		return
	}
	s := b.section("Decision pages", "nexus ls --type decision")
	for page := range b.snap.Pages() {
		isOfProject := decision.IsPage(page) && filename.Same(page.Project(), b.Project)
		if isOfProject && life.Of(page.Status()).Holds() {
			gist := cmp.Or(page.Summary(), page.Title())
			s.add(medium, "- %s (%s): %s", short(page.Path), short(page.Status()), short(gist))
		}
	}
}
