package service_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/testvault"
	"nexus/internal/service"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/archive"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/rename"
	"nexus/internal/upkeep/undo"
	"nexus/vault"
)

// web is a vault whose notes share names, headings, block ids and labels. Each link stands on a line
// with a key such as k7, and each paragraph has a word such as w7 that tells which text it is.
type web struct {
	*testvault.Vault
	*rand.Rand
	count int
}

var (
	linkKey  = regexp.MustCompile(`\bk\d+\b`)
	textWord = regexp.MustCompile(`\bw\d+\b`)
)

func (w *web) next(letter string) string {
	w.count++
	return fmt.Sprint(letter, w.count)
}

// path has folders of different lengths, so that no link is ambiguous.
func (w *web) path() string {
	return pickOne(w.Rand, "n/", "n/aa/", "n/aa/b/", "notes here/") +
		pickOne(w.Rand, "Ash", "Red Fox", "Река", "Ann's") + ".md"
}

func (w *web) heading() string {
	return pickOne(w.Rand, "Notes", "Gear", "Salt, pepper", "Итог", "Plan")
}

func (w *web) anchor() string {
	return pickOne(w.Rand, "", "", "#"+w.heading(), "#"+w.heading(), "#"+w.heading()+"#"+w.heading(), "#^a", "#^b")
}

func (w *web) target(paths []string) string {
	to := pickOne(w.Rand, paths...)
	return pickOne(w.Rand, to, path.Base(to))
}

func (w *web) link(paths []string) string {
	key, name, anchor := w.next("k"), w.target(paths), w.anchor()
	stem := strings.TrimSuffix(name, ".md")
	encoded := strings.ReplaceAll(name+anchor, " ", "%20")
	return pickOne(w.Rand,
		key+" [["+stem+anchor+"]]",
		key+" ![["+stem+anchor+"]]",
		key+" [[#"+w.heading()+"|here]]",
		"|a|\n|-|\n|"+key+" [["+stem+anchor+`\|t]]|`,
		key+" [t]("+encoded+")",
		"[t]["+key+"]\n\n["+key+"]: <"+name+anchor+">",
	)
}

func (w *web) note(paths []string) string {
	nested := strings.ReplaceAll(w.target(paths), "'", "''")
	text := fmt.Sprintf("---\ntags: [%s]\nkind: x\n%s:\n  - %s: '[[%s]]'\n---\n",
		pickOne(w.Rand, "old", "old/deep, other", "other"), w.next("more"), w.next("k"), nested)
	text += pickOne(w.Rand, "", "# Title\n", "Title\n=====\n") + w.next("w") + " #old[^1]\n"
	for _, id := range []string{"^a", "^b", "", ""} {
		text += fmt.Sprintf("\n%s %s\n%s %s\n\n%s\n",
			pickOne(w.Rand, "##", "##", "###"), w.heading(), w.next("w"), id, w.link(paths))
	}
	text += "\n[^1]: " + w.next("k") + " [[" + w.target(paths) + "]]\n"
	return strings.ReplaceAll(text, "\n", pickOne(w.Rand, "\n", "\r\n"))
}

func newWeb(t *testing.T, seed uint64) *web {
	w := &web{Vault: testvault.English(t), Rand: rand.New(rand.NewPCG(seed, 3))}
	var paths []string
	for range 8 {
		paths = append(paths, w.path())
	}
	for _, file := range paths {
		w.Save(file, w.note(paths))
	}
	var nodes, filters []string
	for range 4 {
		nodes = append(nodes, fmt.Sprintf(`{"id":%q,"file":%q,"subpath":%q}`, w.next("k"), pickOne(w.Rand, paths...),
			w.anchor()))
		filters = append(filters, fmt.Sprintf(`    - file.hasLink(%q) # %s`, w.target(paths), w.next("k")))
	}
	w.Save("n/board.canvas", "{\"nodes\":[\n"+strings.Join(nodes, ",\n")+"\n]}")
	w.Save("n/all.base", "filters:\n  or:\n"+strings.Join(filters, "\n")+"\n")
	w.Sync()
	return w
}

