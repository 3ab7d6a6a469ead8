package web

import (
	"fmt"
	"time"

	"nexus/internal/rhythm/activity"
	"nexus/internal/text/lang"
)

// The chart's days, and its size in its own units.
const chartDays, chartWidth, chartHeight = 28, 700, 120

type bar struct {
	Date, Label  string
	Entries      int
	X, Y, Height int
}

type chart struct {
	Bars []bar
	// Line is the points of the page count.
	Line                                string
	MostEntries, FewestPages, MostPages int
}

// drawChart gives each day a bar for its entries, and a point for the pages at its end.
func drawChart(l lang.Lang, days []activity.Day) chart {
	c := chart{FewestPages: days[0].Pages}
	for _, day := range days {
		c.MostEntries = max(c.MostEntries, day.Entries)
		c.FewestPages = min(c.FewestPages, day.Pages)
		c.MostPages = max(c.MostPages, day.Pages)
	}
	const margin = 4
	scaled := func(value, most int) int { return value * (chartHeight - 2*margin) / max(most, 1) }
	for i, day := range days {
		b := bar{Date: day.Date.Format(time.DateOnly), Label: l.Date(day.Date), Entries: day.Entries}
		b.Height = max(1, scaled(day.Entries, c.MostEntries))
		b.X, b.Y = i*chartWidth/len(days), chartHeight-b.Height
		c.Bars = append(c.Bars, b)
		rise := scaled(day.Pages-c.FewestPages, c.MostPages-c.FewestPages)
		c.Line += fmt.Sprintf("%d,%d ", b.X+10, chartHeight-margin-rise)
	}
	return c
}
