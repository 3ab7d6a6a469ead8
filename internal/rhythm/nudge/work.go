package nudge

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"nexus/internal/model/life"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/vault"
)

func isSettled(page *vault.File) bool { return life.Of(page.Status()).IsSettled() }

func (f *finder) due() {
	for _, page := range f.pages {
		due, isDated := page.Date("due")
		if !isDated || isSettled(page) {
			continue
		}
		daysLate := agenda.Days(moment.DateOf(due), f.Day)
		daysAway := max(daysLate, -daysLate)
		d := draft{
			kind:    Due,
			path:    page.Path,
			facts:   fmt.Sprint(due.Format(time.DateOnly), daysLate > 0),
			since:   moment.DateOf(due).AddDate(0, 0, -1),
			rank:    1100 - min(daysAway, 99),
			command: f.setStatus(page, "done"),
		}
		switch {
		case daysLate == -1:
			f.add(d, "%s is due tomorrow", "%s: срок завтра", titles(page))
		case daysLate == 0:
			f.add(d, "%s is due today", "%s: срок сегодня", titles(page))
		case daysLate > 0:
			f.add(d, "%s is overdue by %s: it was due %s", "%s: просрочка %s, срок был %s",
				titles(page), f.count(daysLate, lang.Days), f.date(due))
		}
	}
}

const dependsOn = "depends_on"

// dependencies returns the files that a page depends on. An item that names no file has nil.
func (f *finder) dependencies(page *vault.File) (needed []*vault.File) {
	for _, name := range page.List(dependsOn) {
		if links := note.LinksIn(name); len(links) > 0 {
			name = links[0].Name()
		}
		file, _ := f.Resolve(page.Path, name)
		needed = append(needed, file)
	}
	return needed
}

func isAwaited(needed *vault.File) bool { return needed == nil || !isSettled(needed) }

func (f *finder) unblocked() {
	for _, page := range f.pages {
		if page.Status() != "blocked" {
			continue
		}
		needed := f.dependencies(page)
		if len(needed) == 0 || slices.ContainsFunc(needed, isAwaited) {
			continue
		}
		d := draft{
			kind:    Unblocked,
			path:    page.Path,
			facts:   strings.Join(page.List(dependsOn), "\n"),
			rank:    900,
			command: f.setStatus(page, "active"),
		}
		f.add(d, "%s is still blocked, although what it depends on is done: %s",
			"%s: блокировку можно снять, зависимости готовы: %s", titles(page), titles(needed...))
	}
}

func (f *finder) stalledDependencies() {
	for _, page := range f.pages {
		for _, needed := range f.dependencies(page) {
			if needed == nil || isSettled(needed) || isSettled(page) {
				continue
			}
			s, isStalled := f.stalls[filename.Fold(needed.Project())]
			if !isStalled || filename.Same(needed.Project(), page.Project()) {
				continue
			}
			d := draft{
				kind:    Dependency,
				path:    page.Path,
				about:   needed.Path,
				facts:   s.since.String(),
				since:   s.since,
				rank:    600,
				command: []string{"log", "--in", needed.Path},
			}
			f.add(d, "%s depends on %s, which has been stalled since %s", "%s зависит от %s, а там нет движения с %s",
				titles(page), titles(needed), f.date(s.since))
		}
	}
}

// longCarried is how many days an objective is carried before it is nudged.
const longCarried = 3

func (f *finder) carried() {
	for _, o := range f.Objectives {
		if !o.Open() || o.Carried < longCarried {
			continue
		}
		firstPlanned := f.Day.AddDate(0, 0, -o.Carried)
		d := draft{
			kind:    Carried,
			path:    o.File,
			key:     o.Key(), // the plan's path is another each day
			facts:   firstPlanned.String(),
			since:   firstPlanned,
			rank:    800 + min(o.Carried, 99),
			command: []string{"edit", o.File, "--replace", "[ ] " + o.Opening, "--with", "[-] " + o.Opening},
		}
		f.add(d, "“%s” has been carried %s: do it, hand it over or drop it",
			"«%s» переносится уже %s: сделайте, поручите или вычеркните",
			text(note.Flatten(note.Unescape(o.Text))), f.count(o.Carried, lang.Days))
	}
}
