package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/tidwall/gjson"
)

// object is one of JSON, by its keys. Its texts are parts of what it was parsed from.
type object = map[string]gjson.Result

// lineFormat is the reading of one transcript that has an object on each line.
type lineFormat interface {
	// take reports whether the line is of a known kind.
	take(line object) bool
	finish(file string) *Conversation
}

// formatOf returns nil unless a line, which may be cut off, is of one format alone.
func formatOf(line []byte) lineFormat {
	if !bytes.HasPrefix(line, []byte("{")) {
		return nil
	}
	switch start := gjson.ParseBytes(line).Map(); {
	case isOfCodex(start):
		return newCodexLog()
	case isOfGemini(start):
		return newGeminiLog()
	case isOfClaudeCode(start):
		return newClaudeCodeLog()
	}
	return nil
}

func (r *Reader) readLines(text *bufio.Reader, format lineFormat) error {
	var line []byte
	for {
		var err error
		line, err = nextLine(text, line[:0])
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		r.takeLine(bytes.TrimSpace(line), format)
		if err != nil {
			return r.take(format.finish(r.file))
		}
	}
}

// nextLine appends one to a buffer, or as much of it as a message may have.
func nextLine(text *bufio.Reader, line []byte) ([]byte, error) {
	for {
		part, err := text.ReadSlice('\n')
		line = append(line, part[:min(len(part), maxMessage-len(line))]...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func (r *Reader) takeLine(line []byte, format lineFormat) {
	switch {
	case len(line) == 0:
	case line[0] != '{' || !json.Valid(line):
		r.Skipped.Lines++
	case !format.take(gjson.ParseBytes(line).Map()):
		r.Skipped.Turns++
	}
}
