package nexus

import (
	"nexus/internal/fault"
	"nexus/internal/text/message"
	"nexus/lint"
)

// The kinds of error, for errors.Is. They match the exit codes 2 to 8 of the command line.
var (
	// ErrUsage is a request that makes no sense, or a change with no agent.
	ErrUsage error = fault.Usage
	// ErrNotFound is a vault, page, heading or text that is not there.
	ErrNotFound error = fault.NotFound
	// ErrDenied is a change outside the agent's zones, or by an agent that is unknown or paused.
	ErrDenied error = fault.Denied
	// ErrInvalid is a change that breaks the schema or a limit.
	ErrInvalid error = fault.Invalid
	// ErrConflict is a stale Base, or a file that exists. Read the page again.
	ErrConflict error = fault.Conflict
	// ErrBusy is a lock that was not given up in 30 seconds, or a merge under way. Try later.
	ErrBusy error = fault.Busy
	// ErrFailed is trouble with the disk or git, or a context that ended. errors.Is finds the cause too.
	ErrFailed error = fault.Failed
)

// Error is a refusal or a failure. Its words may change between releases, and its kind does not.
type Error struct {
	// Message says what went wrong.
	Message string
	// Hint says what to do about it, and where the text of a refused change is kept. It may be empty.
	Hint string
	// Findings are the faults for which a change was invalid.
	Findings []lint.Finding

	cause error
}

func (e *Error) Error() string { return e.Message }

// Unwrap is how errors.Is reaches the error's kind and cause.
func (e *Error) Unwrap() error { return e.cause }

func public(err error) error {
	if err == nil {
		return nil
	}
	worded := fault.From(err).WordedIn(voice)
	return &Error{
		Message:  worded.Message,
		Hint:     worded.Hint,
		Findings: fault.Plain[lint.Finding](worded.Findings),
		cause:    worded,
	}
}

// voice names the fields of this package where the command line names flags.
var voice = message.Voice{Door: goFields{}}

type goFields struct{ message.CommandLine }

var fieldOfFlag = map[message.Flag]string{
	"agent": "Agent", "project": "Project", "propose": "Propose", "base": "Base", "force": "Force",
	"replace": "Replace", "all": "All", "with": "With", "append": "Append", "section": "Section",
	"set": "Set", "unset": "Unset", "add": "Add", "remove": "Remove",
	"did": "Did", "decided": "Decided", "rejected": "Rejected", "next": "Next",
}

func (goFields) Flag(f message.Flag) (string, bool) {
	field, offered := fieldOfFlag[f]
	return field, offered
}

func (d goFields) Switch(s message.Switch) (string, bool) {
	field, offered := d.Flag(message.Flag(s))
	return "Set " + field, offered
}
