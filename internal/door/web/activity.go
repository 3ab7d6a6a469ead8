package web

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/rhythm/activity"
	"nexus/internal/service"
)

// The chart's days, and its size in its own units.
const chartDays, chartWidth, chartHeight = 28, 700, 120

type bar struct {
	Date, Label    string
	Entries, Pages int
	X, Y, Height   int
}

type chart struct {
	Bars []bar
	// Line is the points of the page count.
	Line                 string
	Most, Fewest, Widest int
}

type dayView struct {
	Day     time.Time
	Entries []service.Logged
}

type activityView struct {
	By, Day, Page string
	Agents        []string
	Chart         chart
	Days          []dayView
	// Earlier is the address of the entries before these.
	Earlier string
}

func (srv *Server) activity(r *request) (err error) {
	v := activityView{By: r.FormValue("by"), Day: r.FormValue("day"), Page: r.FormValue("page"), Agents: append(r.snap.Team.Names(), policy.External, policy.Nexus)}
	shown, _ := strconv.Atoi(r.FormValue("skip"))
	shown = min(max(shown, 0), 1<<20)
	const size = 100
	history, err := srv.owner.Log(service.LogQuery{By: strings.Fields(v.By), In: slices.DeleteFunc([]string{v.Page}, func(p string) bool { return p == "" }),
		Since: v.Day, Until: v.Day, Limit: shown + size})
	if err != nil {
		return err
	}
	for _, e := range slices.Backward(history.Entries[:max(0, len(history.Entries)-shown)]) {
		if n := len(v.Days); n == 0 || v.Days[n-1].Day.Format(time.DateOnly) != e.Time.Format(time.DateOnly) {
			v.Days = append(v.Days, dayView{Day: e.Time})
		}
		e.Paths = e.Paths[:0:0]
		for _, c := range e.Changes {
			if (c.Asked() || e.Agent == policy.Nexus) && len(e.Paths) < 3 && r.snap.File(c.Path) != nil {
				e.Paths = append(e.Paths, c.Path)
			}
		}
		v.Days[len(v.Days)-1].Entries = append(v.Days[len(v.Days)-1].Entries, e)
	}
	if query := r.URL.Query(); history.More {
		query.Set("skip", strconv.Itoa(shown+size))
		v.Earlier = "/activity?" + query.Encode()
	}
	if v.Chart, err = drawChart(r, srv.owner.Now()); err != nil {
		return err
	}
	return show(r, http.StatusOK, "activity", r.lang.Say("Activity", "Активность"), v)
}

// drawChart gives each day a bar for its entries, and a point for the pages at its end.
func drawChart(r *request, now time.Time) (c chart, err error) {
	rules := r.snap.Schema
	start := func(back int) time.Time { return rules.Start(rules.Day(now).AddDate(0, 0, -back)) }
	history, err := r.snap.History(start(chartDays))
	pages := len(slices.Collect(r.snap.Pages()))
	c.Bars, c.Fewest = make([]bar, chartDays), pages
	for back := range chartDays {
		entries, day := activity.Between(history, start(back), start(back-1)), rules.Day(now).AddDate(0, 0, -back)
		b := bar{Date: day.Format(time.DateOnly), Label: r.lang.Date(day), Pages: pages, X: (chartDays - 1 - back) * chartWidth / chartDays}
		for _, e := range entries {
			if activity.IsWork(r.snap.Vault, e) {
				b.Entries++
			}
		}
		c.Bars[chartDays-1-back], c.Most, c.Fewest, c.Widest = b, max(c.Most, b.Entries), min(c.Fewest, pages), max(c.Widest, pages)
		pages = max(0, pages-activity.Growth(r.snap.Vault, entries))
	}
	for i := range c.Bars {
		b := &c.Bars[i]
		b.Height = max(1, b.Entries*(chartHeight-8)/max(c.Most, 1))
		b.Y = chartHeight - b.Height
		c.Line += fmt.Sprintf("%d,%d ", b.X+10, chartHeight-4-(b.Pages-c.Fewest)*(chartHeight-8)/max(c.Widest-c.Fewest, 1))
	}
	return c, err
}

func (srv *Server) entry(r *request) error {
	history, err := srv.owner.Entry(r.PathValue("id"))
	if err != nil {
		return err
	}
	return show(r, http.StatusOK, "entry", history.Entries[0].Subject(), history)
}
