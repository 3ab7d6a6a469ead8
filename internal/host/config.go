package host

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"nexus/internal/text/note"
)

// Rewrite returns a file's next bytes. Nil bytes, given or returned, mean no file.
type Rewrite func(data []byte) ([]byte, error)

// Editor adds Nexus's part to a file, and takes it out again.
type Editor struct{ Add, Remove Rewrite }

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

// block keeps text between two marker lines at the end of a file.
func block(begin, end, text string) Editor {
	ours := regexp.MustCompile(`(?s)(\r?\n)?` + regexp.QuoteMeta(begin) + `.*?` + regexp.QuoteMeta(end) + `(\r?\n)?`)
	return Editor{
		Add:    func(data []byte) ([]byte, error) { return replaceBlock(data, ours, "\n"+begin+"\n"+text+end+"\n") },
		Remove: func(data []byte) ([]byte, error) { return replaceBlock(data, ours, "") },
	}
}

func replaceBlock(data []byte, ours *regexp.Regexp, text string) ([]byte, error) {
	if problem := note.NotText(data); problem.Text != "" {
		return nil, errors.New(problem.Text)
	}
	if bytes.Contains(data, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	start, end := len(data), len(data)
	if at := ours.FindIndex(data); at != nil {
		start, end = at[0], at[1]
	}
	switch {
	case start == 0:
		text = strings.TrimLeft(text, "\r\n")
	case text == "" && end < len(data) && data[start-1] != '\n': // the lines around it stay apart
		text = "\n"
	}
	data = slices.Concat(data[:start], []byte(text), data[end:])
	if len(data) == 0 {
		return nil, nil
	}
	return data, nil
}

// serverName is that of Nexus's MCP entry.
const serverName = "nexus"

// Server is an MCP entry.
type Server struct {
	Command string   `json:"command" toml:"command" yaml:"command"`
	Args    []string `json:"args" toml:"args" yaml:"args"`
}

// isForeign reports whether the entry is another program's that also goes by the name nexus.
func (s Server) isForeign() bool { return len(s.Args) == 0 || s.Args[0] != "mcp" }

func (s Server) equals(other Server) bool {
	return s.Command == other.Command && slices.Equal(s.Args, other.Args)
}

var errNameTaken = errors.New("it has another MCP server named nexus; rename that one")

func withoutBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\uFEFF")) }
