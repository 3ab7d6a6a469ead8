package gitstore

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"nexus/internal/storage/gitrules"
)

var seeds = flag.Uint64("seeds", 40, "how many sets of rules are generated and compared with git")

// generator makes small trees and rules from so few names that most rules match something.
type generator struct {
	*rand.Rand
	sample
	rules map[string]string
}

func (g generator) pick(items ...string) string { return items[g.IntN(len(items))] }

func (g generator) folder() string {
	return g.pick("", "", "d/", "d/e/", "d/e/d/", "ab/", "x y/", "7/", "я/")
}

func (g generator) files() []string {
	var files []string
	for range 60 {
		folder := g.folder()
		name := g.pick("a", "b.md", "K.txt", "a.txt", "1.md", "-", "]", "!n", "#h", "a b", "ё.md", "ad", "[a]")
		files = append(files, folder+name)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

var patternParts = []string{
	"*", "*", "**", "**", "***", "?", "d", "d", "e", "a", "b", "k", "K", ".md", "*.txt", "*.MD", "7", "я", "??",
	"[!a]", "[^d]", "[a-d]", "[A-Z]", "[[:digit:]]", "[[:alpha:]]*", "[[:upper:]]", "[[:punct:]]", "[[:nope:]]",
	"[]]", "[a-]", "[--a]", "[!]]", "[a", "[[:a]",
	`[\]a]`, `\!n`, `\#h`, `\[a]`, `\a`, `a\ b`, "a[[:space:]]b", "x y", `\`, "[d/]",
}

func (g generator) pattern() string {
	names := make([]string, 1+g.IntN(4)/2+g.IntN(6)/5)
	for i := range names {
		for range 1 + g.IntN(5)/3 {
			names[i] += g.pick(patternParts...)
		}
	}
	start := g.pick("", "", "", "/")
	separator := g.pick("/", "/", "/", "/", `\/`)
	end := g.pick("", "", "", "/")
	return start + strings.Join(names, separator) + end
}

func (g generator) ignoreRule() string {
	return g.pick("", "", "", "!", "!", "#", " ") + g.pattern() + g.pick("", "", "", "", " ", "\r", `\ `, "\t")
}

var attributeWords = []string{
	"text", "-text", "!text", "text=auto", "text=auto", "text=odd", "eol=lf", "eol=crlf", "!eol",
	"crlf", "-crlf", "crlf=input", "binary", "-binary", "one", "two", "-one",
	"filter=a", "filter=b", "-filter", "filter", "ident", "-ident", "bad/name",
}

func (g generator) attributeRule() string {
	pattern := g.pick("", "", "", "", "", "", "!", " ") + g.pattern()
	switch g.IntN(8) {
	case 0:
		pattern = `"` + strings.ReplaceAll(pattern, `\`, `\\`) + `"`
	case 1:
		pattern = g.pick("[attr]one", "[attr]two", "[attr]binary")
	case 2:
		pattern = "*"
	}
	for range 1 + g.IntN(3) {
		pattern += g.pick(" ", "\t") + g.pick(attributeWords...)
	}
	return pattern + g.pick("", "", "\r")
}

// write puts some rules into each kind of place that git reads.
func (g generator) write(name, info, setting string, rule func() string) {
	g.configure(fmt.Sprintf("[core]\n\t%s = .git/users-%s\n", setting, info))
	places := []string{name, g.folder() + name, g.folder() + name, ".git/info/" + info, ".git/users-" + info}
	for _, file := range places {
		lines := make([]string, g.IntN(6))
		for i := range lines {
			lines[i] = rule()
		}
		g.rules[file] = strings.Join(lines, "\n") + g.pick("", "\n")
		g.save(file, g.rules[file])
	}
}

func eachSeed(t *testing.T, test func(g generator, files []string)) {
	needGit(t)
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := generator{rand.New(rand.NewPCG(seed, 0)), newSample(t), map[string]string{}}
			g.configure("[core]\n\tignorecase = " + g.pick("false", "false", "true") + "\n")
			files := g.files()
			for _, file := range files {
				g.save(file, "x")
			}
			test(g, files)
			if t.Failed() {
				t.Logf("the rules are %q, and the settings %q", g.rules, g.open().config)
			}
		})
	}
}

func TestIgnoresAgreeWithGit(t *testing.T) {
	eachSeed(t, func(g generator, files []string) {
		g.write(gitrules.IgnoreFile, "exclude", "excludesFile", g.ignoreRule)
		taken := strings.Split(g.git("", "ls-files", "--others", "--exclude-standard", "-z"), "\x00")
		w := g.open().WorkTree()
		for _, file := range files {
			want := !slices.Contains(taken, file)
			if got := w.Ignored(file); got != want {
				g.Errorf("%s is ignored: %v, and by git: %v", file, got, want)
			}
		}
	})
}

// stateOf reads an answer of git check-attr.
func stateOf(answer string) gitrules.State {
	switch answer {
	case "set":
		return gitrules.Set
	case "unset":
		return gitrules.Unset
	case "unspecified":
		return gitrules.Unspecified
	}
	return gitrules.State("=" + answer)
}

func TestAttributesAgreeWithGit(t *testing.T) {
	eachSeed(t, func(g generator, files []string) {
		g.write(gitrules.AttributesFile, "attributes", "attributesFile", g.attributeRule)
		g.configure("[core]\n\tautocrlf = " + g.pick("false", "true", "input") + "\n")
		g.configure("[core]\n\teol = " + g.pick("lf", "crlf") + "\n")
		w := g.open().WorkTree()
		asked := strings.Join(files, "\x00")
		answers := g.git(asked, "check-attr", "--stdin", "-z", "text", "eol", "crlf", "filter", "ident")
		fields := strings.Split(strings.TrimSuffix(answers, "\x00"), "\x00")
		for answer := range slices.Chunk(fields, 3) {
			file, name := answer[0], answer[1]
			want := stateOf(answer[2])
			if got := w.Attribute(file, name); got != want {
				g.Errorf("%s of %s is %q, and by git %q", name, file, got, want)
			}
		}
		g.compareEndings(w, files)
	})
}

var endingSamples = []string{
	"a\nb\n", "a\r\nb\r\n", "a\r\nb\n", "a\rb\r\n", "a\x00\r\n\n", "\x01\r\n", "a\r\n\x1a", "a\r\r\n", "no break",
}

// compareEndings has git store and check out text of every kind of line ending.
func (g generator) compareEndings(w *WorkTree, files []string) {
	texts := map[string]string{}
	for _, file := range files {
		texts[file] = g.pick(endingSamples...)
		g.save(file, texts[file])
	}
	stored := strings.Fields(g.git(strings.Join(files, "\n"), "hash-object", "--stdin-paths"))
	blobs := strings.Fields(g.git(strings.Join(files, "\n"), "hash-object", "--stdin-paths", "--no-filters", "-w"))
	var index strings.Builder
	for i, file := range files {
		fmt.Fprintf(&index, "100644 %s\t%s\n", blobs[i], file)
	}
	g.git(index.String(), "update-index", "--index-info")
	g.git("", "checkout-index", "--all", "--prefix=.git/out/")
	for i, file := range files {
		endings := w.Conversion(file).Endings
		text := []byte(texts[file])
		if got := endings.Stored(text, func() []byte { return nil }); w.repo.objectID(blobKind, got) != stored[i] {
			g.Errorf("%s holds %q, and git does not store it as %q", file, text, got)
		}
		want := readRules(w.repo.onDisk(path.Join(".git/out", file)))
		if got := endings.CheckedOut(text); string(got) != string(want) {
			g.Errorf("%s is checked out as %q, and by git as %q", file, got, want)
		}
	}
}
