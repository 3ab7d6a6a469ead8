package present_test

import (
	"slices"
	"testing"

	"nexus/internal/change"
	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/reading/check"
	"nexus/internal/reading/page"
	"nexus/internal/service"
	"nexus/internal/storage/logfile"
	"nexus/internal/team/task"
	"nexus/internal/text/message"
)

func changeOf(r change.Result) present.Text { return present.Change(service.Result{Result: r}) }

func TestAnswersInWords(t *testing.T) {
	made := change.Changed{Path: "a.md", Kind: logfile.Created, Rev: "0123456789abcdef"}
	moved := change.Changed{Path: "b.md", Kind: logfile.Moved, From: "a.md"}
	index := change.Changed{Path: "index.md", Kind: logfile.Generated}
	warning := fault.Warning("orphan", "a.md", "alone")
	twice := []fault.Finding{warning, warning}
	for _, c := range []struct {
		name            string
		text            present.Text
		result, remarks string
	}{
		{"no change", changeOf(change.Nothing()), "Nothing changed.\n", ""},
		{
			"generated files are left out, and warnings are remarks",
			changeOf(change.Result{ID: "1", Changes: []change.Changed{made, index}, Warnings: twice[:1]}),
			"created a.md rev 0123456789ab\nlogged as 1\n", "a.md:1: warning orphan: alone\n",
		},
		{
			"unless there is nothing else", changeOf(change.Result{ID: "1", Changes: []change.Changed{index}}),
			"generated index.md\nlogged as 1\n", "",
		},
		{
			"a move", changeOf(change.Result{ID: "1", Changes: []change.Changed{moved}}),
			"moved a.md → b.md\nlogged as 1\n", "",
		},
		{
			"a dry run", changeOf(change.Result{DryRun: true, Diff: "+a\n", Changes: []change.Changed{made}}),
			"+a\n", "Dry run: 1 file would change. Nothing was written.\n",
		},
		{"an empty list", present.Tasks(task.List{}), "", "No task matches.\n"},
		{
			"a note's text keeps to its line, and a cut list says so",
			present.Listing(page.Listing{Pages: []page.Listed{{Path: "a.md", Title: "One\nlogged as 1"}}, Total: 2}),
			"a.md — One logged as 1\n", "Showing 1 of 2. Narrow it with a filter, or raise the limit.\n",
		},
		{
			"findings by rule", present.Limit(1).Report(check.Report{Files: 1, Findings: twice}),
			"a.md:1: warning orphan: alone\n… and 1 more of orphan; -n 0 shows all\n\n" +
				"0 errors and 2 warnings in 1 file: orphan 2\n", "",
		},
	} {
		expect.Equal(t, c.name, c.text.Result.String(), c.result)
		expect.Equal(t, c.name+", the remarks", c.text.Remarks.String(), c.remarks)
	}
}

func TestAFlagIsOnlyAdvisedWhereItCanBeGiven(t *testing.T) {
	many := present.Findings(slices.Repeat([]fault.Finding{fault.Warning("orphan", "a.md", "alone")}, 32))
	expect.Text(t, many.String(), "… and 2 more; --json lists all\n")
	expect.Text(t, many.In(message.Voice{Door: message.NoFlags{}}), "… and 2 more\n")
}
