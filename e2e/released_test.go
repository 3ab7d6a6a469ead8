package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// testdata/format-1.bundle is a git bundle of a vault that the first release
// wrote. Every later version must pass this test as it stands.
func TestVaultOfFormat1OpensWhole(t *testing.T) {
	t.Parallel()
	bundle, err := filepath.Abs("../testdata/format-1.bundle")
	ok(t, err)
	v := emptyFolder(t).as("owner").with("NEXUS_NOW=2026-03-10T09:00:00Z")
	v.git("clone", "-q", bundle, ".")
	before := v.files()

	has(t, v.nexus("sync"), "Nothing changed")
	equal(t, len(v.log()), strings.Count(v.git("log", "--format=%B"), "Nexus-Id:"))
	equal(t, strings.Count(v.nexus("ls"), "\n"), 8)
	has(t, v.nexus("lint"), "0 errors", "contested: codex objects", "lesson: it says \"miles\"")
	has(t, v.nexus("search", "карты"), "free-storage.md")
	has(t, v.nexus("links", "atlas"), "field-test-notes.md, ingested 2026-03-05")
	has(t, v.nexus("agent", "ls"), "claude-code (active)", "wiki/projects/{project}/**")
	has(t, v.nexus("task", "ls", "--all"),
		"done for codex", "Pages: wiki/queries/free-storage.md", "ready for claude-code")
	has(t, v.nexus("context", "--agent", "claude-code", "--project", "atlas"),
		"Next: Split regions along valleys", "Vector tiles", "kilometres", "(carried 4 days)")
	equal(t, v.files(), before)

	v.nexus("proposal", "approve", first(`^(\w+) pending`, v.nexus("proposal", "ls")))
	v.nexus("undo", first(`(\w{12}) claude-code edit`, v.nexus("log", "-n", "1", "--in", "wiki/projects/atlas.md")))
	has(t, v.read("wiki/projects/atlas.md"), "!miles")
	v.nexus("decision", "resolve", "raster-tiles")
	v.nexus("brief")
	v.clean()

	sources, err := filepath.Glob(v.path("raw/*.md"))
	ok(t, err)
	ok(t, os.WriteFile(sources[0], []byte("changed"), 0o666))
	v.refuses(1, "raw-modified", "", "lint")
}
