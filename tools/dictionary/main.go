// Command dictionary makes the filter by which search tells a real word from a typo.
// It needs aspell with its English and Russian lists. Run it from the repository's root: go run ./tools/dictionary
package main

import (
	"bytes"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"

	"nexus/internal/text/spelling"
	"nexus/internal/text/words"
)

func main() {
	stems := map[string]bool{}
	for _, language := range []string{"en", "ru"} {
		forms := aspell(language, aspell(language, nil, "dump", "master"), "expand")
		for _, stem := range words.Terms(string(forms)) {
			stems[stem] = true
		}
	}
	filter := spelling.Dictionary(slices.Collect(maps.Keys(stems)))
	if err := os.WriteFile("internal/text/spelling/dictionary.bin", filter, 0o666); err != nil {
		log.Fatal(err)
	}
	log.Printf("%d stems in %d bytes", len(stems), len(filter))
}

func aspell(language string, input []byte, args ...string) []byte {
	cmd := exec.Command("aspell", append([]string{"--encoding=utf-8", "--lang=" + language}, args...)...)
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		log.Fatal(err)
	}
	return out
}
