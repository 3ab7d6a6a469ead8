package present

import (
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/service"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/arguments"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/adopt"
	"nexus/internal/upkeep/outside"
)

// Change words the answer to a change.
func Change(r service.Result) Text {
	t := changed(r.Result)
	if r.Proposal != nil && r.ID != "" {
		t.Result.add("proposal ")
		proposalLine(&t.Result, *r.Proposal)
	}
	return t
}

// Plain is Change for an answer whose own keys its plan has told of.
func Plain[A interface{ Change() service.Result }](answer A) Text { return Change(answer.Change()) }

func changed(r change.Result) Text {
	t := Text{Remarks: Findings(r.Warnings)}
	switch {
	case r.DryRun:
		t.Result.add(r.Diff)
		t.Remarks.line("Dry run: %s would change. Nothing was written.", message.Count(len(r.Changes), lang.Files))
	case r.ID == "":
		t.Result.line("Nothing changed.")
	default:
		t.Result = changedFiles(r)
		t.Result.line("logged as %s", r.ID)
	}
	for _, told := range r.Notes {
		t.Result.line("%s", told)
	}
	return t
}

// changedFiles leaves out what Nexus generated, unless there is nothing else.
func changedFiles(r change.Result) (p Passage) {
	changes := slices.Compact(slices.Clone(r.Changes))
	isGenerated := func(c change.Changed) bool { return c.Kind == logfile.Generated }
	if asked := slices.DeleteFunc(slices.Clone(changes), isGenerated); len(asked) > 0 {
		changes = asked
	}
	shown, more := first(changes, maxListed)
	for _, c := range shown {
		if c.From != "" {
			p.line("%s %s → %s", c.Kind, c.From, c.Path)
		} else {
			p.line("%s %s %s", c.Kind, c.Path, after("rev ", note.ShortRev(c.Rev)))
		}
	}
	if more > 0 {
		p.line("… and %d more; %s lists all", more, message.Verb("log").On("id", r.ID))
	}
	return p
}

// Init says what init found and made.
func Init(r adopt.Result) Text {
	t := changed(r.Result)
	if r.DryRun {
		t.Result = append(t.Result, survey(r.Found)...)
		return t
	}
	t.Result = survey(r.Found)
	if r.ID == "" {
		t.Result.line("%s is a vault already. Nothing changed.", r.Vault)
		return t
	}
	var extended []string
	added := 0
	for _, c := range r.Changes {
		if c.Kind == logfile.Changed {
			extended = append(extended, c.Path)
		} else if c.Kind != logfile.Accepted {
			added++
		}
	}
	appended := after(", appended to ", strings.Join(extended, ", "))
	t.Result.line("%s is a vault: added %s%s.", r.Vault, message.Count(added, lang.Files), appended)
	t.Result.line(`Open it in Obsidian with "Open folder as vault", and plug in an agent with nexus connect.`)
	return t
}

var folderKinds = map[adopt.Kind]string{adopt.LLMWiki: "an LLM wiki", adopt.Notes: "a folder of notes"}

func survey(found *adopt.Survey) (p Passage) {
	if found == nil || found.Kind == adopt.NewVault {
		return nil
	}
	pages, sources := message.Count(found.Pages, lang.Pages), message.Count(found.Sources, lang.Sources)
	p.line("Found %s with %s and %s.", folderKinds[found.Kind], pages, sources)
	row := func(label string, items ...string) {
		if len(items) > 0 {
			p.line("  %-10s %s", label, message.List(items, 12))
		}
	}
	row("wiki", found.Wiki...)
	row("sources", found.Raw...)
	row("templates", found.Templates...)
	row("daily", arguments.Of(found.Daily)...)
	row("index", found.Index)
	row("log", found.Log)
	row("fields", found.Fields...)
	row("tags", found.Tags...)
	row("warn only", found.Softened...)
	row("off", found.Off...)
	return p
}

// Ingest says where sources went, and which pages to update.
func Ingest(r service.IngestResult) Text {
	t := Change(r.Result)
	for _, source := range r.Sources {
		if source.Duplicate && len(t.Result) < 2*maxListed {
			t.Result.line("%s is in the vault already, as %s", source.Origin, source.Path)
		}
	}
	if len(r.Related) > 0 {
		t.Result.line("The closest wiki pages, which may need updating:")
	}
	for _, page := range r.Related {
		t.Result.line("  %s — %s", page.Path, page.Title)
	}
	return t
}

// Sync says what sync recorded.
func Sync(r outside.SyncResult) Text {
	t := changed(r.Result)
	if r.Remote != "" && !r.DryRun {
		if r.ID == "" {
			t.Result = nil
		}
		t.Result.line("%s %s.", exchange(r), r.Remote)
	}
	if len(r.Entries) > 1 {
		t.Result.line("%d entries in all; nexus log lists them", len(r.Entries))
	}
	return t
}

func exchange(r outside.SyncResult) string {
	switch {
	case r.Pulled && r.Pushed:
		return "Pulled from and pushed to"
	case r.Pulled:
		return "Pulled from"
	case r.Pushed:
		return "Pushed to"
	}
	return "Level with"
}
