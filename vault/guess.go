package vault

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"nexus/internal/text/filename"
	"nexus/internal/text/spelling"
	"nexus/schema"
)

// Guess is the file that a name which does not resolve was probably meant for.
type Guess struct {
	File *File
	// Why is "alias" (its title or an alias), "separators" (spaces, dashes or
	// underscores differ), "moved" (its folder or date prefix differs) or "typo".
	Why string
}

type guesses struct {
	byKind [3]map[string][]*File
	// stems are grouped by their first byte and length, for the search for typos.
	stems map[[2]int][]string
	typos sync.Map
}

var (
	guessKinds = [3]string{"alias", "separators", "moved"}
	separators = strings.NewReplacer(" ", "", "-", "", "_", "", "\u00a0", "", "–", "", "—", "")
	datePrefix = regexp.MustCompile(`^\d{4}-\d\d-\d\d-`)
)

func looseName(name string) string { return separators.Replace(filename.Fold(filename.Stem(name))) }

func wordsOfName(name string) []string {
	return strings.FieldsFunc(filename.Fold(filename.Stem(name)), func(r rune) bool { return separators.Replace(string(r)) == "" })
}

func (s *Snapshot) newGuesses() *guesses {
	g := &guesses{byKind: [3]map[string][]*File{{}, {}, {}}, stems: map[[2]int][]string{}}
	add := func(kind int, key string, f *File) {
		if key != "" && !slices.Contains(g.byKind[kind][key], f) && len(g.byKind[kind][key]) < 2 {
			g.byKind[kind][key] = append(g.byKind[kind][key], f)
		}
	}
	for _, f := range s.files {
		if f.Place == schema.Template || f.Place == schema.Log {
			continue
		}
		stem := filename.Fold(filename.Stem(f.Path))
		add(1, looseName(stem), f)
		if f.Place == schema.Raw {
			add(2, looseName(datePrefix.ReplaceAllString(stem, "")), f)
			continue
		}
		add(0, filename.Fold(f.Text("title")), f)
		for _, alias := range f.List("aliases") {
			add(0, filename.Fold(strings.TrimSpace(alias)), f)
		}
		if stem != "" {
			group := [2]int{int(stem[0]), len(stem)}
			g.stems[group] = append(g.stems[group], stem)
		}
	}
	return g
}

// Guess finds the one file that a broken link's name is likely to mean. Its
// File is nil when there is none, or more than one.
func (s *Snapshot) Guess(name string) Guess {
	g := s.guesses.get(s.newGuesses)
	for kind, key := range [3]string{filename.Fold(name), looseName(name), looseName(name)} {
		switch found := g.byKind[kind][key]; {
		case len(found) > 1:
			return Guess{}
		case len(found) == 0:
		case kind > 0 && digits(path.Dir(name)) != "" && digits(path.Dir(found[0].Path)) != "" && digits(path.Dir(name)) != digits(path.Dir(found[0].Path)):
			return Guess{found[0], "typo"} // another year's
		case kind == 1 && strings.Contains(name, "/") &&
			!strings.HasSuffix("/"+separators.Replace(filename.Fold(filename.TrimMD(found[0].Path))), "/"+separators.Replace(filename.Fold(filename.TrimMD(name)))):
			return Guess{found[0], "moved"}
		case kind == 1 && !slices.Equal(wordsOfName(name), wordsOfName(found[0].Path)): // "re-sign" is not "resign"
			return Guess{found[0], "typo"}
		default:
			return Guess{found[0], guessKinds[kind]}
		}
	}
	stem := filename.Fold(filename.Stem(name))
	if known, ok := g.typos.Load(stem); ok || len(stem) < 5 {
		guess, _ := known.(Guess)
		return guess
	}
	var near []string
	for size := len(stem) - 2; size <= len(stem)+2; size++ {
		group := g.stems[[2]int{int(stem[0]), size}]
		near = append(near, group[:min(len(group), 200)]...)
	}
	var guess Guess
	// Names that differ in a digit are a series, not a slip.
	if nearest, slip := spelling.Nearest(stem, near); slip && digits(nearest) == digits(stem) {
		if f, _ := s.Resolve("", nearest); f != nil {
			guess = Guess{f, "typo"}
		}
	}
	g.typos.Store(stem, guess)
	return guess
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
