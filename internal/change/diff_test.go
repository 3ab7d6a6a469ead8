package change_test

import (
	"testing"

	"nexus/internal/change"
	"nexus/internal/fixture/expect"
	"nexus/internal/storage/logfile"
)

func TestDiff(t *testing.T) {
	t.Parallel()
	one, two := []byte("one\n"), []byte("two\n")
	for _, row := range []struct {
		name, to      string
		before, after []byte
		want          string
	}{
		{"no change", "f", one, one, ""},
		{"a change", "f", one, two, "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-one\n+two\n"},
		{"a new file", "f", nil, one, "--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+one\n"},
		{"an empty file that goes", "f", []byte{}, nil, "--- a/f\n+++ /dev/null\n"},
		{"a move", "g", one, one, "rename from f\nrename to g\n"},
		{"no text", "f", one, []byte{0xff, 0}, "Binary files a/f and b/f differ\n"},
	} {
		expect.Equal(t, row.name, change.Diff("f", row.to, row.before, row.after), row.want)
	}
}

func TestDescribe(t *testing.T) {
	t.Parallel()
	line := func(kind logfile.Kind, file string) logfile.Change { return logfile.Change{Kind: kind, Path: file} }
	a, b, c := line(logfile.Changed, "a"), line(logfile.Created, "b"), line(logfile.Removed, "c")
	index := line(logfile.Generated, "index")
	for _, row := range []struct {
		name  string
		lines []logfile.Change
		want  string
	}{
		{"two files by name, and the rest by count", []logfile.Change{a, b, c}, "a, b and 1 more"},
		{"a move by both ends", []logfile.Change{{Kind: logfile.Moved, From: "a", Path: "b"}}, "a → b"},
		{"not what Nexus adds", []logfile.Change{a, index}, "a"},
		{"unless that is all", []logfile.Change{index}, "index"},
		{"not an excuse", []logfile.Change{a, line(logfile.Accepted, "b")}, "a"},
	} {
		expect.Equal(t, row.name, change.Describe(row.lines), row.want)
	}
}
