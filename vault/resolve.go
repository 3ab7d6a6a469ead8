package vault

import (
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
		if best := choose(named, from, name+suffix); len(best) == 1 {
			return best[0], nil
		} else if len(best) > 1 {
			slices.SortFunc(best, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
			return best[0], best
		}
	}
	return nil, nil
}

// choose returns the best of the files that have the right base name.
func choose(named []*File, from, name string) []*File {
	if len(named) == 0 {
		return nil
	}
	folder := path.Dir(from)
	exact := strings.HasPrefix(name, "/") || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
	if name[0] == '.' && exact {
		name = path.Join(folder, name)
	}
	name = strings.TrimPrefix(name, "/")
	want, here := filename.Fold(name), filename.Fold(folder)
	var best []*File
	var bestRank [3]int
	for _, f := range named {
		have := filename.Fold(f.Path)
		rank := [3]int{0, utf8.RuneCountInString(have), 1}
		switch {
		case have == want:
		case exact || len(have) <= len(want) || !strings.HasSuffix(have, want) || have[len(have)-len(want)-1] != '/':
			continue
		case filename.Under(have, here):
			rank[0] = 1
		default:
			rank[0] = 2
		}
		if strings.HasSuffix(f.Path, name) { // of Ash.md and ash.md, the one as typed
			rank[2] = 0
		}
		if order := slices.Compare(rank[:], bestRank[:]); best == nil || order < 0 {
			best, bestRank = []*File{f}, rank
		} else if order == 0 {
			best = append(best, f)
		}
	}
	return best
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
		if len(links) > 0 {
			continue
		}
		source := Source{Text: text, Name: strings.TrimSpace(text)}
		if !note.IsURL(source.Name) && !strings.Contains(text, "://") {
			name := strings.ReplaceAll(source.Name, `\`, "/")
			source.File, _ = s.Resolve(page.Path, name)
			if short, _, ok := strings.Cut(source.Name, "#"); ok && source.File == nil && short != "" {
				source.Name = short
				source.File, _ = s.Resolve(page.Path, strings.ReplaceAll(short, `\`, "/"))
			}
			source.Missing = source.File == nil && len(s.Under(strings.TrimSuffix(name, "/"))) == 0
		}
		sources = append(sources, source)
	}
	return sources
}
