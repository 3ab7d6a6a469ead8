package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nexus/internal/fixture/synth"
	"nexus/internal/text/moment"
)

// records times the memory's verbs with all of n records in one project, which is their worst case.
func (b *bench) records(n int) {
	const recall, remember = "`recall`, many records", "`remember`, many records"
	const search, context = "`search`, many records", "`context`, many records"
	const prompt = "`hook`, a prompt, many records"
	if !slices.ContainsFunc([]string{recall, remember, search, context, prompt}, wanted) {
		return
	}
	project := synth.Name(b.Pages[1])
	b.writeRecords(project, n)
	b.record()
	b.do("search", b.question())
	question := "what of " + strings.Join(strings.Fields(b.sentence())[:4], " ")
	b.time(recall, *rounds, b.job("recall", question, "--project", project), rg, b.rg(), 1)
	b.time(search, *rounds, b.job("search", question), rg, b.rg(), 2)
	b.time(context, *rounds, b.job("context", "--project", project), rg, b.rg(), 2)
	b.time(prompt, *rounds, b.hookOnPrompt(project), "", nil, 0)
	write := func() sample { return b.do("remember", b.sentence(), "--as", "decided", "--project", project) }
	edit := b.job("edit", synth.Name(b.Pages[77]), "--append", "One more line.")
	b.time(remember, *rounds, write, "`edit`", edit, 1.5)
}

func (b *bench) sentence() string { return b.Prose(15) }

// writeRecords writes hand-offs of five records each, in parts of the size that Nexus gives them.
func (b *bench) writeRecords(project string, n int) {
	const partBytes = 128 << 10
	labels := []string{"Decided", "Decided", "Decided", "Rejected", "Fact"}
	folder := filepath.Join(b.dir, "wiki", "projects", project)
	check(os.MkdirAll(folder, 0o777))
	var text strings.Builder
	name, part := project, 1
	for i := range n {
		if i%len(labels) == 0 {
			when := time.Now().AddDate(0, 0, -30).Add(time.Duration(i-n) * 10 * time.Minute)
			fmt.Fprintf(&text, "\n## %s · claude-code\n", when.Format(moment.Minute))
		}
		fmt.Fprintf(&text, "- **%s:** %s ^%08x\n", labels[i%len(labels)], b.sentence(), i+1)
		isFull := text.Len() > partBytes && (i+1)%len(labels) == 0
		if isFull || i == n-1 {
			file := filepath.Join(folder, name+"-handoffs.md")
			check(os.WriteFile(file, []byte("# Hand-offs\n"+text.String()), 0o666))
			text.Reset()
			part++
			name = fmt.Sprintf("%s.part%d", project, part)
		}
	}
}
