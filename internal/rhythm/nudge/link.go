package nudge

import (
	"maps"
	"slices"
	"strings"

	"nexus/internal/text/message"
	"nexus/vault"
)

// pair is a page, and one that it might link to.
type pair struct{ from, to *vault.File }

// sorted is the same for a pair and its reverse.
func (p pair) sorted() pair {
	if p.from.Path > p.to.Path {
		return pair{p.to, p.from}
	}
	return p
}

// missingLinks suggests one link at most between two pages, and none where either links to the other.
func (f *finder) missingLinks() {
	isWithdrawn := func(page *vault.File) bool { return f.succession.FateOf(page).HasEnded }
	pages := slices.DeleteFunc(slices.Clone(f.pages), isWithdrawn)
	seen := map[pair]bool{}
	for _, p := range mentions(pages) {
		if !seen[p.sorted()] && f.needsLink(p) {
			d := f.linkDraft(p, "names", 300)
			d.isGuess = true
			f.add(d, "%s names %s, and does not link to it", "%s упоминает %s, но без ссылки",
				titles(p.from), titles(p.to))
		}
		seen[p.sorted()] = true
	}
	for p, sources := range f.sharedSources(pages) {
		if seen[p] || !f.needsLink(p) {
			continue
		}
		slices.Sort(sources)
		d := f.linkDraft(p, strings.Join(sources, "\n"), 200+min(len(sources), 99))
		f.add(d, "%s and %s cite the same sources (%s), and neither links to the other",
			"У %s и %s общие источники (%s), а ссылки между ними нет",
			titles(p.from), titles(p.to), text(message.List(sources, 2).String()))
	}
}

// needsLink is false of a page and its translation, and where either has a link that is meant for the other.
func (f *finder) needsLink(p pair) bool {
	return !f.InParallelTrees(p.from.Path, p.to.Path) && !f.linksTo(p.from, p.to) && !f.linksTo(p.to, p.from)
}

// linksTo counts a link that opens a namesake, which lint tells of.
func (f *finder) linksTo(from, to *vault.File) bool {
	return slices.ContainsFunc(f.Namesakes(to.Path), func(named *vault.File) bool {
		return slices.ContainsFunc(f.In(named), func(e *vault.Edge) bool { return e.From == from })
	})
}

func (f *finder) linkDraft(p pair, facts string, rank int) draft {
	line := f.language.Say("See also [[%s]].", "См. также [[%s]].", f.NameFor(p.from.Path, p.to))
	return draft{
		kind:    Link,
		path:    p.from.Path,
		about:   p.to.Path,
		facts:   facts,
		rank:    rank,
		command: []string{"edit", p.from.Path, "--append", line},
	}
}

// mostCiters is how many pages may cite a source before sharing it means nothing.
const mostCiters = 8

// sharedSources returns the sorted pairs with two sources in common, or one that no third page cites.
func (f *finder) sharedSources(pages []*vault.File) map[pair][]string {
	citers := f.citersBySource(pages)
	shared := map[pair][]string{}
	for source, citing := range citers {
		if len(citing) > mostCiters {
			continue
		}
		for i, page := range citing {
			for _, other := range citing[i+1:] {
				p := pair{page, other}.sorted()
				shared[p] = append(shared[p], source)
			}
		}
	}
	maps.DeleteFunc(shared, func(_ pair, sources []string) bool {
		return len(sources) == 1 && len(citers[sources[0]]) > 2
	})
	return shared
}

// citersBySource knows a source by its path or its URL.
func (f *finder) citersBySource(pages []*vault.File) map[string][]*vault.File {
	citers := map[string][]*vault.File{}
	for _, page := range pages {
		for _, source := range f.Sources(page) {
			if source.Missing {
				continue
			}
			name := source.Name
			if source.File != nil {
				name = source.File.Path
			}
			citers[name] = appendOnce(citers[name], page)
		}
	}
	return citers
}
