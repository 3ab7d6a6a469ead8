package model

import (
	"crypto/sha256"
	"fmt"
	"testing"
)

// Pin has a test's own files stand for the published ones.
func Pin(t *testing.T, weightsData, tokenizerData []byte) {
	realWeights, realTokenizer := weights, tokenizer
	t.Cleanup(func() { weights, tokenizer = realWeights, realTokenizer })
	weights = pinned{weights.name, int64(len(weightsData)), fmt.Sprintf("%x", sha256.Sum256(weightsData))}
	tokenizer = pinned{tokenizer.name, int64(len(tokenizerData)), fmt.Sprintf("%x", sha256.Sum256(tokenizerData))}
}
