package agenda

import (
	"strings"

	"nexus/internal/change"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
)

// Journal plans a journal entry into a day's note, outside its generated part. The same text is not added twice.
func Journal(p *change.Plan, file, entry string) error {
	text := note.Paragraphs(entry)
	if text == "" {
		return nil
	}
	heading := lang.Lang(p.Before.Schema.Language).Say("## Journal\n", "## Дневник\n")
	return p.Update(file, change.Generated, func(data []byte) ([]byte, error) {
		own := note.Tidy(string(note.WithoutRegion(data))) + "\n"
		switch {
		case strings.Contains(own, "\n"+text+"\n"):
			return data, nil
		case strings.Contains(own, "\n"+heading):
			return note.AppendBlock(data, text), nil
		}
		return note.AppendBlock(data, heading+text), nil
	})
}
