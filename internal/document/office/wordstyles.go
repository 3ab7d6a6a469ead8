package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"nexus/internal/document/markup"
	"nexus/internal/text/lazy"
)

// wordStyles are by their ids. Those are in the language of whoever saved the file, and their names are in English.
type wordStyles map[string]*html.Node

func readWordStyles(part *html.Node) wordStyles {
	styles := wordStyles{}
	for _, style := range all(part, "style") {
		styles[markup.Attr(style, "styleId")] = style
	}
	return styles
}

func (s wordStyles) runProperties(id string) *html.Node { return child(s[id], "rPr") }

// paragraphStyle is what a paragraph is.
type paragraphStyle struct {
	isTitle, isQuote, isCode bool
	// outline is a heading's level, or 0.
	outline int
	// list is the id of its numbering, and depth its level in that.
	list  string
	depth int
}

// maxBases ends the search where styles are based on each other in a circle.
const maxBases = 16

// of takes each setting from a paragraph's own properties, or else from the nearest of its styles.
func (s wordStyles) of(properties *html.Node) paragraphStyle {
	var style paragraphStyle
	var outline, depth string
	id := setting(properties, "pStyle")
	for range maxBases {
		outline = cmp.Or(outline, setting(properties, "outlineLvl"))
		depth = cmp.Or(depth, setting(properties, "numPr", "ilvl"))
		style.list = cmp.Or(style.list, setting(properties, "numPr", "numId"))
		if id == "" {
			break
		}
		name := strings.ToLower(cmp.Or(setting(s[id], "name"), id))
		if level, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(name, "heading"))); err == nil {
			outline = cmp.Or(outline, strconv.Itoa(level-1))
		}
		style.isTitle = style.isTitle || id == setting(properties, "pStyle") && name == "title"
		style.isQuote = style.isQuote || slices.Contains(quoteStyles, name)
		style.isCode = style.isCode || slices.Contains(codeStyles, name)
		properties = child(s[id], "pPr")
		id = setting(s[id], "basedOn")
	}
	const bodyText = 9
	if level, err := strconv.Atoi(outline); err == nil && level < bodyText {
		style.outline = level + 1
	}
	style.depth, _ = strconv.Atoi(depth) // with none it is the outermost
	return style
}

const listLevels = 9

// wordNumbering counts the paragraphs of each list, since a file keeps how they are numbered and not their numbers.
type wordNumbering struct {
	lists map[string]*wordList
	// restarts holds the number that a list takes up at its first item, by its id and level.
	restarts map[[2]string]int
}

type wordList struct {
	levels [listLevels]*html.Node
	// counts has the last number of each level, or 0.
	counts [listLevels]int
}

func readWordNumbering(part *html.Node) *wordNumbering {
	shapes := map[string]*wordList{}
	for _, shape := range all(part, "abstractNum") {
		list := &wordList{}
		for _, level := range children(shape, "lvl") {
			list.levels[levelOf(markup.Number(level, "ilvl", 0))] = level
		}
		shapes[markup.Attr(shape, "abstractNumId")] = list
	}
	n := &wordNumbering{lists: map[string]*wordList{}, restarts: map[[2]string]int{}}
	for _, list := range all(part, "num") {
		id := markup.Attr(list, "numId")
		n.lists[id] = shapes[setting(list, "abstractNumId")]
		for _, override := range children(list, "lvlOverride") {
			key := [2]string{id, markup.Attr(override, "ilvl")}
			n.restarts[key] = markup.Number(child(override, "startOverride"), "val", 0)
		}
	}
	return n
}

func levelOf(depth int) int { return min(max(depth, 0), listLevels-1) }

var (
	wordCountings = map[string]markup.Counting{
		"lowerLetter": markup.LowerLetters, "upperLetter": markup.UpperLetters,
		"lowerRoman": markup.LowerRoman, "upperRoman": markup.UpperRoman,
		"russianLower": markup.LowerCyrillic, "russianUpper": markup.UpperCyrillic,
	}
	levelsNumber = lazy.Regexp(`%[1-9]`)
)

// next counts an item, and returns its label, such as "3.2." or for a bullet "".
func (n *wordNumbering) next(id string, depth int) (label string, isListed bool) {
	list := n.lists[id]
	depth = levelOf(depth)
	if list == nil {
		return "", id != "" && id != "0"
	}
	start := func(level int) int { return markup.Number(child(list.levels[level], "start"), "val", 1) }
	key := [2]string{id, strconv.Itoa(depth)}
	switch {
	case n.restarts[key] > 0:
		list.counts[depth] = n.restarts[key]
		delete(n.restarts, key)
	case list.counts[depth] == 0:
		list.counts[depth] = start(depth)
	default:
		list.counts[depth]++
	}
	clear(list.counts[depth+1:])
	pattern := setting(list.levels[depth], "lvlText")
	if setting(list.levels[depth], "numFmt") == "bullet" || len(pattern) > 100 {
		return "", true
	}
	return levelsNumber.ReplaceAllStringFunc(pattern, func(mark string) string {
		level := int(mark[1] - '1')
		return wordCountings[setting(list.levels[level], "numFmt")].Label(cmp.Or(list.counts[level], start(level)))
	}), true
}
