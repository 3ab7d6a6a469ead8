package ingest

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"nexus/internal/document/markup"
	"nexus/internal/fault"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// extractTime bounds the reading of a document whose reader has no limit of its own.
const extractTime = 2 * time.Minute

// reader gets the text out of a document.
type reader func(context.Context) (markup.Text, error)

// extract takes a document's text, or remarks on why there is none. The source is stored either way.
func (s *Source) extract(ctx context.Context, read reader, ifEmpty message.Message) {
	got, err := recovering(ctx, read)
	s.text = note.Tidy(got.Markdown)
	s.title = cmp.Or(note.Tidy(got.Title), s.openingTitle())
	s.gaps = append(s.gaps, got.Gaps...)
	if len(s.text) > maxText {
		s.text = cutAtLine(s.text, maxText)
		s.gaps = append(s.gaps, message.New("the text is cut where a note reaches its limit of 16 MiB"))
	}
	switch {
	case err != nil:
		s.remark = message.New("it cannot be read: %v", err)
	case s.text == "":
		s.remark = ifEmpty
	}
}

// openingTitle returns the heading that the text starts with, if that names the whole.
func (s *Source) openingTitle() string {
	const enoughToTell = 64 << 10
	return note.Unescape(note.Parse([]byte(cutAtLine(s.text, enoughToTell))).TitleOf(s.Name))
}

// cutAtLine returns at most limit bytes of a text, and whole lines if it has any.
func cutAtLine(text string, limit int) string {
	text = text[:min(len(text), limit)]
	if end := strings.LastIndexByte(text, '\n'); end > limit/2 {
		return text[:end]
	}
	return strings.ToValidUTF8(text, "")
}

// recovering runs a reader of hostile input, which may panic.
func recovering(ctx context.Context, read reader) (text markup.Text, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return read(ctx)
}

// abandonable makes a reader of one that cannot be stopped, and might never return.
func abandonable(read func() (markup.Text, error)) reader {
	type outcome struct {
		text markup.Text
		err  error
	}
	return func(ctx context.Context) (markup.Text, error) {
		done := make(chan outcome, 1)
		go func() {
			text, err := recovering(ctx, func(context.Context) (markup.Text, error) { return read() })
			done <- outcome{text, err}
		}()
		select {
		case o := <-done:
			return o.text, o.err
		case <-ctx.Done():
			return markup.Text{}, ctx.Err()
		case <-time.After(extractTime):
			return markup.Text{}, fault.New(fault.Failed, "reading it took over two minutes")
		}
	}
}
