package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"nexus/internal/fixture/synth"
)

var exportSize = flag.Int("export", 1024, "`MiB` of the ChatGPT export to import")

// export times an import into a new vault, once, and what the vault's commands cost afterwards.
func export(nexus, dir string) {
	name := fmt.Sprintf("`import`, an export of %d MiB", *exportSize)
	if !wanted(name) {
		return
	}
	b := &bench{Vault: synth.New(10, 1, time.Now()), nexus: nexus, dir: dir}
	b.words = b.Words(3)
	check(os.MkdirAll(dir, 0o777))
	b.do("init")
	file, err := os.Create(filepath.Join(filepath.Dir(dir), "conversations.json"))
	check(err)
	conversations, err := b.WriteExport(file, *exportSize<<20)
	check(err)
	check(file.Close())
	log.Printf("importing %d conversations", conversations)
	once := func(name string, args ...string) { fmt.Println(row{name: name, own: b.do(args...)}) }
	once(name, "import", file.Name())
	once("`import` of the same again", "import", file.Name())
	once("first `search` after that", "search", b.question())
	found, _ := compare(*rounds, b.job("search", b.question()), nil)
	fmt.Println(row{name: "`search` after that", own: found})
}
