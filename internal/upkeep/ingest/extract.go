package ingest

import (
	"context"
	"fmt"
	"time"

	"nexus/internal/fault"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

const extractTime = time.Minute

// extracted is what a parser got out of a document.
type extracted struct{ title, text string }

// extract takes a document's text, or remarks on why there is none. The source is stored either way.
func (s *Source) extract(ctx context.Context, parse func() (extracted, error), ifEmpty message.Message) {
	got, err := contain(ctx, parse)
	s.title = note.Tidy(got.title)
	s.text = note.Tidy(got.text)
	switch {
	case err != nil:
		s.remark = message.New("it cannot be read: %v", err)
	case s.text == "":
		s.remark = ifEmpty
	}
}

// contain runs a parser of hostile input, which may panic or never return.
func contain(ctx context.Context, parse func() (extracted, error)) (extracted, error) {
	type outcome struct {
		got extracted
		err error
	}
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- outcome{err: fmt.Errorf("%v", cause)}
			}
		}()
		got, err := parse()
		done <- outcome{got, err}
	}()
	select {
	case o := <-done:
		return o.got, o.err
	case <-ctx.Done():
		return extracted{}, ctx.Err()
	case <-time.After(extractTime):
		return extracted{}, fault.New(fault.Failed, "reading it took over a minute")
	}
}
