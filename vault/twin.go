package vault

import (
	"slices"
	"strings"

	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
	"nexus/schema"
)

// Namesakes returns the files that have the same name as one, with that one. The caller must not change them.
func (s *Snapshot) Namesakes(path string) []*File { return s.byName()[baseKey(path)] }

// Meant is Resolve for what the writer of a link had in mind. Where the name fits a file in the note's own tree and
// also one in a parallel tree, as in en/ and ru/, that is the first, whichever of them Obsidian opens.
func (s *Snapshot) Meant(from, name string) *File {
	found, tied := s.Resolve(from, name)
	if found == nil || name == "" || len(s.Namesakes(found.Path)) == 1 {
		return found
	}
	own, other := treesOf(from, found.Path)
	if own == "" || tied == nil && !s.areParallel(own, other) {
		return found
	}
	wanted := filename.Fold(name)
	if !strings.HasSuffix(filename.Fold(found.Path), wanted) {
		wanted += ".md"
	}
	if !endsInPath(filename.Fold(found.Path), wanted) { // it is the exact path
		return found
	}
	inTree := slices.DeleteFunc(slices.Clone(s.Namesakes(found.Path)), func(f *File) bool {
		return !filename.Under(f.Path, own) || f.Place == schema.Raw != (found.Place == schema.Raw)
	})
	if best := bestFits(inTree, from, wanted); len(best) > 0 {
		return slices.MinFunc(best, byPath)
	}
	return found
}

// InParallelTrees reports whether two files lie in folders that mirror each other, as a text and its translation do.
func (s *Snapshot) InParallelTrees(a, b string) bool {
	ofA, ofB := treesOf(a, b)
	return ofA != "" && s.areParallel(ofA, ofB)
}

// treesOf returns the two folders at which the paths of two files part, or nothing if either lies right where they do.
func treesOf(a, b string) (ofA, ofB string) {
	for at := 0; ; {
		nextA, _, isFolderA := strings.Cut(a[at:], "/")
		nextB, _, isFolderB := strings.Cut(b[at:], "/")
		switch {
		case !isFolderA || !isFolderB:
			return "", ""
		case nextA != nextB:
			return a[:at] + nextA, b[:at] + nextB
		}
		at += len(nextA) + 1
	}
}

var languageFolder = lazy.Regexp(`(?i)(?:^|[/_-])(?:en|ru|uk|be|kk|de|fr|es|it|pt|pl|tr|zh|ja|ko|ar|he|nl|cs|` +
	`eng|rus|english|russian)(?:[_-][a-z]{2,4})?$`)

// areParallel goes by the folders' names, or else by how many of their files have a twin in the other.
func (s *Snapshot) areParallel(a, b string) bool {
	if known, isKnown := s.trees.Load([2]string{a, b}); isKnown {
		return known.(bool)
	}
	const leastTwins = 3
	ofA, ofB := s.Under(a), s.Under(b)
	twins := 0
	for _, f := range ofA {
		if twin := s.File(b + f.Path[len(a):]); twin != nil && twin.Place == f.Place {
			twins++
		}
	}
	mirrors := twins >= leastTwins && 2*twins >= min(len(ofA), len(ofB))
	areParallel := mirrors || languageFolder.MatchString(a) && languageFolder.MatchString(b)
	s.trees.Store([2]string{a, b}, areParallel)
	return areParallel
}

// inOwnTree returns those of some files that do not lie in a tree parallel to that of the note at from.
func (s *Snapshot) inOwnTree(from string, files []*File) []*File {
	return slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return s.InParallelTrees(from, f.Path) })
}

// twinNear returns the file that stands in the tree of the note at from as f does in a parallel one, or nil.
func (s *Snapshot) twinNear(from string, f *File) *File {
	if !s.InParallelTrees(from, f.Path) {
		return nil
	}
	own, other := treesOf(from, f.Path)
	return s.File(own + f.Path[len(other):])
}
