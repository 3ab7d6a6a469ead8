package vectors

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"nexus/internal/meaning/encoder"
	"nexus/internal/meaning/kernel"
	"nexus/internal/meaning/model"
)

// proposing has a weight for each dimension, and then a bias. tools/manner writes it.
//
//go:embed proposing.txt
var proposing string

// promptTokens is as much of a prompt as the model reads in a third of a hook's time.
const promptTokens = 48

// Prompt is what the model makes of something that an agent was asked to do.
type Prompt struct {
	// Proposes is the log odds that it proposes a tool or an approach, and is not everyday work.
	Proposes float64
	// Cosines has that of each text, or 0 for one that is not embedded.
	Cosines []float64
}

// ReadPrompt compares the start of a prompt with some texts of a vault. It takes no lock and writes nothing.
// It knows nothing where the model is missing or damaged, or would keep a hook waiting.
func ReadPrompt(from model.Folder, root, text string, keys []Key) Prompt {
	p := Prompt{Cosines: make([]float64, len(keys))}
	if text == "" || len(keys) == 0 || !kernel.AreVectorized() {
		return p
	}
	s, _ := Open(from, root) // a hook has nobody to tell
	defer s.Close()
	if s == nil || !slices.ContainsFunc(keys, func(k Key) bool { return s.chain.has(textShelf, string(k)) }) {
		return p
	}
	asked := s.vectorsOf([]job{{shelf: textShelf, key: string(KeyOf(text)), text: text, mostTokens: promptTokens}})[0]
	p.Proposes = proposes(asked)
	for i, key := range keys {
		var v encoder.Vector
		s.chain.read(textShelf, string(key), &v)
		p.Cosines[i] = v.Cosine(&asked)
	}
	return p
}

func proposes(prompt encoder.Vector) (odds float64) {
	values := append(prompt[:], 1)
	for i, number := range strings.Fields(proposing) {
		weight, _ := strconv.ParseFloat(number, 64) // as tools/manner printed it
		odds += weight * float64(values[i])
	}
	return odds
}
