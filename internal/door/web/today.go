package web

import (
	"html/template"
	"net/http"
	"time"

	"nexus/internal/change"
	"nexus/internal/door/notehtml"
	"nexus/internal/fault"
	"nexus/internal/rhythm/daynote"
	"nexus/internal/rhythm/nudge"
	"nexus/internal/team/decision"
	"nexus/internal/team/proposal"
	"nexus/internal/text/checklist"
)

type todayView struct {
	Day        time.Time
	Briefing   template.HTML
	Plan       string
	Objectives []objectiveView
	Proposals  listed[proposalView]
	Objections []objectionView
	Nudges     listed[nudgeView]
}

type objectiveView struct {
	checklist.Objective
	Label template.HTML
}

type objectionView struct {
	decision.Objection
	Page string
}

type proposalView struct {
	proposal.Proposal
	// Obstacle is what approving it would be refused with.
	Obstacle *fault.Error
}

type nudgeView struct {
	nudge.Nudge
	Text template.HTML
	// Create takes the place of a command that would need the text of a page.
	Create template.URL
}

func (srv *Server) today(r *request) error {
	today, err := srv.owner.Today(r.Context(), daynote.TodayRequest{})
	if err != nil {
		return err
	}
	v := todayView{
		Day:      today.Day,
		Briefing: notehtml.Fragment(r.snap, today.BriefingPath, string(r.terminal.inBriefing(today.Briefing))),
		Plan:     today.PlanPath,
		Nudges:   viewsOf(cut(r, "nudges", today.Nudges, daynote.BestNudges), r.nudgeView),
	}
	v.Proposals = viewsOf(cut(r, "proposals", today.Proposals, 30),
		func(pr proposal.Proposal) proposalView { return srv.proposalView(r, pr) })
	for _, o := range today.Objections {
		v.Objections = append(v.Objections, objectionView{o, r.titleOf(o.Path)})
	}
	for _, o := range today.Objectives {
		v.Objectives = append(v.Objectives, objectiveView{o, notehtml.Fragment(r.snap, o.File, o.Label(r.lang))})
	}
	return show(r, http.StatusOK, "today", r.lang.Say("Today", "Сегодня"), v)
}

// proposalView tries the approval, which is the one sure way to tell whether the proposal is stale.
func (srv *Server) proposalView(r *request, pr proposal.Proposal) proposalView {
	pr, err := pr.WithDiff(r.snap)
	if err == nil {
		_, err = srv.owner.Approve(r.Context(),
			proposal.SettleRequest{ID: pr.ID, Options: change.Options{DryRun: true}})
	}
	if err != nil {
		return proposalView{pr, fault.From(err).WordedIn(r.voice())}
	}
	return proposalView{Proposal: pr}
}

func (r *request) nudgeView(n nudge.Nudge) nudgeView {
	v := nudgeView{Nudge: n, Text: notehtml.Fragment(r.snap, "", n.Markdown)}
	v.Command = r.terminal.command(n.Command)
	if n.Kind == nudge.Wanted {
		v.Create = template.URL(obsidianURL("new", r.snap.Root, n.Path))
	}
	return v
}

func (r *request) titleOf(file string) string {
	if f := r.snap.File(file); f != nil {
		return f.Title()
	}
	return file
}
