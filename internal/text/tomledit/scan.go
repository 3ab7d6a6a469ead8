package tomledit

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

type span struct{ start, end int }

func spanOf(n *unstable.Node) span { return span{int(n.Raw.Offset), int(n.Raw.Offset + n.Raw.Length)} }

// entry is a table's header, or a key with its value.
type entry struct {
	span
	path []string
	// depth is how many keys of the path its header has.
	depth              int
	isHeader, isInline bool
	// value is where that starts, and items are an array's.
	value int
	items []span
}

type entries []entry

// scan returns the entries in their order. Those of an inline table follow its own.
func scan(text string) (all entries) {
	var p unstable.Parser
	var table []string
	for p.Reset([]byte(text)); p.NextExpression(); {
		n := p.Expression()
		if n.Kind == unstable.KeyValue {
			all = append(all, assignment(text, n, table)...)
			continue
		}
		var keys span
		table, keys = keysOf(n)
		keys.start = strings.LastIndexByte(text[:keys.start], '[')
		keys.end += strings.IndexByte(text[keys.end:], ']') + 1
		all = append(all, entry{span: keys, path: table, depth: len(table), isHeader: true})
	}
	return all
}

func keysOf(n *unstable.Node) (keys []string, at span) {
	for each := n.Key(); each.Next(); {
		key := spanOf(each.Node())
		if keys == nil {
			at.start = key.start
		}
		at.end = key.end
		keys = append(keys, string(each.Node().Data))
	}
	return keys, at
}

func assignment(text string, n *unstable.Node, table []string) entries {
	keys, at := keysOf(n)
	e := entry{span: spanOf(n), path: slices.Concat(table, keys), depth: len(table)}
	e.value = len(text) - len(strings.TrimLeft(text[at.end:], " \t="))
	var inner entries
	for each := n.Value().Children(); each.Next(); {
		if child := each.Node(); child.Kind == unstable.KeyValue {
			inner = append(inner, assignment(text, child, e.path)...)
		} else {
			e.items = append(e.items, spanOf(child))
		}
	}
	for i := range inner {
		inner[i].isInline = true
	}
	return append(entries{e}, inner...)
}

// at returns the entry with a path, or nil.
func (all entries) at(path []string) *entry {
	i := slices.IndexFunc(all, func(e entry) bool { return slices.Equal(e.path, path) })
	if i < 0 {
		return nil
	}
	return &all[i]
}
