package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// initialised is one package's line in the runtime's trace of a start.
type initialised struct {
	path  string
	bytes int
}

func traceStart(t *testing.T) (packages []initialised) {
	t.Helper()
	const format = "init %s @%f ms, %f ms clock, %d bytes"
	for line := range strings.Lines(emptyFolder(t).with("GODEBUG=inittrace=1").try("", "--version").err) {
		var p initialised
		_, err := fmt.Sscanf(line, format, &p.path, new(float64), new(float64), &p.bytes)
		ok(t, err)
		packages = append(packages, p)
	}
	if len(packages) == 0 {
		t.Fatal("the runtime traced nothing")
	}
	return packages
}

// Every hook pays for the start. What that allocates stands in for its time, which no test can judge.
func TestTheStartAllocatesLittle(t *testing.T) {
	t.Parallel()
	const ownLimit, libraryLimit = 160 << 10, 2 << 20 // a build that counts coverage adds to ours
	own, libraries := 0, 0
	for _, p := range traceStart(t) {
		if p.path == "main" || strings.HasPrefix(p.path, "nexus/") {
			own += p.bytes
		} else {
			libraries += p.bytes
		}
	}
	const advice = "GODEBUG=inittrace=1 nexus --version shows where"
	if own > ownLimit {
		t.Errorf("our packages allocate %d bytes, want at most %d: build tables when they are first used; %s",
			own, ownLimit, advice)
	}
	if libraries > libraryLimit {
		t.Errorf("the libraries allocate %d bytes, want at most %d: %s", libraries, libraryLimit, advice)
	}
}

func TestTheFirstCollectionIsPutOffLongBeforeItIsDue(t *testing.T) {
	t.Parallel()
	const limit = 1500 << 10
	before := 0
	for _, p := range traceStart(t) {
		if p.path == "nexus/internal/door/early" {
			return
		}
		before += p.bytes
		if before > limit {
			break
		}
	}
	t.Errorf("%d bytes are allocated with no sign of the package early, want at most %d", before, limit)
}
