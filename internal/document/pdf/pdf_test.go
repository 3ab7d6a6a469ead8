package pdf

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/sample"
	"nexus/internal/text/note"
)

func skipIfShort(t testing.TB) {
	if testing.Short() {
		t.Skip("PDFium takes long to compile")
	}
}

func TestEachPageHasAMarkerAndItsWordsStayWords(t *testing.T) {
	skipIfShort(t)
	file := sample.PDF(sample.Lines("Kilns", "=", "# not a heading [[or link]]"), "", sample.Drawing,
		sample.Lines("Last"))
	text, err := Read(t.Context(), []byte(file), "")
	expect.Refusal(t, err, "")
	expect.Equal(t, "the text", text.Markdown,
		"## p. 1\n\nKilns\n\\=\n\\# not a heading \\[\\[or link\\]\\]\n\n## p. 4\n\nLast\n\n")
	expect.Equal(t, "a citation finds its page", note.Parse([]byte(text.Markdown)).HasAnchor("p. 4"), true)
	expect.Equal(t, "the gaps", fmt.Sprint(text.Gaps), "[these pages give no text, and may be scans: 3]")
}

func TestALongDocumentIsReadToItsEnd(t *testing.T) {
	skipIfShort(t)
	text, err := Read(t.Context(), []byte(sample.PDF(slices.Repeat([]string{sample.Lines("word")}, 1000)...)), "")
	expect.Refusal(t, err, "")
	expect.Equal(t, "pages", strings.Count(text.Markdown, "word"), 1000)
	expect.Text(t, fmt.Sprint(text.Gaps), "the stamp on a scan")
}

func TestWhatIsTypedIntoAFormIsRead(t *testing.T) {
	skipIfShort(t)
	// The second page's content, which is object 6, is what the field shows.
	const field = "/Annots[<</Subtype/Widget/FT/Tx/F 4/Rect[0 0 300 300]/AP<</N 6 0 R>>>>]/MediaBox"
	file := strings.Replace(sample.PDF(sample.Lines("Name:"), sample.Lines("", "Alice")), "/MediaBox", field, 1)
	file = strings.Replace(file, "6 0 obj\n<<", "6 0 obj\n<</BBox[0 0 300 300]", 1)
	text, err := Read(t.Context(), []byte(file), "")
	expect.Refusal(t, err, "")
	expect.Text(t, text.Markdown, "## p. 1\n\nName:\nAlice\n")
}

func TestWhatIsNoPDFIsRefused(t *testing.T) {
	skipIfShort(t)
	_, err := Read(t.Context(), []byte("%PDF-1.4\ntorn"), "")
	expect.Refusal(t, err, fault.Invalid, "is damaged")
}

func TestACancelledReadingStops(t *testing.T) {
	skipIfShort(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Read(ctx, []byte(sample.PDF(sample.Lines("word"))), "")
	expect.Equal(t, fmt.Sprint(err), errors.Is(err, context.Canceled), true)
}

func TestLinesAreMended(t *testing.T) {
	expect.Equal(t, "the lines", markdownLines("hy\ufffephen  ﬁne\r\n\r\nnext"), "hyphen fine\nnext\n")
}

func TestAFontWithNoLettersIsToldOf(t *testing.T) {
	var pages pageTexts
	pages.add(1, page{text: "Plain words, with one \uf0b7 bullet"})
	pages.add(2, page{text: strings.Repeat("\x04\x05a", 10)})
	expect.Text(t, fmt.Sprint(pages.gaps()), "which letters they draw: 2]")
}

func TestADamagedCacheIsCleared(t *testing.T) {
	if testing.Short() || os.Getenv("NEXUS_TEST_ALL") == "" {
		t.Skip("this compiles PDFium twice; set NEXUS_TEST_ALL=1 to run it")
	}
	cache := Cache(filepath.Join(t.TempDir(), "pdfium"))
	compile := func() (kept []string) {
		pool, err := cache.compile()
		expect.Refusal(t, err, "")
		expect.Refusal(t, pool.Close(), "")
		kept, _ = filepath.Glob(filepath.Join(string(cache), "*", "*"))
		return kept
	}
	kept := compile()
	expect.Equal(t, "something is kept", len(kept) > 0, true)
	for _, file := range kept {
		expect.Refusal(t, os.Truncate(file, 1000), "")
	}
	expect.Equal(t, "what is kept of the damaged one", compile(), nil)
}

func BenchmarkPages(b *testing.B) {
	for _, pages := range []int{100, 1000} {
		file := []byte(sample.PDF(slices.Repeat([]string{sample.Lines("word")}, pages)...))
		b.Run(fmt.Sprint(pages), func(b *testing.B) {
			for b.Loop() {
				_, _ = Read(b.Context(), file, "")
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	skipIfShort(f)
	f.Add([]byte(sample.PDF(sample.Lines("[[a]] #b", "---"), sample.Drawing)))
	f.Fuzz(func(t *testing.T, file []byte) {
		text, _ := Read(t.Context(), file, "")
		parsed := note.Parse([]byte(text.Markdown))
		if !utf8.ValidString(text.Markdown) || len(parsed.Links)+len(parsed.Tags) > 0 {
			t.Errorf("%q is not plain text", text.Markdown)
		}
	})
}
