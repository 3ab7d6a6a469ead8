package hosts

import (
	"os"
	"slices"
	"strings"

	"nexus/internal/service"
)

// filePatch is one file of an apply_patch, whose lines start with " ", "-", "+" or "@@".
type filePatch struct {
	verb, path, movedTo string
	lines               []string
}

// parsePatch reads the patch format of Codex, which Hermes takes too.
func parsePatch(text string, absolute func(string) string) (edits []service.ToolEdit) {
	var files []*filePatch
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		header, isHeader := strings.CutPrefix(strings.TrimSpace(line), "*** ")
		verb, path, _ := strings.Cut(header, ": ")
		switch isHeader = isHeader && (len(files) == 0 || line[0] == '*' || files[len(files)-1].verb != "Update File"); {
		case isHeader && slices.Contains([]string{"Add File", "Update File", "Delete File"}, verb):
			files = append(files, &filePatch{verb: verb, path: absolute(strings.TrimSpace(path))})
		case isHeader && verb == "Move File":
			from, to, _ := strings.Cut(path, " -> ")
			files = append(files, &filePatch{verb: "Update File", path: absolute(from), movedTo: absolute(to)})
		case len(files) == 0:
		case isHeader && verb == "Move to":
			files[len(files)-1].movedTo = absolute(strings.TrimSpace(path))
		case !isHeader:
			files[len(files)-1].lines = append(files[len(files)-1].lines, line)
		}
	}
	removal := func([]byte) ([]byte, bool) { return nil, true }
	for _, f := range files {
		switch {
		case f.verb == "Delete File":
			edits = append(edits, service.ToolEdit{Path: f.path, Result: removal})
		case f.movedTo != "":
			edits = append(edits, service.ToolEdit{Path: f.path, Result: removal}, service.ToolEdit{Path: f.movedTo, Result: func([]byte) ([]byte, bool) {
				old, _ := os.ReadFile(f.path) // if it is not there, the patch does not fit
				return f.apply(old)
			}})
		default:
			edits = append(edits, service.ToolEdit{Path: f.path, Result: f.apply})
		}
	}
	return edits
}

func (f *filePatch) apply(old []byte) ([]byte, bool) {
	var lines []string
	if f.verb != "Add File" && len(old) > 0 {
		lines = strings.Split(strings.TrimSuffix(string(old), "\n"), "\n")
	}
	same := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	at := 0
	for rest := f.lines; len(rest) > 0; {
		if anchor, opens := strings.CutPrefix(rest[0], "@@"); opens {
			if i := slices.IndexFunc(lines[at:], func(line string) bool { return same(line, anchor) }); i >= 0 && strings.TrimSpace(anchor) != "" {
				at += i
			}
			rest = rest[1:]
		}
		var before []string
		hunk := rest
		for ; len(rest) > 0 && !strings.HasPrefix(rest[0], "@@"); rest = rest[1:] {
			if !strings.HasPrefix(rest[0], "+") {
				before = append(before, rest[0][min(1, len(rest[0])):])
			}
		}
		if hunk = hunk[:len(hunk)-len(rest)]; len(before) == 0 && len(hunk) > 0 {
			at = len(lines) // lines with nothing around them go to the end
		}
		for at+len(before) <= len(lines) && !slices.EqualFunc(lines[at:at+len(before)], before, same) {
			at++
		}
		if at+len(before) > len(lines) {
			return nil, false
		}
		for _, line := range hunk {
			if added, adds := strings.CutPrefix(line, "+"); adds {
				lines = slices.Insert(lines, at, added)
			} else if strings.HasPrefix(line, "-") {
				lines, at = slices.Delete(lines, at, at+1), at-1
			}
			at++
		}
	}
	return []byte(strings.Join(lines, "\n") + "\n"), true
}
