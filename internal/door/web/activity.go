package web

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/reading/history"
	"nexus/internal/rhythm/activity"
	"nexus/internal/text/arguments"
	"nexus/internal/text/moment"
	"nexus/vault"
)

type dayView struct {
	Day     time.Time
	Entries []history.Logged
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
		Page:   r.FormValue("page"),
		Agents: append(r.snap.Team.Names(), policy.External, policy.Nexus),
	}
	skip, _ := strconv.Atoi(r.FormValue("skip"))
	skip = min(max(skip, 0), 1<<20)
	log, err := srv.owner.Log(r.Context(), history.Request{
		By: strings.Fields(v.By), In: arguments.Of(v.Page), Since: v.Day, Until: v.Day, Limit: skip + entriesAtOnce,
	})
	if err != nil {
		return err
	}
	v.Days = byDay(r.snap, log.Entries[:max(0, len(log.Entries)-skip)])
	if log.More {
		query := r.URL.Query()
		query.Set("skip", strconv.Itoa(skip+entriesAtOnce))
		v.Earlier = "/activity?" + query.Encode()
	}
	trend, err := srv.owner.Trend(r.Context(), activity.TrendRequest{Days: chartDays})
	if err != nil {
		return err
	}
	v.Chart = drawChart(r.lang, trend)
	return show(r, http.StatusOK, "activity", r.lang.Say("Activity", "Активность"), v)
}

// byDay puts the newest first, and gives each entry only the paths to link to.
func byDay(snap *vault.Snapshot, entries []history.Logged) (days []dayView) {
	for _, e := range slices.Backward(entries) {
		if len(days) == 0 || !moment.DateOf(days[len(days)-1].Day).Equal(moment.DateOf(e.Time)) {
			days = append(days, dayView{Day: e.Time})
		}
		e.Paths = nil
		for _, c := range e.Changes {
			if (c.Asked() || e.Agent == policy.Nexus) && len(e.Paths) < 3 && snap.File(c.Path) != nil {
				e.Paths = append(e.Paths, c.Path)
			}
		}
		day := &days[len(days)-1]
		day.Entries = append(day.Entries, e)
	}
	return days
}

func (srv *Server) entry(r *request) error {
	found, err := srv.owner.Entry(r.Context(), history.EntryRequest{ID: r.PathValue("id")})
	if err != nil {
		return err
	}
	return show(r, http.StatusOK, "entry", found.Entries[0].Subject(), found)
}
