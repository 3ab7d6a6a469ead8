package nudge

import (
	"cmp"
	"math/bits"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"nexus/internal/memory/conversation"
	"nexus/internal/model/chatnote"
	"nexus/internal/model/life"
	"nexus/internal/model/notekind"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/upkeep/ingest"
	"nexus/schema"
	"nexus/vault"
)

func (f *finder) uncompiled() {
	for file, day := range f.arrivals() {
		source := f.File(file)
		if source == nil || day.After(f.Day) || !f.awaitsCompiling(source) {
			continue
		}
		d := draft{
			kind:    Uncompiled,
			path:    file,
			rank:    500 - min(agenda.Days(day, f.Day), 90),
			command: []string{"search", "--like", file},
		}
		f.add(d, "No page cites %s, which came in on %s",
			"Источник %s от %s не разобран: на него не ссылается ни одна страница", titles(source), f.date(day))
	}
}

// arrivals returns the day of each source that the log saw arrive, and so of none that was adopted.
func (f *finder) arrivals() map[string]time.Time {
	arrived := map[string]time.Time{}
	for i := range f.History {
		e := &f.History[i]
		for _, c := range e.Changes {
			day, isMovedSource := arrived[c.From]
			switch {
			case isMovedSource:
				arrived[c.Path] = day
			case f.bringsSource(e, c):
				arrived[c.Path] = f.Schema.Day(e.Time)
			}
		}
	}
	return arrived
}

func (f *finder) bringsSource(e *vault.Entry, c logfile.Change) bool {
	return c.Kind == logfile.Created && !action.Of(e.Action).Adopts && f.Schema.Layout.Place(c.Path) == schema.Raw
}

func (f *finder) awaitsCompiling(source *vault.File) bool {
	if source.Ignored || chatnote.Is(source) || f.succession.FateOf(source).HasEnded {
		return false
	}
	if !source.IsNote() {
		hasCompanion := ingest.Companion(f.Snapshot, source) != source // which is nudged in its place
		isAttached := len(f.In(source)) > 0                            // as a clip's pictures are
		if hasCompanion || isAttached {
			return false
		}
	}
	isOwnNote := func(citer *vault.File) bool { return citer.Place != schema.Raw }
	return !slices.ContainsFunc(ingest.Citers(f.Snapshot, source), isOwnNote)
}

// undistilled is one nudge for all conversations. Once dismissed it returns only as their number doubles.
func (f *finder) undistilled() {
	waiting := conversation.Undistilled(f.Snapshot, f.History, f.Records)
	if len(waiting) == 0 {
		return
	}
	d := draft{
		kind:    Undistilled,
		path:    waiting[0].Path,
		key:     chatnote.Folder,
		facts:   strconv.Itoa(bits.Len(uint(len(waiting)))),
		rank:    450,
		command: []string{"read", waiting[0].Path},
	}
	f.add(d, "Nothing has been drawn from %s, of which the newest is %s. Give an agent the MCP prompt distill",
		"Без разбора: %s, последний — %s. Дайте агенту MCP-промпт distill",
		f.count(len(waiting), lang.Chats), titles(waiting[0]))
}

// want is a page that is linked to, and does not exist.
type want struct {
	// name is spelled as in the first link, and path is where a page must be for that link to lead to it.
	name, path string
	by         []*vault.File
}

func (f *finder) wanted() {
	for key, w := range f.wants() {
		if len(w.by) < 2 {
			continue
		}
		first := w.by[0].Path
		d := draft{
			kind:    Wanted,
			path:    first,
			key:     key,
			facts:   strconv.Itoa(len(w.by)),
			rank:    400 + 20*min(len(w.by), 9),
			command: []string{"write", w.path},
		}
		f.add(d, "“%s” does not exist, and is wanted by %s: %s", "Страницы «%s» нет, а ссылки на неё есть (%s): %s",
			text(w.name), f.count(len(w.by), lang.Pages), titles(w.by...))
	}
}

// wants returns them by their folded names.
func (f *finder) wants() map[string]want {
	wants := map[string]want{}
	for _, page := range f.pages {
		if !life.Of(page.Status()).Holds() {
			continue
		}
		for _, e := range f.Out(page) {
			if e.To != nil || !asksForPage(e) {
				continue
			}
			name := filename.TrimMD(e.Link.Name())
			key := filename.Fold(name)
			w := wants[key]
			wants[key] = want{name: cmp.Or(w.name, name), path: cmp.Or(w.path, f.placeFor(page, name)),
				by: appendOnce(w.by, page)}
		}
	}
	return wants
}

// placeFor returns a path that a name in a page would lead to.
func (f *finder) placeFor(page *vault.File, name string) string {
	top, _, hasFolder := strings.Cut(name, "/")
	if hasFolder && top != "." && top != ".." && (top == "" || f.IsFolder(top)) {
		return strings.TrimPrefix(name, "/") + ".md"
	}
	folder := path.Dir(page.Path)
	if hasFolder && path.Base(folder) == top { // as [[concepts/a]] has in wiki/concepts
		folder = path.Dir(folder)
	}
	return path.Join(folder, name) + ".md"
}

// asksForPage is false for an embed, a source, and a link that no reader sees or nobody wrote.
func asksForPage(e vault.Edge) bool {
	if e.Link.Embed || e.Link.Quiet || e.Link.Generated || e.Cites() {
		return false
	}
	return notekind.CouldBePage(e.Link) && !notekind.IsClippedAuthor(e)
}

// appendOnce is for a list that is filled page by page, where only the last can be the same.
func appendOnce(pages []*vault.File, page *vault.File) []*vault.File {
	if len(pages) > 0 && pages[len(pages)-1] == page {
		return pages
	}
	return append(pages, page)
}
