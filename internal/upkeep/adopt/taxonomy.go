package adopt

import (
	"slices"
	"strings"

	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
)

var (
	bullet = lazy.Regexp(`^\s*[-*+]\s+(.*)`)
	// unstyled drops the marks of code and of bold text.
	unstyled = strings.NewReplacer("`", "", "**", "")
	// remarksAlike has each way of starting a remark be " - ".
	remarksAlike = strings.NewReplacer(" — ", " - ", " – ", " - ", " (", " - ")
)

// taxonomy reads the tags that an older SCHEMA.md lists under a heading such as "Tag Taxonomy".
func taxonomy(schemaText []byte) []string {
	tags := []string{}
	for _, item := range taxonomyItems(schemaText) {
		for _, tag := range tagsIn(item) {
			if note.ValidTag(tag) && !slices.Contains(tags, tag) {
				tags = append(tags, tag)
			}
		}
	}
	return tags
}

func taxonomyItems(schemaText []byte) (items []string) {
	for _, h := range note.Parse(schemaText).Headings {
		title := filename.Fold(h.Text)
		if !strings.Contains(title, "taxonomy") && !strings.Contains(title, "таксономия") {
			continue
		}
		text, _, _ := note.Section(schemaText, h.Text)
		for line := range strings.Lines(unstyled.Replace(string(text))) {
			if match := bullet.FindStringSubmatch(line); match != nil {
				items = append(items, match[1])
			}
		}
	}
	return items
}

// tagsIn reads a tag with a remark, such as "ai: all about models", or a group of tags, such as "Drinks: tea, coffee".
func tagsIn(item string) []string {
	item, _, _ = strings.Cut(remarksAlike.Replace(item), " - ")
	label, rest, _ := strings.Cut(item, ":")
	members := note.TagNames([]string{strings.TrimRight(rest, ". \r")})
	isNoTag := func(word string) bool { return !note.ValidTag(word) }
	if len(members) == 0 || slices.ContainsFunc(members, isNoTag) {
		return note.TagNames([]string{label})
	}
	return members
}
