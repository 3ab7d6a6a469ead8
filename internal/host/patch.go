package host

import (
	"os"
	"slices"
	"strings"

	"nexus/internal/text/lazy"
)

// patchVerb is what the header of an apply_patch does to its file.
type patchVerb string

const (
	addFile    patchVerb = "Add File"
	updateFile patchVerb = "Update File"
	deleteFile patchVerb = "Delete File"
	moveFile   patchVerb = "Move File"
	moveTo     patchVerb = "Move to"
)

// filePatch is one file of an apply_patch, whose lines start with " ", "-", "+" or "@@".
type filePatch struct {
	verb          patchVerb
	path, movedTo string
	lines         []string
}

// parsePatch reads the patch format of Codex, which Hermes takes too.
func parsePatch(text string, absolute func(string) string) (edits []Edit) {
	var files []*filePatch
	current := &filePatch{} // what stands before the first header goes nowhere
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		verb, path, isHeader := current.header(line)
		switch {
		case !isHeader:
			current.lines = append(current.lines, line)
		case verb == addFile, verb == updateFile, verb == deleteFile:
			current = &filePatch{verb: verb, path: absolute(strings.TrimSpace(path))}
			files = append(files, current)
		case verb == moveFile:
			from, to, _ := strings.Cut(path, "->")
			current = &filePatch{verb: updateFile, path: absolute(strings.TrimSpace(from))}
			current.movedTo = absolute(strings.TrimSpace(to))
			files = append(files, current)
		case verb == moveTo:
			current.movedTo = absolute(strings.TrimSpace(path))
		}
	}
	for _, f := range files {
		edits = append(edits, f.edits()...)
	}
	return edits
}

// patchHeader takes the spacing that Hermes does, which is more than Codex.
var patchHeader = lazy.Regexp(`^\*\*\*\s*(\w+)\s+(\w+)(?::\s*(.*))?`)

// header reads a line that follows f's. In an update, one that is indented is a line of context, whatever it says.
func (f *filePatch) header(line string) (verb patchVerb, path string, isHeader bool) {
	m := patchHeader.FindStringSubmatch(strings.TrimSpace(line))
	isContext := f.verb == updateFile && !strings.HasPrefix(line, "*")
	if m == nil || isContext {
		return "", "", false
	}
	return patchVerb(m[1] + " " + m[2]), m[3], true
}

func (f *filePatch) edits() []Edit {
	removal := Edit{Path: f.path, Result: func([]byte) ([]byte, bool) { return nil, true }}
	switch {
	case f.verb == deleteFile:
		return []Edit{removal}
	case f.movedTo == "":
		return []Edit{{Path: f.path, Result: f.apply, IsWhole: f.verb == addFile}}
	}
	arrival := func([]byte) ([]byte, bool) {
		old, _ := os.ReadFile(f.path) // if it is not there, the patch does not fit
		return f.apply(old)
	}
	return []Edit{removal, {Path: f.movedTo, Result: arrival}}
}

func (f *filePatch) apply(old []byte) ([]byte, bool) {
	var p patching
	if f.verb != addFile && len(old) > 0 {
		p.lines = strings.Split(strings.TrimSuffix(string(old), "\n"), "\n")
	}
	startsHunk := func(line string) bool { return strings.HasPrefix(line, "@@") }
	for rest := f.lines; len(rest) > 0; {
		if startsHunk(rest[0]) {
			p.skipTo(rest[0][len("@@"):])
			rest = rest[1:]
		}
		end := slices.IndexFunc(rest, startsHunk)
		if end < 0 {
			end = len(rest)
		}
		if !p.applyHunk(rest[:end]) {
			return nil, false
		}
		rest = rest[end:]
	}
	return []byte(strings.Join(p.lines, "\n") + "\n"), true
}

// patching is a file's lines, and how far the hunks have come in them.
type patching struct {
	lines []string
	at    int
}

func sameLine(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

func (p *patching) skipTo(anchor string) {
	if strings.TrimSpace(anchor) == "" {
		return
	}
	i := slices.IndexFunc(p.lines[p.at:], func(line string) bool { return sameLine(line, anchor) })
	if i >= 0 {
		p.at += i
	}
}

func (p *patching) applyHunk(hunk []string) (fits bool) {
	before := linesBefore(hunk)
	if len(before) == 0 && len(hunk) > 0 {
		p.at = len(p.lines) // lines with nothing around them go to the end
	}
	if !p.find(before) {
		return false
	}
	for _, line := range hunk {
		switch {
		case strings.HasPrefix(line, "-"):
			p.lines = slices.Delete(p.lines, p.at, p.at+1)
		case strings.HasPrefix(line, "+"):
			p.lines = slices.Insert(p.lines, p.at, line[1:])
			p.at++
		default:
			p.at++
		}
	}
	return true
}

// linesBefore returns what a hunk expects the file to say.
func linesBefore(hunk []string) []string {
	var lines []string
	for _, line := range hunk {
		switch {
		case line == "": // an empty line of context that has lost its space
			lines = append(lines, "")
		case !strings.HasPrefix(line, "+"):
			lines = append(lines, line[1:])
		}
	}
	return lines
}

// find moves on to where a run of lines starts.
func (p *patching) find(run []string) bool {
	for ; p.at+len(run) <= len(p.lines); p.at++ {
		if slices.EqualFunc(p.lines[p.at:p.at+len(run)], run, sameLine) {
			return true
		}
	}
	return false
}
