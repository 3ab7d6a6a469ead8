package change

import (
	"strings"

	"nexus/internal/fault"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// Rev returns the rev of a file's bytes, or "" for no file.
func Rev(data []byte) string {
	if data == nil {
		return ""
	}
	return note.Rev(data)
}

// CheckBase refuses a change that was made from another version of a file than
// the one that the plan started from. An empty base allows any.
func (p *Plan) CheckBase(file, base string) error {
	base = strings.ToLower(strings.TrimSpace(base))
	if base == "" {
		return nil
	}
	s, err := p.step(file)
	if err != nil {
		return err
	}
	data := p.Origin(s).Old
	switch {
	case !isRev(base):
		return fault.New(fault.Usage, "%q is not a rev", base).
			WithHint("Pass the rev that %s gave, or its first 7 characters or more.", message.Verb("read"))
	case data == nil:
		return fault.New(fault.Conflict, "%s is gone since you read it", file).
			WithHint("See %s.", message.Verb("log").With("in", file)).
			WithHint("To create it anew, leave out %s.", message.Flag("base"))
	case !note.SameRev(note.Rev(data), base):
		return fault.New(fault.Conflict, "%s has changed since you read it at rev %s", file, note.ShortRev(base)).
			WithHint("Read it again, and make your change to what it says now.")
	}
	return nil
}

func isRev(text string) bool {
	const shortest, whole = 7, 40
	isHex := strings.Trim(text, "0123456789abcdef") == ""
	return isHex && shortest <= len(text) && len(text) <= whole
}
