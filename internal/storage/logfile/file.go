package logfile

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
)

// MaxBytes is the size past which the log moves into an archive. Every commit
// stores the live log again, so its size bounds the cost of a write.
const MaxBytes = 128 << 10

// Append adds an entry to the text of a log.
func Append(log []byte, e *Entry) []byte {
	if len(log) == 0 {
		log = []byte("# Log\n")
	}
	return note.AppendBlock(log, e.Format())
}

// Has reports whether the text of a log holds the entry with this id.
func Has(log []byte, id string) bool {
	return strings.Contains(string(log), separator+"id `"+id+"`")
}

var partLine = lazy.Regexp(`(?m)^Part (\d+)\. Earlier entries: .*\s*`)

// Part returns which part of the log a file is, counting from 1. It orders
// archives that were closed on the same day.
func Part(log string) int {
	if m := partLine.FindStringSubmatch(log[:min(len(log), maxPreamble+200)]); m != nil {
		part, _ := strconv.Atoi(m[1])
		return part
	}
	return 1
}

const maxPreamble = 2 << 10

// Rotate names the archive that a full log moves to, and returns the start of
// the next log. No entry in an archive is later than the date in its name.
func Rotate(log []byte, folder string, now time.Time) (archive string, next []byte) {
	text := strings.TrimPrefix(string(log), "\uFEFF")
	last := now.Format(time.DateOnly)
	preamble := len(text)
	for _, e := range Parse(text, now.Location()) {
		last = max(last, e.Time.Format(time.DateOnly))
		preamble -= len(e.text)
	}
	archive = path.Join(folder, fmt.Sprintf("log-%s-%s.md", last, note.Rev(log)[:8]))
	start := "# Log\n"
	if preamble > 0 && preamble <= maxPreamble {
		start = partLine.ReplaceAllString(text[:preamble], "")
	}
	pointer := fmt.Sprintf("Part %d. Earlier entries: %s", Part(text)+1, note.Code(archive))
	return archive, note.AppendBlock([]byte(start), pointer)
}

// ArchiveDate returns the date in the name that Rotate gave an archive.
func ArchiveDate(archive string) (time.Time, bool) {
	name := strings.TrimPrefix(path.Base(archive), "log-")
	date, err := time.Parse(time.DateOnly, name[:min(len(name), len(time.DateOnly))])
	return date, err == nil && len(name) == len("2006-01-02-12345678.md")
}

// Restore adds entries to a log as they stood in the file that they were read from.
func Restore(log []byte, entries []Entry) []byte {
	if len(entries) == 0 {
		return log
	}
	texts := make([]string, len(entries))
	for i, e := range entries {
		if e.Foreign {
			texts[i] = strings.TrimRight(e.text, " \t\r\n") + "\n"
		} else {
			texts[i] = e.Format()
		}
	}
	return note.AppendBlock(log, strings.Join(texts, "\n"))
}

// Merge joins two versions of a log that grew from base: ours, then each entry
// that only theirs has. Entries that one side moved into an archive stay there.
func Merge(base, ours, theirs []byte) []byte {
	if Part(string(theirs)) > Part(string(ours)) {
		ours, theirs = theirs, ours
	}
	known := map[string]bool{}
	for _, log := range [][]byte{base, ours} {
		for _, e := range Parse(string(log), time.UTC) {
			known[e.ID] = true
		}
	}
	var missing []Entry
	for _, e := range Parse(string(theirs), time.UTC) {
		if !known[e.ID] {
			missing = append(missing, e)
			known[e.ID] = true
		}
	}
	return Restore(ours, missing)
}

// Repair takes git's conflict markers and the damaged versions of entries out of
// a log, and adds those entries whole.
func Repair(log []byte, entries []Entry) []byte {
	text := string(log)
	for _, e := range Parse(text, time.UTC) {
		if slices.ContainsFunc(entries, func(whole Entry) bool { return whole.ID == e.ID }) {
			text = strings.Replace(text, e.text, "", 1)
		}
	}
	return Restore(conflictMarker.ReplaceAll([]byte(text), nil), entries)
}

var conflictMarker = lazy.Regexp(`(?m)^(<{7} .*|={7}|>{7} .*|\|{7} .*)\r?\n`)
