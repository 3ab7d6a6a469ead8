package pdf

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"nexus/internal/fixture/expect"
)

// A word is a run of letters and digits, or one character of Chinese or Japanese.
var word = regexp.MustCompile(`[\x{3000}-\x{9fff}]|[^\PL\x{3000}-\x{9fff}]+|\pN+`)

func wordsOf(text string) []string {
	return word.FindAllString(strings.ToLower(norm.NFKC.String(text)), -1)
}

func TestRealFilesKeepTheWordsThatPdftotextFinds(t *testing.T) {
	skipIfShort(t)
	folder := os.Getenv("NEXUS_TEST_PDFS")
	if folder == "" {
		t.Skip("set NEXUS_TEST_PDFS to a folder of PDFs, and install pdftotext, as .ci/run does")
	}
	files, _ := filepath.Glob(filepath.Join(folder, "*.pdf"))
	expect.Equal(t, "there are some in "+folder, len(files) > 0, true)
	for _, file := range files {
		reference, err := exec.Command("pdftotext", file, "-").Output()
		expect.Refusal(t, err, "")
		data, err := os.ReadFile(file)
		expect.Refusal(t, err, "")
		text, err := Read(t.Context(), data, "")
		expect.Refusal(t, err, "")

		ours := map[string]int{}
		for _, w := range wordsOf(text.Markdown) {
			ours[w]++
		}
		wanted, kept := wordsOf(string(reference)), 0
		for _, w := range wanted {
			if ours[w] > 0 {
				ours[w]--
				kept++
			}
		}
		t.Logf("%s: %.2f%% of %d words", filepath.Base(file), 100*float64(kept)/float64(len(wanted)), len(wanted))
		expect.Equal(t, file+" keeps 97%", 100*kept >= 97*len(wanted), true)
	}
}
