package main

import (
	"encoding/json"
	"fmt"
	"os"

	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/service"
	"nexus/internal/text/message"
)

func (a *app) encode(value any) error {
	encoder := json.NewEncoder(a.out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// show prints an answer as JSON, or as the text that describes it.
func show[T any](a *app, text func(T) present.Text) func(T, error) error {
	return func(answer T, err error) error {
		if err != nil {
			return err
		}
		if a.json {
			return a.encode(answer)
		}
		return a.print(text(answer))
	}
}

func (a *app) print(t present.Text) error {
	_, _ = a.out.WriteString(t.Result.String()) // Flush reports the error
	err := a.out.Flush()
	a.note(t.Remarks.String())
	return err
}

func (a *app) changed(r service.Result, err error) error { return show(a, present.Change)(r, err) }

func (a *app) note(text string) { fmt.Fprint(os.Stderr, text) }

func (a *app) fail(err error) {
	if a.json {
		_ = a.encode(struct { // the exit code still tells
			Error *fault.Error `json:"error"`
		}{fault.From(err)})
		return
	}
	a.note("nexus: " + present.Refusal(err, message.Voice{}))
}
