package nudge

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nexus/internal/model/life"
	"nexus/internal/parallel"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/text/words"
	"nexus/vault"
)

// How many of the newest pages are read for the names of others, and how many
// pages may cite a source before sharing it means nothing.
const pagesRead, mostCiters = 100, 8

type pair [2]*vault.File

func (p pair) sorted() pair {
	if p[0].Path > p[1].Path {
		return pair{p[1], p[0]}
	}
	return p
}

func (f *finder) links() {
	live := slices.DeleteFunc(slices.Clone(f.pages), func(page *vault.File) bool { return !life.Of(page.Status()).Holds() })
	seen := map[pair]bool{}
	fresh := func(p pair) bool {
		linked := func(from, to *vault.File) bool {
			return slices.ContainsFunc(f.In(to), func(e *vault.Edge) bool { return e.From == from })
		}
		was := seen[p.sorted()]
		seen[p.sorted()] = true
		return !was && !linked(p[0], p[1]) && !linked(p[1], p[0])
	}
	suggest := func(p pair, facts string, rank int) draft {
		return draft{kind: "link", path: p[0].Path, about: p[1].Path, facts: facts, rank: rank,
			command: []string{"edit", p[0].Path, "--append", f.l.Say("See also [[%s]].", "См. также [[%s]].", f.NameFor(p[0].Path, p[1]))}}
	}
	for _, p := range mentions(live) {
		if fresh(p) {
			f.add(suggest(p, "names", 300), "%s names %s, and does not link to it", "%s упоминает %s, но без ссылки", p[0], p[1])
		}
	}
	for p, sources := range f.sharedSources(live) {
		if fresh(p) {
			slices.Sort(sources)
			f.add(suggest(p, strings.Join(sources, "\n"), 200+min(len(sources), 99)),
				"%s and %s cite the same sources (%s), and neither links to the other", "У %s и %s общие источники (%s), а ссылки между ними нет",
				p[0], p[1], message.List(sources, 2).String())
		}
	}
}

// sharedSources returns the pairs with two sources in common, or one that no third page cites.
func (f *finder) sharedSources(pages []*vault.File) map[pair][]string {
	citers := map[string][]*vault.File{}
	for _, page := range pages {
		for _, source := range f.Sources(page) {
			name := source.Name
			if source.File != nil {
				name = source.File.Path
			}
			if have := citers[name]; !source.Missing && (len(have) == 0 || have[len(have)-1] != page) {
				citers[name] = append(have, page)
			}
		}
	}
	shared := map[pair][]string{}
	for name, citing := range citers {
		for i := 0; i < len(citing) && len(citing) <= mostCiters; i++ {
			for _, other := range citing[i+1:] {
				p := pair{citing[i], other}.sorted()
				shared[p] = append(shared[p], name)
			}
		}
	}
	maps.DeleteFunc(shared, func(_ pair, names []string) bool { return len(names) == 1 && len(citers[names[0]]) > 2 })
	return shared
}

var notProse = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`|https?://\\S+")

// proseOf blanks code, links and URLs with a word that is no page's name.
func proseOf(text string) string {
	const blank = " 0 "
	text = note.ReplaceWikilinks(text, func(note.Wikilink, string) string { return blank })
	return notProse.ReplaceAllString(text, blank)
}

// mentions returns each recent page with the pages whose title it holds.
func mentions(pages []*vault.File) []pair {
	const longest = 6 // words
	named, starts := map[string][]*vault.File{}, map[string]bool{}
	updated := map[*vault.File]int64{}
	for _, page := range pages {
		updated[page] = page.Updated().Unix()
		for _, name := range append([]string{page.Title()}, page.List("aliases")...) {
			if phrase := words.Terms(name); len(phrase) > 0 && len(phrase) <= longest && utf8.RuneCountInString(name) > 3 {
				if key := strings.Join(phrase, " "); !slices.Contains(named[key], page) {
					named[key], starts[phrase[0]] = append(named[key], page), true
				}
			}
		}
	}
	recent := slices.Clone(pages)
	slices.SortStableFunc(recent, func(a, b *vault.File) int { return cmp.Compare(updated[b], updated[a]) })
	recent = recent[:min(len(recent), pagesRead)]
	found := make([][]pair, len(recent))
	parallel.Each(len(recent), func(i int) {
		data, _ := recent[i].Read() // lint reports a file that cannot be read
		body, _ := note.Body(data)
		text := proseOf(string(body[:min(len(body), 64<<10)]))
		var terms, written []string
		words.Scan(text, func(w words.Word) {
			if !w.Compound {
				terms, written = append(terms, words.Term(text[w.Start:w.End])), append(written, text[w.Start:w.End])
			}
		})
		for at := range terms {
			for n := 1; starts[terms[at]] && n <= longest && at+n <= len(terms); n++ {
				if others := named[strings.Join(terms[at:at+n], " ")]; len(others) == 1 && others[0] != recent[i] && (n > 1 || isNameOf(written[at], others[0])) {
					found[i] = append(found[i], pair{recent[i], others[0]})
				}
			}
		}
	})
	return slices.Concat(found...)
}

// isNameOf reports whether one word, whose stem is that of a page's name, means that page.
// A stem alone would take "conformal" for "ConFormer", but Russian names decline.
func isNameOf(word string, page *vault.File) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return (unicode.IsUpper(first) || page.Type() == "entity" || page.Type() == "project") && (unicode.Is(unicode.Cyrillic, first) ||
		slices.ContainsFunc(append([]string{page.Title()}, page.List("aliases")...), func(name string) bool { return words.Fold(name) == words.Fold(word) }))
}
