// Command manner learns what tells a prompt that proposes something new from everyday work: the weights of its words,
// and the direction of its vector. Run it from the repository's root, with the model installed: go run ./tools/manner
//
// The prompts beside it are model-written and model-labelled, without sight of those in tools/evaluate.
// A line starts with + for a proposal, and with - for everyday work.
package main

import (
	_ "embed"
	"errors"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"nexus/internal/meaning/encoder"
	"nexus/internal/meaning/model"
	"nexus/internal/text/subject"
)

var (
	//go:embed english.txt
	english string
	//go:embed russian.txt
	russian string
)

const (
	cuesFile      = "internal/text/subject/cues.txt"
	directionFile = "internal/meaning/vectors/proposing.txt"
)

func main() {
	e, err := model.UsersFolder().Open()
	if err == nil {
		err = errors.Join(
			os.WriteFile(cuesFile, []byte(cueWeights(prompts())), 0o666),
			os.WriteFile(directionFile, []byte(direction(prompts(), e)), 0o666),
		)
	}
	if err != nil {
		log.Fatal(err)
	}
}

type prompt struct {
	text     string
	proposes bool
}

func prompts() (all []prompt) {
	for line := range strings.Lines(english + russian) {
		all = append(all, prompt{strings.TrimSpace(line[1:]), line[0] == '+'})
	}
	return all
}

// cueWeights returns a line for each cue that matters, with its weight. The cue that all have stands for the bias.
func cueWeights(prompts []prompt) string {
	const penalty, slightest = 2, 0.1
	cues := commonCues(prompts)
	examples := make([]example, len(prompts))
	for i, p := range prompts {
		examples[i].isYes = p.proposes
		for _, cue := range subject.Cues(p.text) {
			if place, isCommon := slices.BinarySearch(cues, cue); isCommon {
				examples[i].features = append(examples[i].features, feature{place, 1})
			}
		}
	}
	var lines strings.Builder
	for place, weight := range fit(examples, len(cues), penalty) {
		if math.Abs(weight) >= slightest {
			fmt.Fprintf(&lines, "%s %.2f\n", cues[place], weight)
		}
	}
	return lines.String()
}

func commonCues(prompts []prompt) []string {
	const fewest = 3
	counts := map[string]int{}
	for _, p := range prompts {
		for _, cue := range subject.Cues(p.text) {
			counts[cue]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count < fewest })
	return slices.Sorted(maps.Keys(counts))
}

// direction returns a line with the weight of each dimension, and a last one with the bias.
func direction(prompts []prompt, e *encoder.Encoder) string {
	const penalty = 1.0 / 3
	var texts []encoder.Tokens
	for _, p := range prompts {
		texts = append(texts, e.Tokenize(p.text, encoder.MaxTokens))
	}
	examples := make([]example, len(prompts))
	for i, vector := range e.Embed(texts) {
		examples[i].isYes = prompts[i].proposes
		for place, value := range append(vector[:], 1) {
			examples[i].features = append(examples[i].features, feature{place, float64(value)})
		}
	}
	var lines strings.Builder
	for _, weight := range fit(examples, encoder.Width+1, penalty) {
		fmt.Fprintf(&lines, "%.3f\n", weight)
	}
	return lines.String()
}
