package vault

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"nexus/internal/text/filename"
	"nexus/internal/text/note"
)

// Resolve returns the file that a link's name means in the note at from, as
// Obsidian finds it, or nil. When several files fit equally it returns the first
// by path, and all of them as tied.
func (s *Snapshot) Resolve(from, name string) (file *File, tied []*File) {
	if name == "" {
		return s.File(from), nil
	}
	base := baseKey(name)
	suffixes := [2]string{".md", ""}
	if strings.Contains(base, ".") {
		suffixes = [2]string{"", ".md"}
	}
	for _, suffix := range suffixes {
		named := s.byName()[base+suffix]
		if len(named) == 1 && (!strings.Contains(name, "/") || strings.TrimSuffix(named[0].Path, suffix) == name) {
			return named[0], nil
		}
		best := bestFits(named, from, name+suffix)
		if len(best) == 1 {
			return best[0], nil
		}
		if len(best) > 1 {
			slices.SortFunc(best, byPath)
			return best[0], best
		}
	}
	return nil, nil
}

// fit is how well a file suits a link. In each field less is better, and an earlier field counts first.
type fit struct {
	nearness nearness
	length   int // of the path, in characters
	// respelled is 1 if the link's case or Unicode form differs. Of Ash.md and ash.md, the one as typed wins.
	respelled int
}

type nearness uint8

const (
	exactPath nearness = iota
	underLinkingFolder
	elsewhere
)

func (a fit) compare(b fit) int {
	return cmp.Or(
		cmp.Compare(a.nearness, b.nearness),
		cmp.Compare(a.length, b.length),
		cmp.Compare(a.respelled, b.respelled),
	)
}

// bestFits returns the best of the files that have the right base name.
func bestFits(named []*File, from, name string) []*File {
	if len(named) == 0 {
		return nil
	}
	folder := path.Dir(from)
	relative := strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
	exactOnly := relative || strings.HasPrefix(name, "/")
	if relative {
		name = path.Join(folder, name)
	}
	name = strings.TrimPrefix(name, "/")
	want := filename.Fold(name)
	here := filename.Fold(folder)
	var best []*File
	var bestFit fit
	for _, f := range named {
		have := filename.Fold(f.Path)
		this := fit{length: utf8.RuneCountInString(have)}
		switch {
		case have == want:
			this.nearness = exactPath
		case exactOnly || !endsInPath(have, want):
			continue
		case filename.Under(have, here):
			this.nearness = underLinkingFolder
		default:
			this.nearness = elsewhere
		}
		if !strings.HasSuffix(f.Path, name) {
			this.respelled = 1
		}
		switch order := this.compare(bestFit); {
		case best == nil || order < 0:
			best = []*File{f}
			bestFit = this
		case order == 0:
			best = append(best, f)
		}
	}
	return best
}

// endsInPath reports whether tail is the last whole elements of a longer path.
func endsInPath(file, tail string) bool {
	before, found := strings.CutSuffix(file, tail)
	return found && strings.HasSuffix(before, "/")
}

// Source is one entry of a page's sources field.
type Source struct {
	// Text is the entry as written, and Name the file name or URL in it.
	Text, Name string
	// File is the file that it names, if any.
	File *File
	// Missing is set when it is no URL, and names no file or folder.
	Missing bool
}

// Sources reads the sources field of a page. The caller must not change the result.
func (s *Snapshot) Sources(page *File) []Source {
	if n, known := s.graph.ready().of(page); known {
		return n.sources
	}
	values := page.List("sources")
	sources := make([]Source, 0, len(values))
	for _, text := range values {
		links := note.LinksIn(text)
		for _, link := range links {
			file, _ := s.Resolve(page.Path, link.Name())
			sources = append(sources, Source{Text: text, Name: link.Name(), File: file, Missing: file == nil})
		}
		if len(links) == 0 {
			sources = append(sources, s.plainSource(page, text))
		}
	}
	return sources
}

// plainSource reads an entry that holds no link: a URL, or the path of a file or a folder.
func (s *Snapshot) plainSource(page *File, text string) Source {
	source := Source{Text: text, Name: strings.TrimSpace(text)}
	if note.IsURL(source.Name) || strings.Contains(text, "://") {
		return source
	}
	name := strings.ReplaceAll(source.Name, `\`, "/")
	source.File, _ = s.Resolve(page.Path, name)
	if source.File != nil {
		return source
	}
	if short, _, hasAnchor := strings.Cut(source.Name, "#"); hasAnchor && short != "" {
		source.Name = short
		source.File, _ = s.Resolve(page.Path, strings.ReplaceAll(short, `\`, "/"))
	}
	source.Missing = source.File == nil && len(s.Under(strings.TrimSuffix(name, "/"))) == 0
	return source
}
