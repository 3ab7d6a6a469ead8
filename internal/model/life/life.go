// Package life says what a page's status means: whether the page is still worked on, and whether it still holds.
package life

import "nexus/internal/text/filename"

// Stage is how far a page has come.
type Stage uint8

// The stages.
const (
	Open      Stage = iota // any status that is not listed, and none
	Accepted               // agreed on, and still worked from
	Finished               // its work is done, and what it says holds
	Withdrawn              // kept for the record, and no longer true
)

var stages = map[string]Stage{
	"accepted":   Accepted,
	"done":       Finished,
	"completed":  Finished,
	"archived":   Withdrawn,
	"cancelled":  Withdrawn,
	"deprecated": Withdrawn,
	"rejected":   Withdrawn,
	"superseded": Withdrawn,
}

// Of returns the stage that a status stands for, in any case.
func Of(status string) Stage { return stages[filename.Fold(status)] }

// IsSettled reports whether the page's question is closed, one way or another.
func (s Stage) IsSettled() bool { return s != Open }

// IsWorkedFrom reports whether the page still tells anyone what to do.
func (s Stage) IsWorkedFrom() bool { return s == Open || s == Accepted }

// Holds reports whether what the page says is still taken to be true.
func (s Stage) Holds() bool { return s != Withdrawn }
