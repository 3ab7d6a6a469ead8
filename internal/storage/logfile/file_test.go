package logfile_test

import (
	"strings"
	"testing"
	"time"

	"nexus/internal/storage/logfile"
)

func entry(id string) *logfile.Entry {
	e := sample()
	e.ID = id
	return e
}

// logOf returns a log with an entry for each id.
func logOf(ids string) (log []byte) {
	for id := range strings.FieldsSeq(ids) {
		log = logfile.Append(log, entry(id))
	}
	return log
}

func idsIn(log []byte) string {
	var ids []string
	for _, e := range logfile.Parse(string(log), time.UTC) {
		ids = append(ids, e.ID)
	}
	return strings.Join(ids, " ")
}

func TestHasGoesByTheWholeID(t *testing.T) {
	log := logOf("one two")
	for id, want := range map[string]bool{"one": true, "two": true, "on": false, "atlas": false} {
		if got := logfile.Has(log, id); got != want {
			t.Errorf("the log has %q: %v, want %v", id, got, want)
		}
	}
}

func TestAMergeHasOursAndThenWhatOnlyTheirsAdded(t *testing.T) {
	for _, c := range []struct{ base, ours, theirs, want string }{
		{"a", "a b", "a c", "a b c"},
		{"a", "a b", "a", "a b"},
		{"a", "a b c", "a c d", "a b c d"},
		{"", "b", "c c", "b c"},
		{"a", "b", "a c", "b c"},
	} {
		merged := logfile.Merge(logOf(c.base), logOf(c.ours), logOf(c.theirs))
		if got := idsIn(merged); got != c.want {
			t.Errorf("from %q, %q and %q: got %q, want %q", c.base, c.ours, c.theirs, got, c.want)
		}
	}
}

func TestWhatOneSideArchivedStaysOutOfAMerge(t *testing.T) {
	base := logOf("a")
	_, rotated := logfile.Rotate(base, "logs", sample().Time)
	rotated = logfile.Append(rotated, entry("b"))
	grown := logOf("a c")
	for side, merged := range map[string][]byte{
		"ours":   logfile.Merge(base, rotated, grown),
		"theirs": logfile.Merge(base, grown, rotated),
	} {
		got := idsIn(merged)
		part := logfile.Part(string(merged))
		if got != "b c" || part != 2 {
			t.Errorf("with %s rotated: got %q in part %d, want b c in part 2", side, got, part)
		}
	}
}

func TestNoEntryIsLaterThanItsArchivesDate(t *testing.T) {
	for days, want := range map[int]string{-5: "2026-03-02", 0: "2026-03-02", 5: "2026-03-07"} {
		now := sample().Time.AddDate(0, 0, days)
		archive, _ := logfile.Rotate(logOf("a"), "logs", now)
		date, named := logfile.ArchiveDate(archive)
		if !named || date.Format(time.DateOnly) != want {
			t.Errorf("rotated on %s: got %s, want the date %s", now.Format(time.DateOnly), archive, want)
		}
	}
	for _, other := range []string{"logs/log-2026-03-02.md", "logs/log-notes.md", "log.md"} {
		if date, named := logfile.ArchiveDate(other); named {
			t.Errorf("%s has the date %v, want none", other, date)
		}
	}
}

func TestTheNextLogKeepsThePreambleAndNamesTheLastArchive(t *testing.T) {
	log := []byte("# Журнал\n\nBy the owner.\n")
	for _, part := range []string{"2", "3"} {
		archive, next := logfile.Rotate(logfile.Append(log, sample()), "logs", sample().Time)
		want := "# Журнал\n\nBy the owner.\n\nPart " + part + ". Earlier entries: `" + archive + "`\n"
		if string(next) != want {
			t.Errorf("after %q: got %q, want %q", log, next, want)
		}
		log = next
	}
}

func TestRepairPutsEntriesBackWhole(t *testing.T) {
	a := entry("a").Format()
	b := entry("b").Format()
	for name, damaged := range map[string]string{
		"dropped":          a,
		"edited":           a + "\n" + strings.Replace(b, "wiki/a.md", "wiki/forged.md", 1),
		"in git's markers": "<<<<<<< HEAD\n" + a + "=======\n" + b + ">>>>>>> theirs\n",
	} {
		got := logfile.Repair([]byte(damaged), logfile.Parse(b, time.UTC))
		if want := a + "\n" + b; string(got) != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestAnotherToolsEntryIsRestoredAsItStood(t *testing.T) {
	const foreign = "## 2026-01-02 — Read a paper\nIn *its* own words.\n"
	got := logfile.Restore([]byte("# Log\n"), logfile.Parse(foreign+"\n\n", time.UTC))
	if want := "# Log\n\n" + foreign; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
