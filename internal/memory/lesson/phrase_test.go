package lesson_test

import (
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/memory/lesson"
)

func TestFindPhrases(t *testing.T) {
	t.Parallel()
	var list []lesson.Phrase
	for _, text := range []string{"raster tiles", "tiles", "красная карта", "..."} {
		list = append(list, lesson.PhraseOf(text))
	}
	phrases := lesson.NewPhrases(list)
	rasterTiles := func(offset int) lesson.Occurrence { return lesson.Occurrence{Phrase: 0, Offset: offset} }
	tiles := func(offset int) lesson.Occurrence { return lesson.Occurrence{Phrase: 1, Offset: offset} }
	type found = []lesson.Occurrence
	for _, row := range []struct {
		name, text string
		want       found
	}{
		{"in any case and inflection", "A Raster TILE", found{rasterTiles(2), tiles(9)}},
		{"in Russian too", "красной картой", found{{Phrase: 2}}},
		{"by phrase, then by place", "tiles, raster tiles", found{rasterTiles(7), tiles(0), tiles(14)}},
		{"after a false start", "raster raster tiles", found{rasterTiles(7), tiles(14)}},
		{"across a line break", "raster\ntiles", found{rasterTiles(0), tiles(7)}},
		{"not across paragraphs", "raster\n\ntiles", found{tiles(8)}},
		{"not across a question", "raster? tiles", found{tiles(8)}},
		{"not with a word between", "raster map tiles", found{tiles(11)}},
		{"not within a word", "textiles...", nil},
	} {
		expect.Equal(t, row.name, phrases.Find(row.text), row.want)
	}
}