// reached gives, by each link's key, the word of the text that it opens. For a link to a whole page it gives all.
func (w *web) reached() map[string][]string {
	snap, reached := w.Snapshot(), map[string][]string{}
	for _, f := range snap.Files() {
		lines := strings.Split(w.Read(f.Path), "\n")
		for _, e := range snap.Out(f) {
			if key := linkKey.FindString(lines[e.Link.Line-1]); key != "" && e.To != nil {
				reached[key] = w.wordsAt(e)
			}
		}
	}
	maps.DeleteFunc(reached, func(_ string, words []string) bool { return len(words) == 0 })
	return reached
}

func (w *web) wordsAt(e vault.Edge) []string {
	text := []byte(w.Read(e.To.Path))
	if e.Link.Anchor == "" && !e.Link.Embed {
		return textWord.FindAllString(string(text), -1)
	}
	if e.Link.Anchor != "" {
		text, _, _ = note.Section(text, e.Link.Anchor) // one that is broken has no words
	}
	return textWord.FindAllString(string(text), 1)
}

func (w *web) notes() (paths []string) {
	for file, text := range w.Files() {
		if textWord.MatchString(text) {
			paths = append(paths, file)
		}
	}
	slices.Sort(paths)
	return paths
}

// refactor does something at random, and says what.
func (w *web) refactor(t *testing.T) (what string, result service.Result, err error) {
	owner, page := w.As("owner"), pickOne(w.Rand, w.notes()...)
	switch w.IntN(8) {
	case 0, 1:
		return try(t, owner.Merge, refactor.MergeRequest{Page: page, Into: pickOne(w.Rand, w.notes()...)})
	case 2, 3:
		name := pickOne(w.Rand, w.heading(), "New [one]: C#")
		return try(t, owner.Move, refactor.MoveRequest{Page: page + "#" + w.heading(), To: page + "#" + name})
	case 4:
		return try(t, owner.Move, refactor.MoveRequest{Page: page, To: w.path()})
	case 5:
		return try(t, owner.Write,
			edit.WriteRequest{Path: pickOne(w.Rand, w.path(), path.Base(page)), Content: w.next("w")})
	case 6:
		requests := []rename.Request{{Kind: rename.Tag, Old: "old", New: "other"},
			{Kind: rename.Field, Old: "kind", New: "sort"}}
		return try(t, owner.Rename, requests[w.IntN(2)])
	}
	return try(t, owner.Archive, archive.Request{Page: page})
}

func try[R any](t *testing.T, verb func(context.Context, R) (service.Result, error), r R) (string, service.Result,
	error) {
	result, err := verb(t.Context(), r)
	return fmt.Sprintf("%T%v", r, r), result, err
}

func TestRefactoringsKeepEveryLinkOnItsTextAndUndoRestoresEveryByte(t *testing.T) {
	t.Parallel()
	for seed := range seeds() {
		w := newWeb(t, seed)
		var ids []string
		var states []map[string]string
		for range 10 {
			state, before := w.Files(), w.reached()
			what, result, err := w.refactor(t)
			if err != nil && fault.From(err).Code == fault.Failed {
				t.Fatalf("seed %d, %s: %v", seed, what, err)
			}
			after := w.reached()
			for key, words := range before {
				if slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(after[key], word) }) {
					t.Fatalf("seed %d, %s: %s opened %v, and now %v\n%q\n%q", seed, what, key, words, after[key],
						state, w.Files())
				}
			}
			if result.ID != "" {
				ids, states = append(ids, result.ID), append(states, state)
			}
		}
		if len(ids) == 0 {
			t.Errorf("seed %d changed nothing", seed)
		}
		for i, id := range slices.Backward(ids) {
			testvault.Must(w.As("owner").Undo(t.Context(), undo.Request{ID: id}))
			if got := w.Files(); !maps.Equal(got, states[i]) {
				t.Fatalf("seed %d, undo %d:\n%q, want\n%q", seed, i, got, states[i])
			}
		}
	}
}
