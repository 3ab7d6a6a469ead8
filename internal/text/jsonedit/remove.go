package jsonedit

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// member is where an item stands, or a key with its value.
type member struct{ start, end int }

func membersOf(container gjson.Result) (members []member) {
	container.ForEach(func(key, value gjson.Result) bool {
		m := member{value.Index, value.Index + len(value.Raw)}
		if container.IsObject() {
			m.start = key.Index
		}
		members = append(members, m)
		return true
	})
	return members
}

// Remove deletes a value, and each container that it leaves empty.
func Remove(text string, path []string) string {
	value := Get(text, path)
	if !value.Exists() {
		return text
	}
	above := path[:len(path)-1]
	text = withoutMember(text, Get(text, above), value.Index+len(value.Raw))
	if len(above) > 0 && IsEmpty(text, above) {
		return Remove(text, above)
	}
	return text
}

// IsEmpty reports whether the container at a path holds nothing, not even a comment.
func IsEmpty(text string, path []string) bool {
	c := Get(text, path)
	return strings.TrimSpace(text[c.Index+1:c.Index+len(c.Raw)-1]) == ""
}

// withoutMember cuts the member that ends at an offset, with one comma and the space on one side of it.
func withoutMember(text string, parent gjson.Result, end int) string {
	members := membersOf(parent)
	i := slices.IndexFunc(members, func(m member) bool { return m.end == end })
	gapEnd := parent.Index + len(parent.Raw) - 1
	if i+1 < len(members) {
		gapEnd = members[i+1].start
	}
	before, gap, after := text[:members[i].start], text[end:gapEnd], text[gapEnd:]
	comma := commaIn(gap)
	if comma >= 0 {
		gap = gap[:comma] + gap[comma+1:]
	} else if i > 0 {
		at := members[i-1].end + commaIn(before[members[i-1].end:])
		before = before[:at] + before[at+1:]
	}
	if i+1 < len(members) {
		return before + strings.TrimLeft(gap, space) + after
	}
	if trimmed := strings.TrimRight(before, space); !endsInLineComment(trimmed) || strings.Contains(gap, "\n") {
		before = trimmed
	}
	return before + gap + after
}

func endsInLineComment(text string) bool { return !strings.HasSuffix(Strict(text+"0"), "0") }
