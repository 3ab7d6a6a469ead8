package team

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/vault"
)

// Handoff is what one conversation leaves for the next.
type Handoff struct {
	// When and Agent are set on one that was read back.
	When, Agent                  string
	Did, Decided, Rejected, Next []string
}

// Part is one kind of line in a hand-off, with its label in both languages.
type Part struct {
	English, Russian string
	Lines            *[]string
}

// Parts returns the hand-off's lines by kind.
func (h *Handoff) Parts() []Part {
	return []Part{{"Did", "Сделано", &h.Did}, {"Decided", "Решено", &h.Decided}, {"Rejected", "Отвергнуто", &h.Rejected}, {"Next", "Дальше", &h.Next}}
}

const handoffsSuffix = "-handoffs.md"

// HandoffsPath returns the note that holds a project's hand-offs, or with no project the agent's.
func HandoffsPath(snap *vault.Snapshot, project, agent string) string {
	file := path.Join(snap.Schema.Layout.Projects, project, project+handoffsSuffix)
	if project == "" {
		file = path.Join(folder(snap, "handoffs"), policy.Base(agent)+handoffsSuffix)
	}
	if f, _ := snap.Resolve("", "/"+file); f != nil {
		return f.Path
	}
	// After a project is renamed, its note is still in its folder, or still links to its page.
	page := snap.ProjectPage(project)
	for _, f := range snap.Under(snap.Schema.Layout.Projects) {
		if project == "" || !IsHandoffs(snap, f.Path) {
			continue
		}
		if links := snap.Out(f); filename.Same(path.Dir(f.Path), path.Dir(file)) ||
			page != nil && len(links) > 0 && links[0].To == page && snap.ProjectPage(path.Base(path.Dir(f.Path))) == nil &&
				len(f.Note().Headings) > 1 && links[0].Link.Line < f.Note().Headings[1].Line {
			return f.Path
		}
	}
	return file
}

// IsHandoffs reports whether a file is a note of hand-offs.
func IsHandoffs(snap *vault.Snapshot, file string) bool {
	return strings.HasSuffix(file, handoffsSuffix) && (filename.Under(file, folder(snap, "handoffs")) ||
		filename.Same(path.Dir(path.Dir(file)), snap.Schema.Layout.Projects))
}

// Record plans the hand-off as a new section of its note.
func (h Handoff) Record(p *change.Plan) error {
	l := lang.Lang(p.Before.Schema.Language)
	var section, first string
	for _, part := range h.Parts() {
		for _, line := range note.Lines(*part.Lines...) {
			section += fmt.Sprintf("- **%s:** %s\n", l.Say(part.English, part.Russian), note.Prose(line))
			first = cmp.Or(first, line)
		}
	}
	if section == "" {
		return fault.New(fault.Usage, "the hand-off is empty").WithHint("Give at least one of --did, --decided, --rejected and --next.")
	}
	p.Message, p.Verb = cmp.Or(p.Message, note.Clip(first, 200)), "handoff"
	file, err := p.Before.Locate(HandoffsPath(p.Before, p.Project, p.Agent))
	if err != nil {
		return err
	}
	return p.Update(file, change.Granted, func(data []byte) ([]byte, error) {
		if data == nil {
			if data = newHandoffs(p, l); p.Project != "" && p.Before.ProjectPage(p.Project) == nil {
				p.Warn("handoff", file, "the project %s has no page yet; check its name", p.Project)
			}
		} else if earlier := ParseHandoffs(data); len(earlier) > 0 && earlier[len(earlier)-1].Agent == p.Agent &&
			strings.HasPrefix(earlier[len(earlier)-1].When, p.Today()) && strings.HasSuffix(note.Tidy(string(data)), p.Agent+"\n"+note.Tidy(section)) {
			return data, nil // a call that was repeated
		}
		return note.AppendBlock(data, fmt.Sprintf("## %s · %s\n%s", p.Now.Format("2006-01-02 15:04"), p.Agent, section)), nil
	})
}

func newHandoffs(p *change.Plan, l lang.Lang) []byte {
	name := cmp.Or(p.Project, policy.Base(p.Agent))
	title := l.Say("Hand-offs: %s", "Передача дел: %s", name)
	body := "# " + note.Escape(title) + "\n"
	if page := p.Before.ProjectPage(p.Project); page != nil {
		body += l.Say("\nProject: %s. The newest is last.\n", "\nПроект: %s. Новые записи внизу.\n", note.LinkTo(page.Path, page.Title()))
	}
	rules := p.Before.Schema
	fields := []note.Pair{note.TextField(rules.Key("summary"),
		l.Say("What was done, decided and rejected, and what comes next", "Что сделано, решено и отвергнуто, и что дальше"))}
	if kind, listed := rules.Field("type"); listed && (len(kind.Choices) == 0 || slices.Contains(kind.Choices, "summary")) {
		fields = append(fields, note.TextField(rules.Key("type"), "summary"))
	}
	return note.Compose(body, fields...)
}

var (
	handoffHeading = regexp.MustCompile(`^## (\d{4}-\d\d-\d\d \d\d:\d\d) · (\S+)`)
	handoffLine    = regexp.MustCompile(`^[-*] \*\*(\pL+):\*\* (.+)`)
)

// ParseHandoffs reads a note of hand-offs, oldest first.
func ParseHandoffs(data []byte) []Handoff {
	var all []Handoff
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if m := handoffHeading.FindStringSubmatch(line); m != nil {
			all = append(all, Handoff{When: m[1], Agent: m[2]})
		} else if m := handoffLine.FindStringSubmatch(line); m != nil && len(all) > 0 {
			for _, part := range all[len(all)-1].Parts() {
				if m[1] == part.English || m[1] == part.Russian {
					*part.Lines = append(*part.Lines, note.Unescape(m[2]))
				}
			}
		}
	}
	// Two clones' hand-offs can come to stand in any order.
	slices.SortStableFunc(all, func(a, b Handoff) int { return cmp.Compare(a.When, b.When) })
	return all
}
