// Command evaluate replays long projects into new vaults, and prints how well Nexus tells what still stands.
// It makes the tables of docs/memory.md: go run ./tools/evaluate
//
// Given files, it replays those instead. They have the form of the ones in projects.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"nexus/internal/meaning/model"
)

var (
	verbose  = flag.Bool("v", false, "print each miss")
	modelDir = flag.String("model", "", "use the model that is installed in this `folder`")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	projects, err := readProjects(flag.Args())
	if err != nil {
		log.Fatal(err)
	}
	var scores []score
	for _, p := range projects {
		s, err := evaluateInNewFolder(p)
		if err != nil {
			log.Fatalf("%s: %v", p.name, err)
		}
		scores = append(scores, s)
		if *verbose {
			log.Println(strings.Join(s.misses, "\n"))
		}
	}
	sets := bySet(scores)
	scores = slices.DeleteFunc(scores, func(s score) bool { return s.recalledFirst.all == 0 }) // it has only prompts
	if flag.NArg() == 0 {
		scores = summed(scores)
	}
	fmt.Print(table(scores))
	if len(sets) > 0 {
		fmt.Print("\n", promptTable(sets))
	}
}

func evaluateInNewFolder(p project) (score, error) {
	dir, err := os.MkdirTemp("", "nexus-evaluate")
	if err != nil {
		return score{}, err
	}
	defer os.RemoveAll(dir)
	return evaluate(p, dir, model.Folder(*modelDir))
}

// summed adds up the projects whose names start alike. Those with no dash in their names are the named ones.
func summed(scores []score) (sums []score) {
	for _, s := range scores {
		set, _, hasSet := strings.Cut(s.name, "-")
		if !hasSet {
			set = "named"
		}
		i := slices.IndexFunc(sums, func(sum score) bool { return sum.name == set })
		if i < 0 {
			i, sums = len(sums), append(sums, score{name: set})
		}
		sums[i].add(s)
	}
	return sums
}
