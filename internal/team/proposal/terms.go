package proposal

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"nexus/internal/change"
	"nexus/internal/text/note"
)

// proposedStep is one file of a proposal, as its note keeps it.
type proposedStep struct {
	Path string `json:"path"`
	// Base is the rev that the file had, and empty if there was none.
	Base string `json:"base"`
	// From and Mended are only in the proposals of the first release.
	From string `json:"from,omitempty"`
	// Text, or Bytes where it is not UTF-8, is the new file. With neither it is removed.
	Text   *string `json:"text,omitempty"`
	Bytes  []byte  `json:"bytes,omitempty"`
	Mended bool    `json:"mended,omitempty"`
}

// The sections of a proposal's note.
const (
	diffHeading  = "\n## Diff\n"
	stepsHeading = "\n## Steps\n"
	// A request has a heading of its own, so that an earlier release refuses what it could only misread.
	requestHeading = "\n## Request\n"
)

// encodeTerms returns the last section of a proposal's note.
func encodeTerms(wanted *change.Plan, request change.Request) (string, error) {
	replay, err := replayOf(request)
	if err != nil {
		return "", err
	}
	if replay == nil {
		encoded, err := json.Marshal(stepsOf(wanted))
		return stepsHeading + note.Fence("json", string(encoded)), err
	}
	replay.Files = wanted.NamedFiles()
	replay.Folders = wanted.Folders()
	encoded, err := json.Marshal(replay)
	return requestHeading + note.Fence("json", string(encoded)), err
}

func stepsOf(wanted *change.Plan) []proposedStep {
	var steps []proposedStep
	for _, s := range wanted.Steps() {
		if !s.Role.IsRequested() { // approval mends and generates anew
			continue
		}
		step := proposedStep{Path: s.Path, Base: change.Rev(s.Old)}
		if s.New != nil && utf8.Valid(s.New) {
			step.Text = new(string(s.New))
		} else {
			step.Bytes = s.New
		}
		steps = append(steps, step)
	}
	return steps
}

// content returns the new file, or nil if it is removed.
func (s proposedStep) content() []byte {
	if s.Text != nil {
		return append([]byte{}, *s.Text...)
	}
	return s.Bytes
}

func (s proposedStep) role() change.Role {
	if s.Mended {
		return change.Mended
	}
	return change.Exact
}

func (s proposedStep) file() change.NamedFile { return change.NamedFile{Path: s.Path, Base: s.Base} }

// sections are the parts of a proposal's note. While it is pending it has terms, as JSON: either steps or a request.
type sections struct {
	// head is the fields, the title and the diff.
	head           string
	steps, request string
}

// split can go by the headings, since no line of a diff starts as one does.
func split(data []byte) sections {
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	text, steps, _ := strings.Cut(text, stepsHeading)
	head, request, _ := strings.Cut(text, requestHeading)
	return sections{head: head, steps: fenced(steps), request: fenced(request)}
}

// fenced returns what stands inside the code block that text is.
func fenced(text string) string {
	_, text, _ = strings.Cut(strings.TrimSpace(text), "\n")
	return text[:strings.LastIndex(text, "\n")+1]
}
