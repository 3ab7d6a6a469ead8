package nudge

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"nexus/internal/model/life"
	"nexus/internal/rhythm/activity"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/internal/text/shortid"
	"nexus/internal/upkeep/ingest"
	"nexus/schema"
	"nexus/vault"
)

// lastActive returns the last day of real work on each project, by its folded name.
func (f *finder) lastActive() map[string]time.Time {
	last := map[string]time.Time{}
	touch := func(project string, day time.Time) {
		if project != "" && !day.After(f.Day) {
			if key := filename.Fold(project); day.After(last[key]) {
				last[key] = day
			}
		}
	}
	end := f.Schema.Start(f.Day.AddDate(0, 0, 1))
	newestOfFile, newestOfProject := make(map[string]int64, len(f.pages)), map[string]int64{}
	isNewest := func(newest map[string]int64, key string, e *vault.Entry) bool {
		at, known := newest[key]
		return !known || e.Time.Unix() > at
	}
	for i := len(f.History) - 1; i >= 0; i-- {
		e := &f.History[i]
		for _, c := range e.Changes {
			ofFile, ofProject := isNewest(newestOfFile, c.Path, e), isNewest(newestOfProject, e.Project, e)
			if !ofFile && !ofProject || !e.Time.Before(end) || !activity.Counts(f.Vault, e, c) {
				continue
			}
			if ofFile {
				newestOfFile[c.Path] = e.Time.Unix()
			}
			if ofProject {
				newestOfProject[e.Project] = e.Time.Unix()
			}
			touch(activity.ProjectOf(f.Snapshot, e, c.Path), f.Schema.Day(e.Time))
			touch(e.Project, f.Schema.Day(e.Time))
		}
	}
	for _, page := range f.pages { // for work that is older than the log
		if updated, dated := page.Date("updated"); dated {
			touch(page.Project(), moment.DateOf(updated))
		}
	}
	return last
}

// stalled returns the day on which each stalled project was last worked on.
func (f *finder) stalled() map[string]time.Time {
	last, stalled := f.lastActive(), map[string]time.Time{}
	for _, page := range f.pages {
		project := page.Project()
		if page.Status() != "active" || project == "" || f.Snapshot.ProjectPage(project) != page {
			continue
		}
		since, known := last[filename.Fold(project)]
		if days := agenda.Days(since, f.Day); known && days >= f.Schema.StalledAfter {
			stalled[filename.Fold(project)] = since
			// One that has only just stopped is the likeliest to be wanted.
			f.add(draft{kind: "stalled", path: page.Path, facts: since.String(), rank: 700 - min(days, 90),
				command: []string{"edit", page.Path, "--set", f.Schema.Key("status") + "=blocked"}},
				"%s has had no activity for %s, since %s", "%s: без движения %s, с %s", page, f.l.Count(days, lang.Days), f.l.Date(since))
		}
	}
	return stalled
}

func settled(page *vault.File) bool { return life.Of(page.Status()).IsSettled() }

func (f *finder) dependencies(stalled map[string]time.Time) {
	for _, page := range f.pages {
		items := page.List("depends_on")
		if len(items) == 0 || settled(page) {
			continue
		}
		var done []*vault.File
		for _, item := range items {
			if links := note.LinksIn(item); len(links) > 0 {
				item = links[0].Name()
			}
			needed, _ := f.Resolve(page.Path, item)
			if needed == nil {
				continue
			} else if settled(needed) {
				done = append(done, needed)
			} else if since, stuck := stalled[filename.Fold(needed.Project())]; stuck && !filename.Same(needed.Project(), page.Project()) {
				f.add(draft{kind: "dependency", path: page.Path, about: needed.Path, facts: since.String(), rank: 600,
					command: []string{"log", "--in", needed.Path}},
					"%s depends on %s, which has been stalled since %s", "%s зависит от %s, а там нет движения с %s", page, needed, f.l.Date(since))
			}
		}
		if page.Status() == "blocked" && len(done) == len(items) {
			f.add(draft{kind: "unblocked", path: page.Path, facts: strings.Join(items, "\n"), rank: 900,
				command: []string{"edit", page.Path, "--set", f.Schema.Key("status") + "=active"}},
				"%s is still blocked, although what it depends on is done: %s", "%s: блокировку можно снять, зависимости готовы: %s", page, done)
		}
	}
}

