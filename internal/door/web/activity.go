package web

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/reading/history"
	"nexus/internal/rhythm/activity"
	logaction "nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/arguments"
	"nexus/internal/text/moment"
	"nexus/internal/upkeep/undo"
	"nexus/vault"
)

type entryView struct {
	logfile.Entry
	Subject string
	// Paths are the first few that were asked for, and Others counts the rest.
	Paths   []string
	Others  int
	CanUndo bool
}

func (r *request) entryView(e history.Logged) entryView {
	const pathsShown = 3
	v := entryView{Entry: e.Entry, Subject: r.subjectOf(&e.Entry), CanUndo: undo.IsPossible(&e.Entry)}
	v.Time = e.Time.In(r.snap.Schema.Location)
	v.Changes = slices.Clone(e.Changes)
	if len(v.Changes) > 0 && activity.OnlySettles(r.snap, &e.Entry, v.Changes[0]) {
		v.Changes = append(v.Changes[1:], v.Changes[0])
	}
	for _, c := range v.Changes {
		switch {
		case !c.Asked() && e.Agent != policy.Nexus:
		case len(v.Paths) < pathsShown:
			v.Paths = append(v.Paths, c.Path)
		default:
			v.Others++
		}
	}
	return v
}

// subjectOf words a list of files in the vault's language, and leaves out the mark that keeps a nudge dismissed.
func (r *request) subjectOf(e *vault.Entry) string {
	if !activity.HasReason(e) {
		return change.Described(e.Changes).In(r.voice())
	}
	if logaction.Dismiss.Is(e.Action) {
		_, words, _ := strings.Cut(e.Subject(), " ")
		return words
	}
	return e.Subject()
}

type dayView struct {
	Day     time.Time
	Entries []entryView
}

type activityView struct {
	By, Day, Page string
	Agents        []string
	Chart         chart
	Days          []dayView
	// Earlier is the address of the entries before these.
	Earlier string
}

const entriesAtOnce = 100

func (srv *Server) activity(r *request) error {
	v := activityView{
		By:     r.FormValue("by"),
		Day:    r.FormValue("day"),
		Page:   strings.TrimSpace(r.FormValue("page")),
		Agents: append(r.snap.Team.Names(), policy.External, policy.Nexus),
	}
	skip, _ := strconv.Atoi(r.FormValue("skip"))
	skip = min(max(skip, 0), 1<<20)
	request := history.Request{By: strings.Fields(v.By), In: arguments.Of(v.Page), Limit: skip + entriesAtOnce}
	request.Since, request.Until = r.workingDay(v.Day)
	log, err := srv.owner.Log(r.Context(), request)
	if err != nil {
		return err
	}
	v.Days = r.byDay(log.Entries[:max(0, len(log.Entries)-skip)])
	if log.More {
		query := r.URL.Query()
		query.Set("skip", strconv.Itoa(skip+entriesAtOnce))
		query.Del(doneKey)
		v.Earlier = localURL("/activity", query)
	}
	trend, err := srv.owner.Trend(r.Context(), activity.TrendRequest{Days: chartDays})
	if err != nil {
		return err
	}
	v.Chart = drawChart(r.lang, trend)
	return show(r, http.StatusOK, "activity", r.lang.Say("Activity", "Активность"), v)
}

// workingDay returns the first and the last second of one, as the chart counts it. What is no date is left to the log.
func (r *request) workingDay(date string) (first, last string) {
	day, err := moment.Date(date)
	if err != nil {
		return date, date
	}
	end := r.snap.Schema.Start(day.AddDate(0, 0, 1)).Add(-time.Second)
	return r.snap.Schema.Start(day).Format(time.RFC3339), end.Format(time.RFC3339)
}

// byDay puts the newest first.
func (r *request) byDay(entries []history.Logged) (days []dayView) {
	for _, e := range slices.Backward(entries) {
		date := r.snap.Schema.Day(e.Time)
		if len(days) == 0 || !days[len(days)-1].Day.Equal(date) {
			days = append(days, dayView{Day: date})
		}
		day := &days[len(days)-1]
		day.Entries = append(day.Entries, r.entryView(e))
	}
	return days
}

type wholeEntryView struct {
	entryView
	Files         listed[logfile.Change]
	Diff, Command string
}

func (srv *Server) entry(r *request) error {
	found, err := srv.owner.Entry(r.Context(), history.EntryRequest{ID: r.PathValue("id")})
	if err != nil {
		return err
	}
	v := wholeEntryView{entryView: r.entryView(found.Entries[0]), Diff: found.Diff}
	v.Files = cut(r, "files", v.Changes, 200)
	v.Command = r.terminal.command("nexus undo " + v.ID)
	return show(r, http.StatusOK, "entry", cmp.Or(v.Subject, v.ID), v)
}
