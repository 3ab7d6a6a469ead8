package nudge

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nexus/internal/parallel"
	"nexus/internal/text/note"
	"nexus/internal/text/words"
	"nexus/vault"
)

const (
	// Only the start of the newest pages is read for the names of others.
	pagesRead = 100
	bytesRead = 64 << 10
	// A shorter name is too often an ordinary word.
	minNameLetters = 4
	maxNameWords   = 6
)

// mentions returns each recent page with the pages whose title or alias it holds.
func mentions(pages []*vault.File) []pair {
	names := indexNames(pages)
	recent := newest(pages, pagesRead)
	found := make([][]pair, len(recent))
	parallel.Each(len(recent), func(i int) { found[i] = names.mentionedIn(recent[i]) })
	return slices.Concat(found...)
}

func newest(pages []*vault.File, n int) []*vault.File {
	updated := make(map[*vault.File]int64, len(pages)) // or each comparison would parse two dates
	for _, page := range pages {
		updated[page] = page.Updated().Unix()
	}
	sorted := slices.Clone(pages)
	slices.SortStableFunc(sorted, func(a, b *vault.File) int { return cmp.Compare(updated[b], updated[a]) })
	return sorted[:min(len(sorted), n)]
}

func namesOf(page *vault.File) []string {
	return append([]string{page.Title()}, page.List("aliases")...)
}

// nameIndex finds pages by the stems of their names.
type nameIndex struct {
	pages      map[string][]*vault.File
	firstTerms map[string]bool
}

func indexNames(pages []*vault.File) nameIndex {
	index := nameIndex{pages: map[string][]*vault.File{}, firstTerms: map[string]bool{}}
	for _, page := range pages {
		for _, name := range namesOf(page) {
			terms := words.Terms(name)
			if len(terms) == 0 || len(terms) > maxNameWords || utf8.RuneCountInString(name) < minNameLetters {
				continue
			}
			key := strings.Join(terms, " ")
			index.pages[key] = appendOnce(index.pages[key], page)
			index.firstTerms[terms[0]] = true
		}
	}
	return index
}

// only returns the page with a name, or nil if there is none or there are several.
func (index nameIndex) only(terms []string) *vault.File {
	pages := index.pages[strings.Join(terms, " ")]
	if len(pages) != 1 {
		return nil
	}
	return pages[0]
}

func (index nameIndex) mentionedIn(page *vault.File) (found []pair) {
	written, terms := wordsOf(page)
	for at, term := range terms {
		if !index.firstTerms[term] {
			continue
		}
		for n := 1; n <= min(maxNameWords, len(terms)-at); n++ {
			other := index.only(terms[at : at+n])
			if other == nil || other == page {
				continue
			}
			if n > 1 || isNameOf(written[at], other) {
				found = append(found, pair{page, other})
			}
		}
	}
	return found
}

// wordsOf returns the words of a page's prose, as written and as stems.
func wordsOf(page *vault.File) (written, terms []string) {
	data, _ := page.Read() // lint reports a file that cannot be read
	body, _ := note.Body(data)
	prose := proseOf(string(body[:min(len(body), bytesRead)]))
	words.Scan(prose, func(w words.Word) {
		if !w.Compound {
			word := prose[w.Start:w.End]
			written = append(written, word)
			terms = append(terms, words.Term(word))
		}
	})
	return written, terms
}

var notProse = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`|https?://\\S+")

// proseOf blanks code, links and URLs with a word that is no page's name.
func proseOf(body string) string {
	const blank = " 0 "
	body = note.ReplaceWikilinks(body, func(note.Wikilink, string) string { return blank })
	return notProse.ReplaceAllString(body, blank)
}

// isNameOf reports whether one word, whose stem is that of a page's name, means that page.
func isNameOf(word string, page *vault.File) bool {
	first, _ := utf8.DecodeRuneInString(word)
	isProperName := unicode.IsUpper(first) || page.Type() == "entity" || page.Type() == "project"
	if !isProperName {
		return false
	}
	// A stem alone would take "conformal" for "ConFormer", but Russian names decline.
	if unicode.Is(unicode.Cyrillic, first) {
		return true
	}
	return slices.ContainsFunc(namesOf(page), func(name string) bool { return words.Fold(name) == words.Fold(word) })
}
