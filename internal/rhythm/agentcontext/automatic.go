package agentcontext

import (
	"fmt"
	"slices"

	"nexus/internal/memory/record"
	"nexus/internal/text/lang"
)

// maxAutomatic is of how many conversations the automatic hand-offs are shown.
const maxAutomatic = 3

// automaticHandoffs shows what hooks left since the last real hand-off. It gives way to that one where room is short.
func (b *builder) automaticHandoffs(project string) {
	for i, left := range b.automaticSinceHandoff(project) {
		title := fmt.Sprintf("Automatic hand-off, from the transcript of %s, %s", short(left.Agent), left.When)
		if left.Project != project {
			title += ", on project " + short(left.Project)
		}
		s := b.section(title, "nexus read "+short(left.Path))
		for _, line := range left.Lines {
			label := "- " + line.Kind.Label(lang.English) + ": "
			it := s.addAt(high+rank(i)*(medium-high), "%s%s", label, short(line.Text))
			it.brief = label + shortened(line.Text) + "\n"
		}
	}
}

// automaticSinceHandoff returns the last of each conversation, newest first.
func (b *builder) automaticSinceHandoff(project string) (newest []*record.Section) {
	isTold := map[string]bool{}
	handedOff := map[string]bool{} // by project, of which a reader with none has several
	for _, s := range slices.Backward(b.book.Sections) {
		handedOff[s.Project] = handedOff[s.Project] || s.IsHandoff()
		isCurrent := s.IsAutomatic() && !handedOff[s.Project] && !isTold[s.Conversation]
		if isCurrent && isReaders(s, project, b.Agent) && len(newest) < maxAutomatic {
			newest = append(newest, s)
			isTold[s.Conversation] = true
		}
	}
	return newest
}
