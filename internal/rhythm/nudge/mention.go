package nudge

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nexus/internal/parallel"
	"nexus/internal/text/lazy"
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

// mentions returns each recent page with the pages whose distinctive title or alias it holds.
func mentions(pages []*vault.File) []pair {
	names := indexNames(pages)
	recent := newest(pages, pagesRead)
	prose := make([][]word, len(recent))
	parallel.Each(len(recent), func(i int) { prose[i] = wordsOf(recent[i]) })
	names.noteOrdinaryWords(prose)
	var found []pair
	namedBy := map[*vault.File]int{}
	for i, page := range recent {
		for _, other := range names.mentionedIn(prose[i]) {
			if other != page {
				found = append(found, pair{page, other})
				namedBy[other]++
			}
		}
	}
	// What page after page names is the vault's whole topic, and a link to it tells nothing.
	return slices.DeleteFunc(found, func(p pair) bool { return namedBy[p.to] > max(5, len(recent)/5) })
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
	// ordinary holds those of them that some page writes in lower case.
	ordinary map[string]bool
}

func indexNames(pages []*vault.File) nameIndex {
	index := nameIndex{pages: map[string][]*vault.File{}, firstTerms: map[string]bool{}, ordinary: map[string]bool{}}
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
func (index nameIndex) only(name []word) *vault.File {
	terms := make([]string, len(name))
	for i, w := range name {
		terms[i] = w.term
	}
	pages := index.pages[strings.Join(terms, " ")]
	if len(pages) != 1 {
		return nil
	}
	return pages[0]
}

func (index nameIndex) noteOrdinaryWords(prose [][]word) {
	for _, page := range prose {
		for _, w := range page {
			if index.firstTerms[w.term] && !hasCapital(w.written) {
				index.ordinary[w.term] = true
			}
		}
	}
}

func (index nameIndex) mentionedIn(prose []word) (found []*vault.File) {
	for at, first := range prose {
		if !index.firstTerms[first.term] {
			continue
		}
		for n := 1; n <= min(maxNameWords, len(prose)-at); n++ {
			name := prose[at : at+n]
			other := index.only(name)
			if other != nil && !slices.Contains(found, other) && index.isDistinctive(name, other) {
				found = append(found, other)
			}
		}
	}
	return found
}

// isDistinctive reports whether some words, whose stems are those of a page's name, can hardly mean anything else.
func (index nameIndex) isDistinctive(name []word, page *vault.File) bool {
	if len(name) == 1 {
		return index.isProperName(name[0], page)
	}
	if slices.ContainsFunc(name, func(w word) bool { return w.opensSentence }) {
		return false
	}
	isStop := func(w word) bool { return words.IsStop(words.Fold(w.written)) }
	meaningful := slices.DeleteFunc(slices.Clone(name), isStop)
	isTerm := slices.Contains([]string{"concept", "entity", "project"}, page.Type())
	return len(meaningful) > 1 && (isTerm || hasCapital(name[len(name)-1].written))
}

// isProperName takes a word that is spelled like no other, as "DDPM", or that has a capital wherever it stands.
func (index nameIndex) isProperName(w word, page *vault.File) bool {
	_, firstLetter := utf8.DecodeRuneInString(w.written)
	if hasCapital(w.written[firstLetter:]) {
		return slices.Contains(namesOf(page), w.written)
	}
	if w.opensSentence || index.ordinary[w.term] {
		return false
	}
	// A stem alone would take "Conformal" for "ConFormer", but Russian names decline.
	return words.Russian(w.term) || slices.Contains(namesOf(page), w.written)
}

func hasCapital(text string) bool { return strings.ContainsFunc(text, unicode.IsUpper) }

// word is one of a page's prose.
type word struct {
	written, term string
	opensSentence bool
}

func wordsOf(page *vault.File) (all []word) {
	data, _ := page.Read() // lint reports a file that cannot be read
	body, _ := note.Body(data)
	prose := proseOf(string(body[:min(len(body), bytesRead)]))
	end := 0
	words.Scan(prose, func(w words.Word) {
		if !w.Compound {
			written := prose[w.Start:w.End]
			opensSentence := end == 0 || strings.ContainsAny(prose[end:w.Start], ".!?:|\n")
			all = append(all, word{written, words.Term(written), opensSentence})
			end = w.End
		}
	})
	return all
}

var notProse = lazy.Regexp("(?sm)```.*?```|`[^`\n]*`|\\[[^\\]\n]*\\]\\([^)\n]*\\)|https?://\\S+|^#+ [^\n]*")

// proseOf blanks code, headings, links and URLs with a word that is no page's name.
func proseOf(body string) string {
	const blank = " 0 "
	body = note.ReplaceWikilinks(body, func(note.Wikilink, string) string { return blank })
	return notProse.ReplaceAllString(body, blank)
}
