package conversation

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/memory/handoffnote"
	"nexus/internal/memory/record"
	"nexus/internal/storage/action"
	"nexus/internal/team/opsnote"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/internal/transcript"
)

// takeMemories makes an entry for each project that a host has learnt something about.
func (j *Job) takeMemories(ctx context.Context) error {
	byProject := map[string][]string{}
	for _, file := range j.memories {
		m, err := transcript.ReadMemory(ctx, file)
		if err != nil && j.isOneFile {
			return fault.Within(err, "%s", file)
		}
		if err != nil {
			j.Unread = append(j.Unread, fault.Warning("skipped", "", "%s: %v", file, err))
		}
		caller := j.places.CallerOf(m.Origin, m.File, m.Folder)
		if transcript.NamesMemory(j.Source) {
			caller = caller.On(j.Project)
		}
		if j.places.IsChosen(caller.Project) {
			byProject[caller.Project] = append(byProject[caller.Project], m.Items...)
		}
	}
	for _, project := range slices.Sorted(maps.Keys(byProject)) {
		plan := func(p *change.Plan) (Imported, error) { return planFacts(p, project, byProject[project]) }
		if err := j.make(action.Remember, plan); err != nil {
			return err
		}
	}
	return nil
}

// planFacts leaves out what any record has said, so one that was forgotten does not come back.
func planFacts(p *change.Plan, project string, items []string) (added Imported, err error) {
	d, err := record.NewAside(p)
	if err != nil {
		return added, err
	}
	own := d.ProjectNamed(project)
	said := map[string]bool{}
	for _, r := range d.Records {
		if r.Project == "" || r.Project == own {
			said[filename.Fold(r.Text)] = true
		}
	}
	count := 0
	for _, item := range items {
		text, redacted := Excerpt(withoutLinks.Replace(item), note.MaxBytes)
		for _, fact := range factsOf(text) {
			if !said[filename.Fold(fact)] {
				d.Add(handoffnote.Line{Kind: handoffnote.Fact, Text: fact})
				said[filename.Fold(fact)] = true
				added.Redacted += redacted
				redacted = 0
				count++
			}
		}
	}
	language := lang.Lang(p.Before.Schema.Language)
	summary := language.Say("From a host's own memory: %s", "Из памяти агента: %s", language.Count(count, lang.Records))
	p.Project = project
	p.Message = cmp.Or(p.Message, summary)
	added.Records, err = d.Write(project)
	return added, err
}

// withoutLinks is for the links between a host's own notes, which would lead to the vault's. Bold would show as typed.
var withoutLinks = strings.NewReplacer("[[", "", "]]", "", "**", "")

// factsOf cuts a text that is too long for one record, at the end of a sentence where there is one.
func factsOf(text string) (facts []string) {
	const longest = opsnote.MaxSentenceBytes
	for len(text) > longest {
		start := strings.ToValidUTF8(text[:longest], "")
		cut := cmp.Or(strings.LastIndex(start, ". ")+1, strings.LastIndex(start, " ")+1, len(start))
		facts = append(facts, strings.TrimSpace(text[:cut]))
		text = strings.TrimSpace(text[cut:])
	}
	if text == "" {
		return facts
	}
	return append(facts, text)
}
