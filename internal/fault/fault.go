// Package fault holds the two ways in which Nexus reports trouble: an Error
// stops a command, and a Finding describes something wrong in a file.
package fault

import (
	"errors"
	"fmt"
	"strings"
)

// Code says what kind of refusal or failure an Error is.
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
}

// New returns an Error with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// WithHint adds a sentence to the hint and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	if strings.HasSuffix(e.Hint, ".") {
		e.Hint += " "
	} else if e.Hint != "" { // it ends in a path or a command
		e.Hint += "\n"
	}
	e.Hint += fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string { return e.Message }

// From returns the Error in err's chain. Any other error came from the disk,
// git or the network, and becomes Failed.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{Code: Failed, Message: err.Error()}
}

// Is reports whether err is an Error with the given code.
func Is(err error, code Code) bool {
	return err != nil && From(err).Code == code
}

// Within says where err arose by putting a label before its message.
func Within(label string, err error) *Error {
	e := *From(err)
	e.Message = label + ": " + e.Message
	return &e
}
