package present

import (
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/service"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// Change words the answer to a change.
func Change(r service.Result) Text {
	t := Text{Remarks: Findings(r.Warnings)}
	if r.DryRun {
		t.Result = r.Diff
		t.remark("Dry run: %s would change. Nothing was written.", message.Count(len(r.Changes), lang.Files))
		return t
	}
	if r.ID == "" {
		t.line("Nothing changed.")
		return t
	}
	changes := slices.Compact(slices.Clone(r.Changes))
	if asked := slices.DeleteFunc(slices.Clone(changes), func(c change.Changed) bool { return c.Kind == logfile.Generated }); len(asked) > 0 {
		changes = asked
	}
	t.Result = lines(changes[:min(len(changes), maxListed)], func(c change.Changed) string {
		if c.From != "" {
			return line("%s %s → %s", c.Kind, c.From, c.Path)
		}
		return line("%s %s %s", c.Kind, c.Path, after("rev ", note.ShortRev(c.Rev)))
	})
	if more := len(changes) - maxListed; more > 0 {
		t.line("… and %d more; nexus log %s lists all", more, r.ID)
	}
	if t.line("logged as %s", r.ID); r.Proposal != nil {
		t.Result += "proposal " + proposal(*r.Proposal)
	}
	return t
}

// Init says what init found and made.
func Init(r service.Initialized) Text {
	t := Change(r.Result)
	if !r.DryRun {
		t.Result = ""
	}
	if f := r.Found; f != nil && f.Kind != "new" {
		kind := map[string]string{"llm-wiki": "an LLM wiki", "obsidian": "a folder of notes"}[f.Kind]
		t.line("Found %s with %s and %s.", kind, message.Count(f.Pages, lang.Pages), message.Count(f.Sources, lang.Sources))
		for _, row := range []struct {
			label string
			items []string
		}{{"wiki", f.Wiki}, {"sources", f.Raw}, {"templates", f.Templates}, {"index", []string{f.Index}}, {"log", []string{f.Log}},
			{"fields", f.Fields}, {"tags", f.Tags}, {"warn only", f.Softened}} {
			if len(row.items) > 0 {
				t.line("  %-10s %s", row.label, message.List(row.items, 12).String())
			}
		}
	}
	switch {
	case r.DryRun:
	case r.ID == "":
		t.line("%s is a vault already. Nothing changed.", r.Vault)
	default:
		var appended []string
		added := 0
		for _, c := range r.Changes {
			if c.Kind == logfile.Changed {
				appended = append(appended, c.Path)
			} else if c.Kind != logfile.Accepted {
				added++
			}
		}
		t.line("%s is a vault: added %s%s.", r.Vault, message.Count(added, lang.Files), after(", appended to ", strings.Join(appended, ", ")))
		t.line(`Open it in Obsidian with "Open folder as vault", and plug in an agent with nexus connect.`)
	}
	return t
}

// Ingested says where sources went, and which pages to update.
func Ingested(r service.Ingested) Text {
	t := Change(r.Result)
	for _, source := range r.Sources {
		if source.Duplicate && strings.Count(t.Result, "\n") < 2*maxListed {
			t.line("%s is in the vault already, as %s", source.Origin, source.Path)
		}
	}
	if len(r.Related) > 0 {
		t.line("The closest wiki pages, which may need updating:")
	}
	for _, page := range r.Related {
		t.line("  %s — %s", page.Path, page.Title)
	}
	return t
}

// Synced says what sync recorded.
func Synced(r service.Synced) Text {
	t := Change(r.Result)
	if r.Remote != "" && !r.DryRun {
		if r.ID == "" {
			t.Result = ""
		}
		t.line(map[[2]bool]string{{true, true}: "Pulled from and pushed to %s.", {true, false}: "Pulled from %s.", {false, true}: "Pushed to %s.",
			{false, false}: "Level with %s."}[[2]bool{r.Pulled, r.Pushed}], r.Remote)
	}
	if len(r.Entries) > 1 {
		t.line("%d entries in all; nexus log lists them", len(r.Entries))
	}
	return t
}
