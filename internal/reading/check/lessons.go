package check

import (
	"slices"
	"strings"

	"nexus/internal/memory/lesson"
	"nexus/internal/text/note"
	"nexus/vault"
)

// correction is one wrong phrase of a lesson.
type correction struct {
	lesson.Lesson
	wrong  string
	phrase lesson.Phrase
}

func (r *run) readCorrections() (all []correction) {
	for _, l := range lesson.Corrections(r.Snapshot) {
		for _, wrong := range l.Wrong {
			all = append(all, correction{l, wrong, lesson.PhraseOf(wrong)})
		}
	}
	return all
}

func (r *run) readPhrases() *lesson.Phrases {
	phrases := make([]lesson.Phrase, len(r.corrections()))
	for i, l := range r.corrections() {
		phrases[i] = l.phrase
	}
	return lesson.NewPhrases(phrases)
}

func corrected(c *checker, f *vault.File) {
	if len(c.corrections()) == 0 || !c.speaksNow(f) {
		return
	}
	if c.cleared.had(f) {
		c.cleared.keep(f)
		return
	}
	text := ownText(f)
	found := c.phrases().Find(text)
	if len(found) == 0 {
		c.cleared.keep(f)
	}
	for _, o := range oncePerLine(text, found) {
		l := c.corrections()[o.Phrase]
		line, _, _ := strings.Cut(text[o.Offset:], "\n")
		quotesLesson := strings.Contains(line, l.Text)
		if quotesLesson || !l.Covers(f.Path) {
			continue
		}
		at := atLine(f.Path, 1+strings.Count(text[:o.Offset], "\n")).about(l.wrong)
		c.report(at, "it says %q, which was corrected: %s", l.wrong, note.Clip(l.Text, 300))
	}
}

// oncePerLine moves each occurrence to the start of its line, and drops those that repeat the one before.
func oncePerLine(text string, found []lesson.Occurrence) []lesson.Occurrence {
	for i, o := range found {
		found[i].Offset = strings.LastIndexByte(text[:o.Offset], '\n') + 1
	}
	return slices.Compact(found)
}

// ownText returns a note with its generated part blanked, so that lines keep their numbers.
func ownText(f *vault.File) string {
	data, _ := f.Read() // the unreadable rule reports a failure
	text := string(data)
	region, hasRegion := note.Region(data)
	if !hasRegion {
		return text
	}
	if !strings.Contains(text, region) { // a region comes with LF
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	blank := strings.Repeat("\n", strings.Count(region, "\n"))
	return strings.Replace(text, region, blank, 1)
}
