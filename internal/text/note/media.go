package note

import (
	"bytes"
	"strings"

	"nexus/internal/text/lazy"
)

const attributeValue = `(?:"[^"]*"|'[^']*'|[^\s"'<>]+)`

// mediaSource matches an HTML tag that shows a file, up to the end of its src.
var mediaSource = lazy.Regexp(`^(?i)<(?:img|audio|video|source)(?:\s+[\w:-]+(?:\s*=\s*` + attributeValue + `)?)*?` +
	`\s+src\s*=\s*(` + attributeValue + `)`)

var attributeUnsafe = strings.NewReplacer(`"`, "%22", "'", "%27", "&", "%26")

// mediaTag reads the file that an HTML tag at i shows. The link is quiet, since its path may be a published site's.
func (s *scanner) mediaTag(i int) int {
	match := mediaSource.FindSubmatch(s.data[i:min(i+maxLink, s.end)])
	if match == nil {
		return i + 1
	}
	end := i + len(match[0])
	address := bytes.Trim(match[1], `"'`)
	start := end - len(match[1]) + bytes.Index(match[1], address)
	address, _, _ = bytes.Cut(address, []byte("?"))
	known := len(s.Links)
	s.addDestination(i, destination{byteRange{start, start + len(address)}, Markdown})
	if len(s.Links) > known {
		link := &s.Links[known]
		link.Quiet, link.Embed, link.inAttribute = true, true, true
	}
	return end
}
