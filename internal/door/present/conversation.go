package present

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"nexus/internal/memory/usage"
	"nexus/internal/service"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// Import lists the conversations, in a dry run too, where a diff would be the whole of each.
func Import(r service.ImportResult) Text {
	t := Text{Remarks: Findings(r.Warnings)}
	shown, more := first(r.Conversations, maxListed)
	for _, c := range shown {
		t.Result.line("%s (%s): %s", c.Path, message.Count(c.Turns, lang.Turns), c.Title)
	}
	facts, moreFacts := first(r.Records, maxListed)
	for _, fact := range facts {
		t.Result.line("Fact: %s", note.Clip(fact.Text, 200))
	}
	if more+moreFacts > 0 {
		t.Result.line("… and %d more%s", more+moreFacts, jsonListsAll)
	}
	t.Result.line("%s", importSummary(r))
	if r.ID != "" {
		t.Result.line("logged as %s", strings.Join(r.Entries, ", "))
	}
	if r.Skipped.Lines > 0 {
		t.Remarks.line("Skipped %s: cut off, damaged or over 32 MiB.", message.Count(r.Skipped.Lines, lang.Lines))
	}
	if r.Skipped.Turns > 0 {
		t.Remarks.line("Skipped %s of an unknown kind.", message.Count(r.Skipped.Turns, lang.Turns))
	}
	if r.MemoryFiles > 0 {
		t.Remarks.line("The host has %s of its own memory; %s brings that in as records.",
			message.Count(r.MemoryFiles, lang.Files), message.Flag("memory"))
	}
	if r.DryRun {
		t.Remarks.line("Dry run. Nothing was written.")
	}
	return t
}

func importSummary(r service.ImportResult) string {
	count := lang.English.Count
	parts := []string{"New: " + count(len(r.Conversations), lang.Chats)}
	if len(r.Records) > 0 {
		parts[0] += ", " + count(len(r.Records), lang.Records)
	}
	if r.Known > 0 {
		parts = append(parts, fmt.Sprint("Already here: ", r.Known))
	}
	if r.LeftOut > 0 {
		parts = append(parts, fmt.Sprint("Of another time or project: ", r.LeftOut))
	}
	if r.Redacted > 0 {
		parts = append(parts, "Redacted: "+count(r.Redacted, lang.Keys))
	}
	if r.Readings > 0 {
		parts = append(parts, "The tokens are in nexus usage")
	}
	return strings.Join(parts, ". ") + "."
}

// Usage is a table, with its total.
func Usage(r usage.Report) Text {
	t := Text{Remarks: Findings(r.Warnings)}
	if len(r.Rows) == 0 {
		t.Remarks.line("There is no such usage. A connected host's hooks record it, and so does nexus import HOST.")
		return t
	}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "day\tagent\tproject\tmodel\tinput\toutput\tcached\tcache write\tcost")
	for _, row := range r.Rows {
		for _, name := range []string{row.Day, row.Agent, row.Project, row.Model} {
			fmt.Fprint(table, cmp.Or(note.OneLine(name), "-"), "\t")
		}
		fmt.Fprintln(table, spentCells(row.Spent))
	}
	fmt.Fprintln(table, "total\t\t\t\t"+spentCells(r.Total))
	_ = table.Flush() // a builder takes all
	t.Result.add(out.String())
	return t
}

func spentCells(s usage.Spent) string {
	cost := "-"
	if s.Cost != nil {
		cost = fmt.Sprintf("$%.2f", *s.Cost)
	}
	return fmt.Sprintf("%d\t%d\t%d\t%d\t%s", s.Input, s.Output, s.Cached, s.CacheWrite, cost)
}
