package note

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"nexus/internal/text/filename"
)

// sectionNames are the headings that any note may have, and that therefore name none.
var sectionNames = strings.Split("introduction,intro,abstract,summary,overview,background,context,notes,note,"+
	"contents,table of contents,description,details,tldr,tl;dr,highlights,metadata,references,see also,links,"+
	"related,sources,conclusion,conclusions,tasks,todo,agenda,appendix,bibliography,footnotes,"+
	"attendees,participants,action items,next steps,goals,ingredients,prerequisites,definition,"+
	"участники,повестка,цели,ингредиенты,определение,"+
	"введение,аннотация,кратко,коротко,обзор,контекст,заметки,содержание,оглавление,описание,ссылки,источники,"+
	"см. также,заключение,выводы,итоги,задачи,литература,примечания", ",")

func isSectionName(heading string) bool {
	const longest = 48
	isTrim := func(r rune) bool { return !unicode.IsLetter(r) }
	return len(heading) < longest && slices.Contains(sectionNames, filename.Fold(strings.TrimFunc(heading, isTrim)))
}

func (st *structure) findTitle() {
	if len(st.Headings) > 0 && st.Headings[0].Level == 1 && st.opensWithHeading() {
		st.H1 = st.Headings[0].Text
		st.H1HasPeers = st.firstHasPeers()
	}
}

// opensWithHeading lets badges, links, tags and a line or two of prose come first.
func (st *structure) opensWithHeading() bool {
	const mostProse, mostLines = 2, 40
	prose, all := 0, 0
	for line := range bytes.Lines(st.data[st.body:max(st.body, st.lines[st.Headings[0].Line-1])]) {
		all++
		if line := bytes.TrimSpace(line); len(line) > 0 && !bytes.ContainsAny(line[:1], "[!<#%>`") {
			prose++
		}
		if prose > mostProse || all > mostLines {
			return false
		}
	}
	return !isSectionName(st.Headings[0].Text)
}

// firstHasPeers is false where the next of its level follows the first heading at once, which is then no section.
func (st *structure) firstHasPeers() bool {
	first := st.Headings[0]
	for i, h := range st.Headings[1:] {
		if h.Level > first.Level || isSectionName(h.Text) {
			continue
		}
		s := st.sectionAt(0, st.data, st.lines)
		return i > 0 || !isBlank(st.data[s.body:s.end])
	}
	return false
}

// TitleOf returns the heading that names the note at a path, or "".
// The first of several at the top level does so only if it shares a word with the file's name.
func (h *Head) TitleOf(file string) string {
	if h.H1HasPeers && !sharesWord(h.H1, filename.Stem(file)) {
		return ""
	}
	return h.H1
}

func sharesWord(heading, name string) bool {
	words := strings.Split(filename.Slug(name), "-")
	return slices.ContainsFunc(strings.Split(filename.Slug(heading), "-"), func(word string) bool {
		return len(word) > 3 && slices.Contains(words, word)
	}) || filename.Slug(heading) == filename.Slug(name)
}

// TitleIn is TitleOf for a new page, whose writer may have given it a heading of any level.
func TitleIn(file string, data []byte) string {
	st := survey(data)
	if len(st.Headings) == 0 || !st.opensWithHeading() {
		return ""
	}
	head := Head{H1: st.Headings[0].Text, H1HasPeers: st.firstHasPeers()}
	return head.TitleOf(file)
}
