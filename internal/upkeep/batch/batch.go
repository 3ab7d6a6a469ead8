// Package batch is apply: several writes, edits, moves, removals and other refactorings as one change.
package batch

import (
	"encoding/json"
	"fmt"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/action"
	"nexus/internal/upkeep/archive"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
	"nexus/internal/upkeep/rename"
)

// MaxOperations bounds one batch.
const MaxOperations = 1000

// Request asks for all of its operations or none.
type Request struct {
	// JSON is an array of operations. Each is its verb's request, with the verb's name as "op".
	JSON json.RawMessage `json:"ops"`
	// Operations are those that a caller has as values, or that Parse has read.
	Operations []Operation `json:"-"`
	change.ZonedOptions
}

// Operation is the request of a verb that a batch can hold.
type Operation struct {
	verb    string
	request interface{ Plan(*change.Plan) error }
}

// Write makes an operation of a write. Here, as in those below, the request's options do not count.
func Write(r edit.WriteRequest) Operation {
	r.ZonedOptions = change.ZonedOptions{}
	return Operation{action.Write.Name, r}
}

// Edit makes an operation of an edit.
func Edit(r edit.Request) Operation {
	r.ZonedOptions = change.ZonedOptions{}
	return Operation{action.Edit.Name, r}
}

// Move makes an operation of a move.
func Move(r refactor.MoveRequest) Operation {
	r.ZonedOptions = change.ZonedOptions{}
	return Operation{action.Move.Name, r}
}

// Remove makes an operation of a removal.
func Remove(r remove.Request) Operation {
	r.ZonedOptions = change.ZonedOptions{}
	return Operation{action.Remove.Name, r}
}

// mergeVerb is not the name of its action, which in the log is that of two clones' merge.
const mergeVerb = "merge"

// Merge makes an operation of a merge of two pages.
func Merge(r refactor.MergeRequest) Operation {
	r.ZonedOptions = change.ZonedOptions{}
	return Operation{mergeVerb, r}
}

// Rename makes an operation of a renaming.
func Rename(r rename.Request) Operation {
	r.ZonedOptions = change.ZonedOptions{}
	return Operation{action.Rename.Name, r}
}

// Archive makes an operation of the end of a page.
func Archive(r archive.Request) Operation {
	r.ZonedOptions = change.ZonedOptions{}
	return Operation{action.Archive.Name, r}
}

// Plan adds the operation to a plan.
func (o Operation) Plan(p *change.Plan) error { return o.request.Plan(p) }

// DependsOnOthers reports whether what the operation does depends on pages that it does not name.
func (o Operation) DependsOnOthers() bool {
	return o.verb != action.Write.Name && o.verb != action.Edit.Name
}

// MarshalJSON writes what Parse reads.
func (o Operation) MarshalJSON() ([]byte, error) {
	fields, err := json.Marshal(o.request)
	if err != nil {
		return nil, err
	}
	afterBrace := fields[1:] // each request has a key that is never left out
	return fmt.Appendf(nil, `{"op":%q,%s`, o.verb, afterBrace), nil
}

// Unsaved implements change.Request.
func (r Request) Unsaved() change.Text {
	text := []byte(r.JSON)
	if text == nil && len(r.Operations) > 0 {
		text, _ = json.Marshal(r.Operations) // texts and flags always encode
	}
	return change.Text{Name: "apply.json", Content: string(text)}
}

// Parsed returns the request with the operations of its JSON.
func (r Request) Parsed() (_ Request, err error) {
	if r.JSON != nil {
		r.Operations, err = Parse(r.JSON)
	}
	if len(r.Operations) > MaxOperations {
		return r, tooMany()
	}
	return r, err
}

func tooMany() error {
	return fault.New(fault.Invalid, "there are over 1,000 operations, which is the limit").
		WithHint("Split them over several calls.")
}

// Plan adds each operation to a plan. An error names the one that failed.
func (r Request) Plan(p *change.Plan) error {
	for i, operation := range r.Operations {
		if err := operation.Plan(p); err != nil {
			return fault.Within(err, "operation %d (%s)", i+1, operation.verb)
		}
	}
	return nil
}
