package message

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"nexus/internal/text/lang"
	"nexus/internal/text/lazy"
)

// Stored is a phrase of Nexus's own that was kept as English text, such as a parser's verdict in the cache.
// It is translated if russian.yaml has the format that it was made from.
type Stored string

// In implements Part.
func (s Stored) In(v Voice) string {
	text := translate(string(s), v.Language)
	if v.Language != lang.Russian || text != string(s) {
		return text
	}
	for _, f := range storedFormats() {
		match := f.english.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		var parts []any
		for _, part := range match[1:] {
			parts = append(parts, Stored(part).In(v))
		}
		return fmt.Sprintf(f.russian, parts...)
	}
	return text
}

// verb is a place for a part in a format. Its groups are the part's number, if given, and its letter.
var verb = lazy.Regexp(`%(\[\d+\])?[.0-9]*([a-z])`)

// storedFormat finds the parts in a text, and takes them as they were printed.
type storedFormat struct {
	english *regexp.Regexp
	russian string
}

// storedFormats has the longest first, since a short one such as "%s exists" can also fit the end of another.
var storedFormats = sync.OnceValue(func() (formats []storedFormat) {
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }
	for _, english := range slices.SortedFunc(maps.Keys(russian()), longestFirst) {
		words := verb.Split(english, -1)
		if len(words) == 1 || strings.Contains(english, "%[") {
			continue
		}
		for i := range words {
			words[i] = regexp.QuoteMeta(words[i])
		}
		formats = append(formats, storedFormat{
			english: regexp.MustCompile("^" + strings.Join(words, "(.*)") + "$"),
			russian: verb.ReplaceAllString(russian()[english], "%${1}s"),
		})
	}
	return formats
})
