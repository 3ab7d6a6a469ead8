package note

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

func parseCanvas(data []byte) *Note {
	n := &Note{Secrets: FindSecrets(data)}
	if len(bytes.TrimSpace(data)) > 0 && !json.Valid(bytes.TrimPrefix(data, []byte(bom))) {
		n.Unreadable = Mark{1, "the canvas is not valid JSON; restore it from history"}
	}
	lines := indexLines(data)
	for _, c := range canvasNodes(data) {
		for _, l := range c.links() {
			l.Line = lines.at(cmp.Or(c.file.Index, c.text.Index))
			n.Links = append(n.Links, l)
		}
	}
	return n
}

// canvasNode is a file with the heading that it shows, a group with its picture as the file, or a card's text.
type canvasNode struct{ file, subpath, text gjson.Result }

func canvasNodes(data []byte) (nodes []canvasNode) {
	gjson.GetBytes(data, "nodes").ForEach(func(_, node gjson.Result) bool {
		c := canvasNode{file: node.Get("file"), subpath: node.Get("subpath"), text: node.Get("text")}
		if c.file.Str == "" {
			c.file = node.Get("background")
		}
		nodes = append(nodes, c)
		return true
	})
	return nodes
}

func (c canvasNode) links() []Link {
	if c.file.Str == "" {
		return Parse([]byte(c.text.Str)).Links
	}
	return []Link{{Target: c.file.Str, Anchor: strings.TrimPrefix(c.subpath.Str, "#"), Form: CanvasFile, Embed: true}}
}

func relinkCanvas(data []byte, to func(Link) Retarget) []byte {
	return changeCanvas(data, func(c canvasNode) (file, subpath, text string) {
		if c.file.Str == "" {
			return "", "", string(rewrite([]byte(c.text.Str), c.links(), to))
		}
		r := to(c.links()[0])
		if r.Anchor != "" {
			subpath = "#" + r.Anchor
		}
		return r.Name, subpath, ""
	})
}

// changeCanvas gives each node the strings that change returns for it, where those are not empty.
func changeCanvas(data []byte, change func(canvasNode) (file, subpath, text string)) []byte {
	var replacements []replacement
	set := func(old gjson.Result, text string) {
		if text != "" && text != old.Str {
			replacements = append(replacements,
				replacement{byteRange{old.Index, old.Index + len(old.Raw)}, jsonString(text)})
		}
	}
	for _, c := range canvasNodes(data) {
		file, subpath, text := change(c)
		set(c.file, file)
		set(c.text, text)
		if subpath != "" && !c.subpath.Exists() {
			end := c.file.Index + len(c.file.Raw)
			replacements = append(replacements, replacement{byteRange{end, end}, `,"subpath":` + jsonString(subpath)})
		} else {
			set(c.subpath, subpath)
		}
	}
	return replaceAll(data, replacements)
}

func jsonString(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}
