package demo

import (
	"time"

	"nexus/internal/change"
	"nexus/internal/memory/handoff"
	"nexus/internal/memory/lesson"
	"nexus/internal/service"
	"nexus/internal/team/decision"
	"nexus/internal/team/task"
	"nexus/internal/upkeep/edit"
)

// story is a made-up team that builds a hiking map for phones with no signal.
func (w *week) story() {
	hermes := func() *service.Service { return w.as("hermes", "") }
	coder := func() *service.Service { return w.as("claude-code", "atlas") }
	tasked := must[service.TaskResult](w)
	var measure service.TaskResult

	w.day(5, func() {
		notes := w.ingest(hermes(), "field-test-notes", "# Field test notes\n\nThere was no signal for six of the nine hours on the ridge.\n"+
			"With the screen on and the map redrawing, the battery fell by 14% an hour.\nEveryone asked for contour lines, and nobody for satellite pictures.\n")
		w.write(hermes(), "wiki/projects/atlas.md", "Start the hiking map", "# Atlas\n\nA hiking map that works with no signal. See [[offline-first]] and [[battery-budget]].\n\n"+
			"> [!note] The goal\n> A whole day's walk on one charge, with nothing to download on the way.\n\n## Risks\n- A region may not fit on an old phone.\n",
			"summary=A hiking map that works with no signal", "tags=maps", "sources="+notes, "due="+w.date(1))
		w.write(hermes(), "wiki/concepts/offline-first.md", "Compile the field test", "# Offline first\n\nThe phone holds all that a walk needs, and the network only refreshes it.\n"+
			"[[atlas]] is built this way, which also helps the [[battery-budget]].\n", "summary=The phone holds everything; the network only refreshes", "sources="+notes)
		w.write(hermes(), "wiki/concepts/battery-budget.md", "Compile the field test", "# Battery budget\n\nA nine-hour walk leaves [[atlas]] 8% an hour. Redrawing the map costs 14%.\n"+
			"Searching for a signal costs more, hence [[offline-first]].\n", "summary=8% an hour for a nine-hour walk", "sources="+notes)
		w.write(hermes(), "wiki/projects/trail-reports.md", "Park the second idea", "# Trail reports\n\nWalkers mark fallen trees and dry springs on [[atlas]].\n"+
			"Reports wait on the phone, as [[offline-first]] asks, and need [[conflict-free sync]].\n", "summary=Walkers report the state of a trail")
	}, "The field test settled it: offline comes first.", "Choose a tile format", "Write the store listing")

	w.day(4, func() {
		sizes := w.ingest(coder(), "tile-measurements", "# Tile measurements\n\nOne region, zoom 8 to 15. Raster tiles: 410 MB, 5% of battery an hour.\nVector tiles: 62 MB, 14% an hour on the oldest phone.\n")
		w.write(coder(), "wiki/projects/atlas/raster-tiles.md", "Record why the tiles are raster", "# Use raster tiles\n\n## Decision\n[[atlas]] ships raster tiles.\n\n"+
			"## Why we dropped vector tiles\nThey are far smaller, but drawing them breaks the [[battery-budget]] on old phones.\n\n"+
			"| Format | One region | Battery an hour |\n|---|---|---|\n| Raster | 410 MB | 5% |\n| Vector | 62 MB | 14% |\n",
			"type=decision", "status=draft", "summary=Raster tiles cost storage and save battery", "sources="+sizes)
		w.add(coder(), "atlas", "Link the decision", "\n## Tiles\n![[raster-tiles#Decision]]\n\nNext to [[trail-reports]], the main open question is storage.")
		w.did(coder().Handoff(w.ctx, handoff.Request{Lines: handoff.Lines{Did: []string{"Measured both tile formats on three phones"}, Decided: []string{"Raster tiles, because they keep within the battery budget"},
			Rejected: []string{"Vector tiles: 14% of battery an hour on the oldest phone"}, Next: []string{"Shrink a region to under 250 MB"}}}))
		w.tick("Choose a tile format")
	}, "", "Find out how much room walkers have")

	w.day(3, func() {
		measure = tasked(hermes().AddTask(w.ctx, task.AddRequest{Title: "Find out how much free storage walkers have", Terms: task.Terms{For: new("codex")}}))
		tasked(w.as("hermes", "atlas").AddTask(w.ctx, task.AddRequest{Title: "Split regions to fit that storage", Terms: task.Terms{For: new("claude-code"), After: &[]string{measure.Task.ID}}}))
		w.write(w.as("antigravity", ""), "wiki/incubations/paper-fallback.md", "An idea for a flat battery", "# Paper fallback\n\nBefore a walk, [[atlas]] could print the route on one sheet.\n"+
			"Paper has no [[battery-budget]], and could carry reports back through [[conflict-free sync]].\n", "summary=Print the route before the walk", "status=draft")
		must[service.LessonResult](w)(w.as("owner", "").AddLesson(w.ctx, lesson.AddRequest{Text: "Give distances in kilometres, never in miles.", Wrong: []string{"miles"}, Pin: true}))
	}, "")

	w.day(2, func() {
		codex := func() *service.Service { return w.as("codex", "") }
		claimed := tasked(codex().ClaimTask(w.ctx, task.ClaimRequest{ID: measure.Task.ID, Lease: 2 * time.Hour}))
		w.write(codex(), "wiki/queries/free-storage.md", "Answer the storage question", "# Сколько места есть для карт\n\nУ половины опрошенных свободно меньше 1 ГБ. Карта одного региона занимает 410 МБ\n"+
			"([[raster-tiles]]), поэтому в [[atlas]] регионы стоит делить на части.\n", "summary=У половины туристов свободно меньше 1 ГБ")
		tasked(codex().FinishTask(w.ctx, task.FinishRequest{ID: claimed.Task.ID, Claim: claimed.Task.Claim, Summary: "Half of them have under 1 GB free", Pages: []string{"free-storage"}}))
		w.tick("Find out how much room walkers have")
	}, "Storage is tighter than we thought.", "Settle the objection to raster tiles")

	w.day(1, func() {
		w.ingest(hermes(), "contour-data-licence", "# Contour data licence\n\nThe elevation data may be shipped in an app if the map credits its publisher on screen.\n")
		w.add(coder(), "atlas", "Shrink the regions", "Dropping zoom 15 brings a region to 190 MB; see [[free-storage]].")
		w.add(coder(), "atlas", "Shrink the regions", "A region is now about 40 miles across.")
		must[service.ObjectionResult](w)(w.as("codex", "").Object(w.ctx, decision.ObjectRequest{Page: "raster-tiles", Reason: "Three regions fill the free storage of half our walkers"}))
		w.did(coder().Edit(w.ctx, edit.Request{Page: "battery-budget", Replace: new("Redrawing the map costs 14%."), With: new("With [[raster-tiles]] the map costs 5%."), ZonedOptions: change.ZonedOptions{Options: change.Options{Message: "Bring the battery figure up to date"}, Propose: true}}))
		must[service.LessonResult](w)(coder().AddLesson(w.ctx, lesson.AddRequest{Text: "Measure battery on the oldest phone: new ones hide the cost of drawing."}))
		w.did(coder().Handoff(w.ctx, handoff.Request{Lines: handoff.Lines{Did: []string{"Shrank a region from 410 to 190 MB"}, Decided: []string{"No zoom 15, since paths are clear at 14"},
			Rejected: []string{"Stronger compression: contour lines smear"}, Next: []string{"Split regions along valleys"}}}))
	}, "Regions are half the size. The store listing slipped again.", "Review the battery proposal")
}