func (f *finder) due() {
	for _, page := range f.pages {
		due, dated := page.Date("due")
		if !dated || settled(page) {
			continue
		}
		late := agenda.Days(moment.DateOf(due), f.Day)
		d := draft{kind: "due", path: page.Path, facts: fmt.Sprint(due.Format(time.DateOnly), late > 0), rank: 1100 - min(max(late, -late), 99),
			command: []string{"edit", page.Path, "--set", f.Schema.Key("status") + "=done"}}
		switch {
		case late == -1:
			f.add(d, "%s is due tomorrow", "%s: срок завтра", page)
		case late == 0:
			f.add(d, "%s is due today", "%s: срок сегодня", page)
		case late > 0:
			f.add(d, "%s is overdue by %s: it was due %s", "%s: просрочка %s, срок был %s", page, f.l.Count(late, lang.Days), f.l.Date(due))
		}
	}
}

func (f *finder) carried() {
	plan := f.File(agenda.NotePath(f.Schema.Layout.Plans, f.Day))
	if last, found := agenda.Previous(f.Snapshot, f.Schema.Layout.Plans, f.Day); plan == nil && found {
		plan = f.File(agenda.NotePath(f.Schema.Layout.Plans, last))
	}
	for _, o := range f.Objectives {
		if !o.Open() || o.Carried < 3 {
			continue
		}
		text := note.Flatten(note.Unescape(o.Text))
		f.add(draft{kind: "carried", path: plan.Path, rank: 800 + min(o.Carried, 99),
			command: []string{"edit", plan.Path, "--replace", "[ ] " + o.Text, "--with", "[-] " + o.Text},
			facts:   f.Day.AddDate(0, 0, -o.Carried).String()},
			"“%s” has been carried %s: do it, hand it over or drop it", "«%s» переносится уже %s: сделайте, поручите или вычеркните",
			text, f.l.Count(o.Carried, lang.Days))
		// The plan's path is another each day, and the objective the same.
		f.found[len(f.found)-1].ID = shortid.Of("carried", o.Key())
	}
}

// uncompiled looks at the sources that the log saw arrive, and so not at those that were adopted.
func (f *finder) uncompiled() {
	arrived := map[string]time.Time{}
	for i := range f.History {
		e := &f.History[i]
		for _, c := range e.Changes {
			if when, known := arrived[c.From]; c.From != "" && known {
				arrived[c.Path] = when
			} else if c.Kind == logfile.Created && !action.Of(e.Action).Adopts && f.Schema.Layout.Place(c.Path) == schema.Raw {
				arrived[c.Path] = f.Schema.Day(e.Time)
			}
		}
	}
	for file, day := range arrived {
		source := f.File(file)
		if source == nil || source.Ignored || day.After(f.Day) || !source.IsNote() && ingest.Companion(f.Snapshot, source) != nil ||
			slices.ContainsFunc(ingest.Citers(f.Snapshot, source), func(page *vault.File) bool { return page.Place != schema.Raw }) ||
			!source.IsNote() && len(f.In(source)) > 0 { // such as a clip's pictures
			continue
		}
		f.add(draft{kind: "uncompiled", path: file, rank: 500 - min(agenda.Days(day, f.Day), 90), command: []string{"search", "--like", file}},
			"No page cites %s, which came in on %s", "Источник %s от %s не разобран: на него не ссылается ни одна страница", source, f.l.Date(day))
	}
}

func (f *finder) wanted() {
	wanting, names := map[string][]*vault.File{}, map[string]string{}
	for _, page := range f.pages {
		for _, edge := range f.Out(page) {
			name := filename.TrimMD(edge.Link.Name())
			if edge.To != nil || name == "" || edge.Link.Embed || edge.Link.Quiet || edge.Link.Generated || edge.Cites() {
				continue
			}
			if key := filename.Fold(name); !slices.Contains(wanting[key][max(0, len(wanting[key])-1):], page) {
				wanting[key], names[key] = append(wanting[key], page), cmp.Or(names[key], name)
			}
		}
	}
	for key, pages := range wanting {
		if len(pages) < 2 {
			continue
		}
		file := path.Join(path.Dir(pages[0].Path), path.Base(names[key])+".md")
		f.add(draft{kind: "wanted", path: pages[0].Path, facts: fmt.Sprint(len(pages)), rank: 400 + 20*min(len(pages), 9), command: []string{"write", file}},
			"“%s” does not exist, and is wanted by %s: %s", "Страницы «%s» нет, а ссылки на неё есть (%s): %s", names[key], f.l.Count(len(pages), lang.Pages), pages)
		f.found[len(f.found)-1].ID = shortid.Of("wanted", key)
	}
}
