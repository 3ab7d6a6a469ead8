package note

import (
	"cmp"
	"slices"
	"strings"

	"nexus/internal/text/filename"
)

// Retarget is a link's new destination. The zero value leaves a link alone.
type Retarget struct {
	// Name is the file name to ask for, and Anchor the heading or ^block. Each is encoded to suit the link's form.
	Name, Anchor string
	// Label becomes the display text of a wikilink that has none.
	Label string
}

// Relink rewrites the targets of the links in a note, a canvas or a base, and nothing else.
func Relink(name string, data []byte, to func(Link) Retarget) (_ []byte, err error) {
	if filename.IsCanvas(name) {
		return relinkCanvas(data, to), nil
	}
	n := ParseFile(name, data)
	data = rewrite(data, n.Links, to)
	for _, f := range n.Fields {
		data, err = MapItems(data, f.Key, func(value string) string {
			links := plainLinks(f, value)
			for i := range links {
				links[i].isLoose = false // the value is all the text there is
			}
			return string(rewrite([]byte(value), links, to))
		})
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

// replacement is a text for a range of a file.
type replacement struct {
	byteRange
	text string
}

// replaceAll leaves out a replacement that overlaps an earlier one.
func replaceAll(data []byte, replacements []replacement) []byte {
	if len(replacements) == 0 {
		return data
	}
	slices.SortStableFunc(replacements, func(a, b replacement) int { return a.from - b.from })
	out := make([]byte, 0, len(data))
	at := 0
	for _, r := range replacements {
		if r.from >= at {
			out = append(append(out, data[at:r.from]...), r.text...)
			at = r.to
		}
	}
	return append(out, data[at:]...)
}

func rewrite(data []byte, links []Link, to func(Link) Retarget) []byte {
	var replacements []replacement
	for _, l := range links {
		if !l.isLoose {
			replacements = append(replacements, l.replacements(to(l))...)
		}
	}
	return replaceAll(data, replacements)
}

func (l Link) replacements(r Retarget) (all []replacement) {
	add := func(from, to int32, text string) {
		all = append(all, replacement{byteRange{int(from), int(to)}, l.quoting.encode(text)})
	}
	if cmp.Or(r.Name, l.Name()) != l.Name() {
		add(l.start, l.end, l.encode(r.Name))
	}
	if cmp.Or(r.Anchor, l.Anchor) != l.Anchor {
		add(l.end, l.anchorEnd, "#"+strings.ReplaceAll(l.encode(r.Anchor), "%23", "#"))
	}
	if all == nil || r.Label == "" || l.Form != Wiki || l.Labelled || l.Embed {
		return all
	}
	if l.InTable {
		add(l.close, l.close, `\`)
	}
	add(l.close, l.close, "|"+r.Label)
	return all
}

var (
	urlUnsafe = strings.NewReplacer(
		"%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23", "<", "%3C", ">", "%3E", "|", "%7C")
	angleUnsafe = strings.NewReplacer("%", "%25", "<", "%3C", ">", "%3E")
)

func (l Link) encode(name string) string {
	switch {
	case l.inAttribute:
		return attributeUnsafe.Replace(urlUnsafe.Replace(name))
	case l.Form == Markdown:
		return urlUnsafe.Replace(name)
	case l.Form == Angle:
		return angleUnsafe.Replace(name)
	default:
		return name
	}
}
