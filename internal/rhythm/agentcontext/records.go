package agentcontext

import (
	"fmt"
	"slices"
	"strings"

	"nexus/internal/memory/handoffnote"
	"nexus/internal/memory/record"
	"nexus/internal/text/lang"
)

// records shows the last hand-off, the open steps and what else stands, each record once.
func (b *builder) records() error {
	book, err := record.Read(b.snap, b.Now)
	if err != nil {
		return err
	}
	b.book = book
	project := book.ProjectNamed(b.Project)
	last := lastHandoff(book, project, b.Agent)
	standing := book.Standing(func(r *record.Record) bool {
		return r.Project == project || r.Project == "" || r.Last == last
	})
	l := layout{book: book, last: last, project: project, items: map[*record.Record]*item{}}
	l.ranks = ranksOf(standing, last, b.budget)
	if last != nil {
		title := fmt.Sprintf("Last hand-off, by %s, %s", short(last.Agent), last.When)
		if last.Project != project {
			title += ", on project " + short(last.Project)
			l.project = last.Project
		}
		l.handoff = b.section(title, "nexus read "+short(last.Path))
		l.addHandoff(l.handoff)
	}
	b.automaticHandoffs(project)
	slices.SortStableFunc(standing, record.NewestFirst)
	l.addAll(b.section("Open next steps", "nexus recall"), standing, (*record.Record).IsStep)
	const how = "nexus recall QUESTION; condense with nexus remember --replaces"
	l.addAll(b.section("What stands, newest first", how), standing, func(r *record.Record) bool { return !r.IsStep() })
	b.otherProjects(book)
	return nil
}

// lastHandoff returns a project's, or with none the agent's own, on whatever project.
func lastHandoff(book *record.Book, project, agent string) *record.Section {
	for _, s := range slices.Backward(book.Sections) {
		if isReaders(s, project, agent) && s.IsHandoff() {
			return s
		}
	}
	return nil
}

func isReaders(s *record.Section, project, agent string) bool {
	if project == "" {
		return isSameAgent(s.Agent, agent)
	}
	return s.Project == project
}

// otherProjects tells an agent that works on no project where else there is something to recall.
func (b *builder) otherProjects(book *record.Book) {
	if b.Project != "" {
		return
	}
	s := b.section("Projects", "nexus recall")
	for _, records := range book.ByProject() {
		if project := records[0].Project; project != "" {
			s.add(medium, "- %s: %s standing", short(project), lang.English.Count(len(records), lang.Records))
		}
	}
}

// layout puts records into sections, with those on one subject together.
type layout struct {
	book    *record.Book
	last    *record.Section
	handoff *section // which shows last
	project string
	ranks   ranking
	items   map[*record.Record]*item
}

func (l layout) addHandoff(s *section) {
	done := 0
	for _, line := range l.last.Lines {
		if line.Kind == handoffnote.Did {
			it := s.addAt(urgent+3*rank(done), "- Did: %s", quoted(line.Text, s.how))
			it.brief = "- Did: " + shortened(line.Text) + "\n"
			done++
		} else if r := l.book.ByID(line.ID); r != nil && l.isLastWord(r) {
			l.addSubject(s, r)
		}
	}
}

// isLastWord reports whether a record of the last hand-off stands, with nothing newer on its subject.
func (l layout) isLastWord(r *record.Record) bool {
	_, isRanked := l.ranks[r]
	return isRanked && r.Last == l.last && !l.onSubject(r)[0].IsNewerThan(r)
}

func (l layout) onSubject(r *record.Record) []*record.Record {
	return slices.DeleteFunc(l.book.OnSubject(r), func(other *record.Record) bool {
		return other.Project != l.project && other.Project != ""
	})
}

func (l layout) addAll(s *section, newestFirst []*record.Record, belongs func(*record.Record) bool) {
	for _, r := range newestFirst {
		if belongs(r) {
			l.addSubject(s, r)
		}
	}
	for _, r := range newestFirst {
		if belongs(r) && l.items[r] == nil {
			s.unlisted++
		}
	}
}

// addSubject adds a record with those that look like its subject. None is shown without the newest of them.
func (l layout) addSubject(s *section, r *record.Record) {
	if _, isRanked := l.ranks[r]; !isRanked || l.items[r] != nil {
		return
	}
	group := l.onSubject(r)
	newest := group[0]
	if l.items[newest] == nil {
		l.items[newest] = s.addRecord(l.lineIn(s, newest), l.rankOf(newest))
	}
	for _, older := range group[1:] {
		if l.items[older] == nil {
			l.addUnder(newest, older)
		}
	}
}

func (l layout) rankOf(r *record.Record) rank {
	if have, isRanked := l.ranks[r]; isRanked {
		return have
	}
	return low
}

// addUnder puts a record below a newer one on its subject, wherever that is.
func (l layout) addUnder(newer, older *record.Record) {
	line := l.lineIn(l.items[newer].in, older)
	if newer.IsNewerThan(older) {
		line.lead = "  - (older) " + strings.TrimPrefix(line.lead, "- ")
	}
	l.items[older] = l.items[newer].addUnder(line, l.rankOf(older))
}
