package web

import (
	"strings"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/text/lang"
)

func TestADiffKeepsOneLineBesideEachChange(t *testing.T) {
	got := diffLines(lang.English, "--- a/n.md\n+++ b/n.md\n@@ -1 +1 @@\n far\n near\n-old\n+new\n near\n far\n far\n")
	expect.Equal(t, "the lines", got, []diffLine{
		{"file", "--- a/n.md"},
		{"file", "+++ b/n.md"},
		{"place", "@@ -1 +1 @@"},
		{"", " near"},
		{"removed", "-old"},
		{"added", "+new"},
		{"", " near"},
		{"place", "⋯"},
	})
}

func TestALongDiffSaysThatItIsCut(t *testing.T) {
	got := diffLines(lang.English, strings.Repeat("+line\n", 2*maxDiffLines))
	expect.Equal(t, "the number of lines", len(got), maxDiffLines+1)
	expect.Text(t, got[maxDiffLines].Text, "the diff goes on")
}
