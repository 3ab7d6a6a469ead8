package vault

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
	"nexus/internal/text/spelling"
	"nexus/schema"
)

// Guess is the file that a name which does not resolve was probably meant for.
type Guess struct {
	File *File
	// Why is one of the constants below.
	Why string
}

// The reasons for a [Guess].
const (
	GuessedByAlias      = "alias"      // the name is its title, or an alias
	GuessedBySeparators = "separators" // spaces, dashes or underscores differ
	GuessedByMove       = "moved"      // its folder or date prefix differs
	GuessedByTypo       = "typo"
)

// guesses holds the files under the other names by which a link may mean them.
type guesses struct {
	byAlias       candidates // and by title
	byLooseName   candidates
	byUndatedName candidates // sources only
	stems         map[stemGroup][]string
	typos         sync.Map // what each stem that was searched for is a slip for
}

// candidates holds a few files for a key, which is enough to find the one in a tree, or to tell that it is ambiguous.
type candidates map[string][]*File

func (c candidates) add(key string, f *File) {
	const most = 12
	if key != "" && len(c[key]) < most && !slices.Contains(c[key], f) {
		c[key] = append(c[key], f)
	}
}

// stemGroup narrows the search for a typo to the stems that start alike and are about as long.
type stemGroup struct {
	initial byte
	length  int
}

var (
	separators = strings.NewReplacer(" ", "", "-", "", "_", "", "\u00a0", "", "–", "", "—", "")
	datePrefix = lazy.Regexp(`^\d{4}-\d\d-\d\d-`)
)

func looseName(name string) string { return separators.Replace(filename.Fold(filename.Stem(name))) }

func loosePath(name string) string {
	return "/" + separators.Replace(filename.Fold(filename.TrimMD(name)))
}

func wordsOfName(name string) []string {
	isSeparator := func(r rune) bool { return separators.Replace(string(r)) == "" }
	return strings.FieldsFunc(filename.Fold(filename.Stem(name)), isSeparator)
}

func (s *Snapshot) newGuesses() *guesses {
	g := &guesses{
		byAlias:       candidates{},
		byLooseName:   candidates{},
		byUndatedName: candidates{},
		stems:         map[stemGroup][]string{},
	}
	for _, f := range s.files {
		if f.Place == schema.Template || f.Place == schema.Log {
			continue
		}
		stem := filename.Fold(filename.Stem(f.Path))
		g.byLooseName.add(looseName(stem), f)
		if f.Place == schema.Raw {
			g.byUndatedName.add(looseName(datePrefix.ReplaceAllString(stem, "")), f)
			continue
		}
		g.byAlias.add(filename.Fold(f.Text("title")), f)
		for _, alias := range f.List("aliases") {
			g.byAlias.add(filename.Fold(strings.TrimSpace(alias)), f)
		}
		if stem != "" {
			group := stemGroup{stem[0], len(stem)}
			g.stems[group] = append(g.stems[group], stem)
		}
	}
	return g
}

// Guess finds the one file that a broken link's name is likely to mean. Its
// File is nil when there is none, or more than one.
func (s *Snapshot) Guess(name string) Guess { return s.GuessFrom("", name) }

// GuessFrom is Guess for a link in the note at from, which means the twin in its own tree.
func (s *Snapshot) GuessFrom(from, name string) Guess {
	found, why := s.candidatesFor(name)
	if len(found) == 0 {
		return Guess{}
	}
	if len(found) > 1 {
		found = s.inOwnTree(from, found)
	}
	if len(found) != 1 {
		return Guess{}
	}
	if twin := s.twinNear(from, found[0]); twin != nil {
		return Guess{twin, why}
	}
	return Guess{found[0], why}
}

func (s *Snapshot) candidatesFor(name string) (found []*File, why string) {
	g := s.guesses.get(s.newGuesses)
	if found := g.byAlias[filename.Fold(name)]; len(found) > 0 {
		return found, GuessedByAlias
	}
	loose := looseName(name)
	if found := g.byLooseName[loose]; len(found) > 0 {
		return found, howNamesDiffer(name, found[0].Path)
	}
	if found := g.byUndatedName[loose]; len(found) > 0 {
		if isAnotherYears(name, found[0].Path) {
			return found, GuessedByTypo
		}
		return found, GuessedByMove
	}
	return g.byLooseName[looseName(g.mistyped(filename.Fold(filename.Stem(name))))], GuessedByTypo
}

// howNamesDiffer returns the Why of a file that has the same loose name as a link.
func howNamesDiffer(name, file string) string {
	switch {
	case isAnotherYears(name, file):
		return GuessedByTypo
	case strings.Contains(name, "/") && !strings.HasSuffix(loosePath(file), loosePath(name)):
		return GuessedByMove
	case !slices.Equal(wordsOfName(name), wordsOfName(file)): // "re-sign" is not "resign"
		return GuessedByTypo
	}
	return GuessedBySeparators
}

// isAnotherYears reports whether the folders of both have numbers, and not the same ones.
func isAnotherYears(name, file string) bool {
	wanted, have := digits(path.Dir(name)), digits(path.Dir(file))
	return wanted != "" && have != "" && wanted != have
}

// mistyped returns the stem that one is a slip of the hand for, or "".
func (g *guesses) mistyped(stem string) string {
	if utf8.RuneCountInString(stem) < 5 {
		return ""
	}
	if known, ok := g.typos.Load(stem); ok {
		return known.(string)
	}
	var near []string
	for size := len(stem) - 2; size <= len(stem)+2; size++ {
		group := g.stems[stemGroup{stem[0], size}]
		near = append(near, group[:min(len(group), 200)]...)
	}
	nearest, isNear := spelling.Nearest(stem, near)
	// Names that differ in a digit are a series, not a slip.
	if !isNear || digits(nearest) != digits(stem) || !spelling.IsSlip(wordsOfName(stem), wordsOfName(nearest)) {
		nearest = ""
	}
	g.typos.Store(stem, nearest)
	return nearest
}

func digits(s string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, s)
}

// NameFor returns what to write in the note at from to link to f: the bare name
// when no other file has it, and otherwise the full path.
func (s *Snapshot) NameFor(from string, f *File) string {
	names := []string{filename.Stem(f.Path), filename.TrimMD(f.Path), f.Path}
	if len(s.byName()[baseKey(f.Path)]) > 1 {
		names = names[1:]
	}
	for _, name := range names {
		if found, _ := s.Resolve(from, name); found == f {
			return name
		}
	}
	return f.Path
}
