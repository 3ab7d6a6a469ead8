package main

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
)

func TestFitFindsTheOdds(t *testing.T) {
	yes, no := example{[]feature{{0, 1}}, true}, example{[]feature{{0, 1}}, false}
	weights := fit([]example{yes, yes, yes, no}, 2, 0)
	if math.Abs(weights[0]-math.Log(3)) > 0.001 || weights[1] != 0 {
		t.Errorf("three to one gives the weights %v", weights)
	}
}

// A change of the stemmer, or of the prompts, outdates them.
func TestTheCuesAreThoseOfThePrompts(t *testing.T) {
	kept := testvault.Must(os.ReadFile(filepath.Join("..", "..", cuesFile)))
	expect.Equal(t, "go run ./tools/manner would change nothing", string(kept) == cueWeights(prompts()), true)
}
