// Package fault holds the two ways in which Nexus reports trouble: an Error
// stops a command, and a Finding describes something wrong in a file.
//
// Both carry their text as the command line words it, and the parts from which any other door words it anew.
package fault

import (
	"errors"
	"slices"
	"strings"

	"nexus/internal/text/message"
)

// Code says what kind of refusal or failure an Error is. It is also a target for errors.Is.
type Code string

// The codes are part of the command line's contract, as are their exit codes.
const (
	Usage    Code = "usage"
	NotFound Code = "not_found"
	Denied   Code = "denied"
	Invalid  Code = "invalid"
	Conflict Code = "conflict"
	Busy     Code = "busy"
	Failed   Code = "failed"
)

func (c Code) Error() string { return string(c) }

// Exit returns the process exit code for c.
func (c Code) Exit() int {
	switch c {
	case Usage:
		return 2
	case NotFound:
		return 3
	case Denied:
		return 4
	case Invalid:
		return 5
	case Conflict:
		return 6
	case Busy:
		return 7
	default:
		return 8
	}
}

// Error is a refusal or failure: what went wrong, and what to do next.
type Error struct {
	Code     Code      `json:"code"`
	Message  string    `json:"message"`
	Hint     string    `json:"hint"`
	Findings []Finding `json:"findings,omitempty"`

	what   message.Message
	advice []message.Message
	cause  error
}

// New returns an Error. The format and its parts are as for message.New.
func New(code Code, format string, parts ...any) *Error {
	what := message.New(format, parts...)
	return &Error{Code: code, Message: what.String(), what: what}
}

// WithHint returns the Error with one more piece of advice. A door leaves out a piece that names a flag which it lacks.
func (e *Error) WithHint(format string, parts ...any) *Error {
	hinted := *e
	hinted.advice = append(slices.Clip(e.advice), message.New(format, parts...))
	hinted.Hint = hinted.hintIn(message.Voice{})
	return &hinted
}

func (e *Error) hintIn(v message.Voice) string {
	hint := ""
	for _, piece := range e.advice {
		switch {
		case !piece.CanBeFollowed(v):
		case hint == "":
			hint = piece.In(v)
		case strings.HasSuffix(hint, "."):
			hint += " " + piece.In(v)
		default: // it ends in a path or a command
			hint += "\n" + piece.In(v)
		}
	}
	return hint
}

// In words what went wrong, so that an Error can be a part of another message.
func (e *Error) In(v message.Voice) string { return e.what.In(v) }

// WordedIn returns the Error as a door words it.
func (e *Error) WordedIn(v message.Voice) *Error {
	worded := *e
	worded.Message = e.In(v)
	worded.Hint = e.hintIn(v)
	worded.Findings = WordedIn(e.Findings, v)
	return &worded
}

func (e *Error) Error() string { return e.Message }

// Is reports whether target is the Error's Code.
func (e *Error) Is(target error) bool { return target == e.Code }

// Unwrap returns the error that From was given, such as context.Canceled.
func (e *Error) Unwrap() error { return e.cause }

// From returns the Error in err's chain. Any other error came from the disk,
// git or the network, and becomes Failed.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	failure := New(Failed, "%v", err)
	failure.cause = err
	return failure
}

// Is reports whether err is an Error with the given code.
func Is(err error, code Code) bool {
	return err != nil && From(err).Code == code
}

// Within says where err arose by putting a label before its message.
func Within(err error, format string, parts ...any) *Error {
	labelled := *From(err)
	labelled.what = message.New("%s: %s", message.New(format, parts...), labelled.what)
	labelled.Message = labelled.what.String()
	return &labelled
}
