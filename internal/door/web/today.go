package web

import (
	"context"
	"html/template"
	"net/http"
	"time"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/rhythm/daynote"
	"nexus/internal/rhythm/nudge"
	"nexus/internal/service"
	"nexus/internal/team/proposal"
)

type objective struct {
	Text template.HTML
	Open bool
}

type todayView struct {
	Day       time.Time
	Briefing  template.HTML
	Plan      string
	Goals     []objective
	Proposals []proposal.Proposal
	Nudges    []nudgeView
}

type nudgeView struct {
	nudge.Nudge
	Text template.HTML
}

func (srv *Server) today(r *request) error {
	today, err := srv.owner.Today(r.Context(), daynote.TodayRequest{})
	if err != nil {
		return err
	}
	v := todayView{
		Day:       today.Day,
		Briefing:  renderNote(r.snap, today.BriefingPath, today.Briefing),
		Plan:      today.PlanPath,
		Proposals: today.Proposals,
	}
	for _, o := range today.Objectives {
		v.Goals = append(v.Goals, objective{renderNote(r.snap, v.Plan, []byte(o.Label(r.lang))), o.Open()})
	}
	for _, n := range today.Nudges {
		v.Nudges = append(v.Nudges, nudgeView{n, renderNote(r.snap, "", []byte(n.Markdown))})
	}
	return show(r, http.StatusOK, "today", r.lang.Say("Today", "Сегодня"), v)
}

func (srv *Server) approve(ctx context.Context, id string, o change.Options) (service.Result, error) {
	return srv.owner.Approve(ctx, proposal.SettleRequest{ID: id, Options: o})
}

func (srv *Server) reject(ctx context.Context, id string, o change.Options) (service.Result, error) {
	return srv.owner.Reject(ctx, proposal.SettleRequest{ID: id, Options: o})
}

func (srv *Server) dismiss(ctx context.Context, id string, o change.Options) (service.Result, error) {
	return srv.owner.Dismiss(ctx, nudge.DismissRequest{ID: id, Options: o})
}

// act runs a verb on the thing that the address names, and goes back to Today.
func act(verb func(ctx context.Context, id string, o change.Options) (service.Result, error)) handler {
	return func(r *request) error {
		if err := r.ParseForm(); err != nil {
			return fault.New(fault.Usage, "the form cannot be read: %v", err)
		}
		options := change.Options{Message: r.PostFormValue("reason")}
		if _, err := verb(r.Context(), r.PathValue("id"), options); err != nil {
			return err
		}
		http.Redirect(r.w, r.Request, "/", http.StatusSeeOther)
		return nil
	}
}
