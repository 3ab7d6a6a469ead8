package note

import (
	"strings"

	"nexus/internal/text/lazy"
)

// mediaSource matches an HTML tag that shows a file, up to the end of its quoted src.
var mediaSource = lazy.Regexp(`^(?i)<(?:img|audio|video|source)\s(?:[^<>]*\s)?src\s*=\s*("[^"]*"|'[^']*')`)

var attributeUnsafe = strings.NewReplacer(`"`, "%22", "'", "%27", "&", "%26")

// mediaTag reads the file that an HTML tag at i shows. The link is quiet, since its path may be a published site's.
func (s *scanner) mediaTag(i int) int {
	match := mediaSource.FindSubmatch(s.line(i))
	if match == nil {
		return i + 1
	}
	end := i + len(match[0])
	inQuotes := byteRange{end - len(match[1]) + 1, end - 1}
	known := len(s.Links)
	s.addDestination(i, destination{inQuotes, Markdown})
	if len(s.Links) > known {
		link := &s.Links[known]
		link.Quiet, link.Embed, link.inAttribute = true, true, true
	}
	return end
}
