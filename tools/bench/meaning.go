package main

import (
	"fmt"
	"os"
	"path/filepath"

	"nexus/internal/fixture/synth"
)

// modelDir has no model, whatever this user has installed, but while meaning is timed.
var modelDir = filepath.Join(os.TempDir(), "nexus-no-model")

// meaning has a vault of its own, since a model that has gone is missed where it left vectors.
func meaning(nexus, dir string, n int) {
	const name = "`model embed`, the first time"
	if *model == "" || !wanted(name) {
		return
	}
	b := generate(nexus, dir, n)
	defer func(without string) { modelDir = without }(modelDir)
	var err error
	modelDir, err = filepath.Abs(*model)
	check(err)
	fmt.Println(row{name: name, own: b.do("model", "embed")})
	b.time("`search`, with the model", *rounds, b.job("search", b.question()), rg, b.rg(), 2)
	russian := b.job("search", "почему мы отказались от очереди задач в пользу таблицы в базе данных")
	b.time("`search`, with the model, for ten words that no note has", *rounds, russian, rg, b.rg(), 2)
	project := synth.Name(b.Pages[1])
	b.writeRecords(project, 500) // a hook asks the model only where there are dead ends
	b.do("model", "embed")
	b.time("`hook`, a prompt, with the model", *rounds, b.hookOnPrompt(project), "", nil, 0)
}
