package service_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/testvault"
	"nexus/internal/service"
	"nexus/internal/upkeep/batch"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
	"nexus/internal/upkeep/undo"
)

// tangle is a vault of notes that share names and link to each other in every form.
type tangle struct {
	*testvault.Vault
	*rand.Rand
}

var seedCount = flag.Uint64("seeds", 0,
	"how many vaults each property test makes (default 1, and 12 with NEXUS_TEST_ALL)")

func seeds() uint64 {
	switch {
	case *seedCount > 0:
		return *seedCount
	case testvault.Thorough() && !testing.Short():
		return 12
	}
	return 1
}

func pickOne(r *rand.Rand, items ...string) string { return items[r.IntN(len(items))] }

func (g tangle) path() string {
	folder := pickOne(g.Rand, "", "a/", "a/b/", "c d/", "ops/я/")
	return folder + pickOne(g.Rand, "Ash", "Red Fox", "v2.1", "Река", "x(1)") + ".md"
}

func newTangle(t *testing.T, seed uint64) tangle {
	g := tangle{testvault.English(t), rand.New(rand.NewPCG(seed, 0))}
	var paths []string
	for range 10 {
		paths = append(paths, g.path())
	}
	for i, from := range paths {
		mark := pickOne(g.Rand, "", "\uFEFF")
		up := strings.TrimSuffix(pickOne(g.Rand, paths...), ".md")
		text := fmt.Sprintf("%s---\nid: %d\nup: \"[[%s]]\" # kept\n---\n", mark, i, up)
		for range 6 {
			to := pickOne(g.Rand, paths...)
			relative := strings.Repeat("../", strings.Count(from, "/")) + to
			name := pickOne(g.Rand, path.Base(to), to, strings.ToLower(path.Base(to)), relative)
			stem := strings.TrimSuffix(name, ".md")
			text += "\n" + pickOne(g.Rand,
				"[["+stem+"]]",
				"![["+stem+"#H|t]]",
				"|a|\n|-|\n|[["+stem+`\|t]]|`,
				"[t](<"+name+">)",
				"[t]("+strings.ReplaceAll(name, " ", "%20")+"#H)",
				"> [!note] [["+name+"]]",
				"%% [["+stem+"]] %%",
				"`[["+stem+"]]`",
			) + "\n"
		}
		g.Save(from, strings.ReplaceAll(text, "\n", pickOne(g.Rand, "\n", "\r\n")))
	}
	g.Sync()
	return g
}

// targets gives, by each note's id, the ids that its links lead to.
func (g tangle) targets() (links map[string]string, paths []string) {
	snap, links := g.Snapshot(), map[string]string{}
	for _, f := range snap.Files() {
		if id := f.Text("id"); id != "" {
			paths = append(paths, f.Path)
			for _, edge := range snap.Out(f) {
				if edge.To == nil {
					links[id] += " broken"
				} else {
					links[id] += " " + edge.To.Text("id")
				}
			}
		}
	}
	return links, paths
}

func TestMoveKeepsEveryLinkOnItsFile(t *testing.T) {
	t.Parallel()
	for seed := range seeds() {
		g := newTangle(t, seed)
		for range 8 {
			before, paths := g.targets()
			from, to := pickOne(g.Rand, paths...), g.path()
			if g.IntN(5) == 0 && strings.Contains(from, "/") {
				from, to = path.Dir(from), fmt.Sprint("moved", g.IntN(1000))
			}
			_, err := g.As("owner").Move(t.Context(), refactor.MoveRequest{Page: from, To: to})
			if !fault.Is(err, fault.Conflict) {
				g.Check(err)
			}
			if after, _ := g.targets(); !maps.Equal(before, after) {
				t.Fatalf("seed %d, %s to %s:\n%v\n%v\n%q", seed, from, to, before, after, g.Files())
			}
		}
	}
}

