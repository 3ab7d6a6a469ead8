package chatnote_test

import (
	"strings"
	"testing"
	"time"

	"nexus/internal/fixture/expect"
	"nexus/internal/model/chatnote"
	"nexus/internal/text/note"
	"nexus/schema"
)

func TestASourceAndHowItReads(t *testing.T) {
	rules := schema.Default()
	rules.Location = time.FixedZone("", 3*60*60)
	late := time.Date(2026, 3, 1, 22, 0, 0, 0, time.UTC)
	data := chatnote.Chat{
		Key:   chatnote.Key{App: "telegram", ID: "42"},
		Title: "On [[tea]]: yes",
		Turns: []chatnote.Turn{
			{ID: "a1", Speaker: "#one", Time: late, Quote: chatnote.Words("a[0]\n```\na\\[0]\n```")},
			{ID: "b2", Speaker: "Two", Quote: chatnote.Call("Bash: rm *\nls")},
		},
	}.Format(rules)
	n := note.Parse(data)
	expect.Equal(t, "ids", n.Blocks, []string{"a1", "b2"})
	expect.Equal(t, "links and tags", len(n.Links)+len(n.Tags), 0)
	expect.Equal(t, "title", n.Fields.Text("title"), "On ((tea)): yes")
	expect.Equal(t, "day of a turn", chatnote.DateIn(n.Headings[1].Text), "2026-03-02")
	expect.Equal(t, "day of a turn with no time", chatnote.DateIn(n.Headings[2].Text), "")

	plain := string(chatnote.Plain(data))
	expect.Text(t, plain, "\n a[0]\n", "\n a\\[0]\n", "Bash: rm * ls", "!a1")
	expect.Equal(t, "lines", strings.Count(plain, "\n"), strings.Count(string(data), "\n"))
}
