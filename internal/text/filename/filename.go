// Package filename knows which names survive a checkout on Windows, macOS and
// Linux, and when two names mean the same file.
package filename

import (
	"fmt"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"nexus/internal/text/lazy"
)

const (
	forbidden  = `<>:"\|?*` // by Windows
	unlinkable = `#^[]`     // they end or split a wikilink
	maxBytes   = 255
)

var (
	device    = lazy.Regexp(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)`)
	shortName = lazy.Regexp(`(?i)^(git|nexus|agents)~\d$`)
)

// Fold returns the form in which names that differ only by case or Unicode
// composition are equal.
func Fold(s string) string {
	for i := range len(s) {
		if c := s[i]; c >= utf8.RuneSelf || c >= 'A' && c <= 'Z' {
			return strings.ToLower(norm.NFC.String(s))
		}
	}
	return s
}

// Same reports whether two names are equal once folded.
func Same(a, b string) bool { return a == b || Fold(a) == Fold(b) }

// Stem returns the last element of p without ".md".
func Stem(p string) string { return TrimMD(p[strings.LastIndexByte(p, '/')+1:]) }

// IsNote reports whether p names a Markdown file.
func IsNote(p string) bool { return len(p) > 3 && strings.EqualFold(p[len(p)-3:], ".md") }

// IsCanvas reports whether p names an Obsidian canvas.
func IsCanvas(p string) bool { return len(p) > 7 && strings.EqualFold(p[len(p)-7:], ".canvas") }

// IsBase reports whether p names one of Obsidian's bases.
func IsBase(p string) bool { return len(p) > 5 && strings.EqualFold(p[len(p)-5:], ".base") }

// MayHoldLinks reports whether p names a note, a canvas or a base.
func MayHoldLinks(p string) bool { return IsNote(p) || IsCanvas(p) || IsBase(p) }

// TrimMD returns p without ".md".
func TrimMD(p string) string {
	if IsNote(p) {
		return p[:len(p)-3]
	}
	return p
}

// Hidden reports whether p is a dot file or lies under a dot folder.
func Hidden(p string) bool { return strings.HasPrefix(p, ".") || strings.Contains(p, "/.") }

// Under reports whether p lies in folder, at any depth. Every path lies in ".".
func Under(p, folder string) bool {
	if folder == "." {
		return true
	}
	return len(p) > len(folder) && p[len(folder)] == '/' && p[:len(folder)] == folder
}

// Within reports whether p is a folder or lies in it.
func Within(p, folder string) bool { return p == folder || Under(p, folder) }

// FoldersAbove returns the folders that p lies in, the nearest first, without the root.
func FoldersAbove(p string) (folders []string) {
	for folder := path.Dir(p); folder != "." && folder != "/"; folder = path.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}

// Unportable says why some system cannot check out p, or returns "".
func Unportable(p string) string {
	for name := range strings.SplitSeq(p, "/") {
		switch {
		case !utf8.ValidString(name):
			return "the name is not UTF-8"
		case strings.ContainsAny(name, forbidden):
			return fmt.Sprintf("Windows forbids %q in a name", name[strings.IndexAny(name, forbidden)])
		case strings.ContainsFunc(name, unicode.IsControl):
			return "the name holds a control character"
		case strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
			return "Windows forbids a dot or space at the end of a name"
		case isDevice(name):
			return fmt.Sprintf("%q is a device on Windows", name)
		case len(name) > maxBytes:
			return fmt.Sprintf("the name is longer than %d bytes", maxBytes)
		}
	}
	return ""
}

// isDevice looks at the first letter first, which spares most names the pattern.
func isDevice(name string) bool {
	return len(name) > 2 && strings.Contains("cCpPaAnNlL", name[:1]) && device.MatchString(name)
}

// Unfit says why Nexus will not create p, or returns "". Beyond Unportable it
// rules out names that no link can reach or that pass for another.
func Unfit(p string) string {
	if why := Unportable(p); why != "" {
		return why
	}
	if i := strings.IndexAny(p, unlinkable); i >= 0 {
		return fmt.Sprintf("Obsidian cannot link to a name with %q", p[i])
	}
	for name := range strings.SplitSeq(p, "/") {
		if first, _ := utf8.DecodeRuneInString(name); unicode.IsSpace(first) || unicode.Is(unicode.Cf, first) {
			return "the name starts with an invisible character"
		}
		if shortName.MatchString(name) {
			return fmt.Sprintf("%q is the short name of a dot folder on Windows", name)
		}
	}
	return ""
}

// Mend returns a path like p that is not Unfit.
func Mend(p string) string {
	names := strings.Split(p, "/")
	for i, name := range names {
		if Unfit(name) != "" {
			names[i] = mendName(name)
		}
	}
	return strings.Join(names, "/")
}

func mendName(name string) string {
	ext := path.Ext(name)
	if len(ext) > 12 || Unfit("x"+ext) != "" {
		ext = ""
	}
	stem := strings.Map(blankIfUnfit, strings.TrimSuffix(name, ext))
	stem = strings.Join(strings.Fields(stem), " ")
	return usable(cut(stem, 200)) + ext
}

func blankIfUnfit(r rune) rune {
	if strings.ContainsRune(forbidden+unlinkable+"~", r) || !unicode.IsGraphic(r) || r == utf8.RuneError {
		return ' '
	}
	return r
}

// Slug makes a file name out of a title, in the title's own script.
func Slug(title string) string {
	words := strings.FieldsFunc(Fold(title), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
	const limit = 80
	slug := strings.Join(words, "-")
	if len(slug) > limit {
		slug = cut(slug, limit)
		if i := strings.LastIndexByte(slug, '-'); i > limit/2 {
			slug = slug[:i]
		}
	}
	return usable(slug)
}

var dottedNumber = lazy.Regexp(`\d+(?:\.\d+)+`)

// NumberedSlug is Slug that keeps the dots within a number, as in "2401.12345v2".
func NumberedSlug(title string) string {
	slug := Slug(title)
	for _, m := range dottedNumber.FindAllStringSubmatch(title, 8) {
		number := m[0]
		slug = strings.Replace(slug, strings.ReplaceAll(number, ".", "-"), number, 1)
	}
	return slug
}

// Free returns p, or p with the lowest number that makes it not taken.
func Free(p string, taken func(string) bool) string {
	ext := path.Ext(p)
	stem := strings.TrimSuffix(p, ext)
	for n := 2; taken(p); n++ {
		p = fmt.Sprintf("%s-%d%s", stem, n, ext)
	}
	return p
}

// cut returns at most limit bytes of s, and no part of a character.
func cut(s string, limit int) string {
	return strings.ToValidUTF8(s[:min(len(s), limit)], "")
}

// usable returns a stem that is not empty, hidden or a device.
func usable(stem string) string {
	stem = strings.Trim(stem, ". ")
	switch {
	case stem == "":
		return "untitled"
	case device.MatchString(stem):
		return "note-" + stem
	}
	return stem
}