func TestUndoRestoresEveryByte(t *testing.T) {
	t.Parallel()
	for seed := range seeds() {
		g := newTangle(t, seed)
		owner := g.As("owner")
		g.Page("owner", "wiki/concepts/first.md", "# First\n")
		var ids []string
		var states []map[string]string
		for i := range 8 {
			_, paths := g.targets()
			state, page := g.Files(), pickOne(g.Rand, paths...)
			result, err := []func() (service.Result, error){
				func() (service.Result, error) {
					return owner.Move(t.Context(), refactor.MoveRequest{Page: page, To: g.path()})
				},
				func() (service.Result, error) {
					return owner.Remove(t.Context(), remove.Request{Page: page, Force: true})
				},
				func() (service.Result, error) {
					r := edit.Request{Page: page, Append: new("More"), Set: []string{"k=v: w"}}
					return owner.Edit(t.Context(), r)
				},
				func() (service.Result, error) {
					r := edit.WriteRequest{Content: "# P", Set: []string{"summary=P"}}
					r.Path = fmt.Sprintf("wiki/concepts/p%d.md", i)
					return owner.Write(t.Context(), r)
				},
			}[g.IntN(4)]()
			if !fault.Is(err, fault.Conflict) && (err != nil || result.ID != "") {
				g.Check(err)
				ids = append(ids, result.ID)
				states = append(states, state)
			}
		}
		for i, id := range slices.Backward(ids) {
			testvault.Must(owner.Undo(t.Context(), undo.Request{ID: id}))
			got := g.Files()
			for _, file := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(states[i]))) {
				if got[file] != states[i][file] {
					t.Fatalf("seed %d, undo %d: %s is\n%q, want\n%q\n%s",
						seed, i, file, got[file], states[i][file], g.Read("log.md"))
				}
			}
		}
	}
}

// Folders and files are shuffled in one apply, swaps and moves into each other included.
func TestShuffledFoldersLandWhereTheyShouldAndComeBack(t *testing.T) {
	t.Parallel()
	for seed := range 4 * seeds() {
		v, random := testvault.English(t), rand.New(rand.NewPCG(seed, 2))
		v.Save(".git/info/exclude", "/n/a/out.bin\n")
		want := map[string]string{}
		for _, file := range []string{
			"a/x.bin", "a/out.bin", "a/.hidden", "a/in/y.md", "a/in/z.bin", "a/in/.hidden",
			"b/x.bin", "b/w.md", "c/v.bin",
		} {
			want["n/"+file] = "Text of " + file
			v.Save("n/"+file, want["n/"+file])
		}
		v.Sync()
		shuffled := func() map[string]string {
			files := v.Files()
			maps.DeleteFunc(files, func(file, _ string) bool { return !strings.HasPrefix(file, "n/") })
			return files
		}
		before, ops := shuffled(), []string{}
		for range 6 {
			files := slices.Sorted(maps.Keys(want))
			from := pickOne(random, files...)
			folder := pickOne(random, "n", "n", path.Dir(pickOne(random, files...)))
			to := folder + "/" + pickOne(random, "a", "b", "d", "in")
			slash := ""
			if random.IntN(3) > 0 || strings.Contains(from, "out") || strings.Contains(from, "/.") {
				from, slash = path.Dir(from), "/"
			} else {
				to += path.Ext(from)
			}
			if holds(want, to) || from == "n" || strings.HasPrefix(to, from+"/") {
				continue
			}
			next := maps.Clone(want)
			for file, text := range want {
				if strings.HasPrefix(file+"/", from+"/") {
					delete(next, file)
					next[to+file[len(from):]] = text
				}
			}
			// A folder that was emptied is still there, and what is moved to its name goes into it.
			if holds(next, path.Dir(from)) {
				want = next
				ops = append(ops, fmt.Sprintf(`{"op": "mv", "page": %q, "to": %q}`, from+slash, to))
			}
		}
		result, err := v.As("owner").Apply(t.Context(), batch.Request{JSON: []byte("[" + strings.Join(ops, ",") + "]")})
		got := shuffled()
		if err != nil || !maps.Equal(got, want) || len(v.Sync().Changes) > 0 {
			t.Fatalf("seed %d, %s: %v\ngot  %q\nwant %q", seed, ops, err, got, want)
		}
		if result.ID != "" {
			_, err = v.As("owner").Undo(t.Context(), undo.Request{ID: result.ID})
		}
		if err != nil || !maps.Equal(shuffled(), before) || len(v.Sync().Changes) > 0 {
			t.Fatalf("seed %d, undo of %s: %v\ngot  %q\nwant %q", seed, ops, err, shuffled(), before)
		}
	}
}

// holds reports whether a path is one of the files, or a folder of one.
func holds(files map[string]string, path string) bool {
	for file := range files {
		if strings.HasPrefix(file+"/", path+"/") {
			return true
		}
	}
	return false
}
