package host

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// Rewrite returns a file's next bytes. Nil bytes, given or returned, mean no file.
type Rewrite func(data []byte) ([]byte, error)

// Editor adds Nexus's part to a file, and takes it out again.
type Editor struct {
	Add, Remove Rewrite
	// IsLocal marks a file that stays out of git, and HoldsSecrets one whose other lines are never shown.
	IsLocal, HoldsSecrets bool
}

// wholeFile is for a file that is Nexus's alone.
func wholeFile(text string) Editor {
	return Editor{
		Add:    func([]byte) ([]byte, error) { return []byte(text), nil },
		Remove: func([]byte) ([]byte, error) { return nil, nil },
	}
}

func markdownBlock(text string) Editor {
	return block("<!-- nexus connect: begin -->", "<!-- nexus connect: end -->", text)
}

// The lines around Nexus's part of a file whose comments start with a hash.
const beginComment, endComment = "# nexus connect: begin", "# nexus connect: end"

// block keeps text between two marker lines at the end of a file.
func block(begin, end, text string) Editor {
	const lineEnd = `(\r?\n)?`
	ours := regexp.MustCompile(`(?s)` + lineEnd + regexp.QuoteMeta(begin) + `.*?` + regexp.QuoteMeta(end) + lineEnd)
	marked := "\n" + begin + "\n" + text + end + "\n"
	return Editor{
		Add:    func(data []byte) ([]byte, error) { return replaceBlock(data, ours, marked) },
		Remove: func(data []byte) ([]byte, error) { return replaceBlock(data, ours, "") },
	}
}

// replaceBlock puts text in the place of what ours matches, or else at the end.
func replaceBlock(data []byte, ours *regexp.Regexp, text string) ([]byte, error) {
	if problem := note.NotText(data); problem.Text != "" {
		return nil, fault.New(fault.Invalid, "%s", message.Stored(problem.Text))
	}
	start, end := len(data), len(data)
	if at := ours.FindIndex(data); at != nil {
		start, end = at[0], at[1]
	}
	before, after := data[:start], data[end:]
	wouldJoinLines := text == "" && len(after) > 0 && !bytes.HasSuffix(before, []byte("\n"))
	switch {
	case len(before) == 0:
		text = strings.TrimLeft(text, "\r\n")
	case wouldJoinLines:
		text = "\n"
	}
	if bytes.Contains(data, []byte("\r\n")) {
		text = withCRLF(text)
	}
	data = slices.Concat(before, []byte(text), after)
	if len(data) == 0 {
		return nil, nil
	}
	return data, nil
}

func withoutBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\uFEFF")) }

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
