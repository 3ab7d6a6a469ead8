package reference_test

import (
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/model/reference"
	"nexus/internal/text/note"
)

func TestEachKindOfReferenceIsFoundRewrittenAndMayBeTaken(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"[[talk]]\n":                     "[[speech]]\n",
		"---\nsources: [talk]\n---\n":    "---\nsources: [speech]\n---\n",
		"---\ndepends_on: [talk]\n---\n": "---\ndepends_on: [speech]\n---\n",
	} {
		v := testvault.English(t)
		v.Save("raw/talks/talk.md", "words")
		v.Save("wiki/a.md", text)
		snap := v.Snapshot()
		page := snap.File("wiki/a.md")
		expect.Equal(t, "references", len(reference.All(snap, page)), 1)
		toSpeech := func(note.Link) note.Retarget { return note.Retarget{Name: "speech"} }
		expect.Equal(t, "the text", string(testvault.Must(reference.Rewrite(snap, page, []byte(text), toSpeech))), want)
		expect.Equal(t, "taken by a nearer file", reference.WouldTakeAny(snap, "talk.md"), true)
		expect.Equal(t, "taken by a farther one", reference.WouldTakeAny(snap, "raw/talks/old/talk.md"), false)
		expect.Equal(t, "taken for good", reference.WouldTakeFixed(snap, "talk.md"), false)
	}
}
