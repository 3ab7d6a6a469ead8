package web

import (
	"html/template"
	"net/http"
	"time"

	"nexus/internal/fault"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/nudge"
	"nexus/internal/service"
	"nexus/internal/team"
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
	Proposals []team.Proposal
	Nudges    []nudgeView
}

type nudgeView struct {
	nudge.Nudge
	Text template.HTML
}

func (srv *Server) today(r *request) error {
	layout := &r.snap.Schema.Layout
	v := todayView{Day: r.snap.Schema.Day(srv.owner.Now())}
	if day, found := agenda.Previous(r.snap, layout.Briefings, v.Day.AddDate(0, 0, 1)); found {
		file := agenda.NotePath(layout.Briefings, day)
		data, err := r.snap.Read(file)
		if err != nil {
			return err
		}
		v.Briefing = renderNote(r.snap, file, data)
	}
	objectives, err := agenda.Of(r.snap, r.snap.Read, v.Day)
	if err != nil {
		return err
	}
	v.Plan = agenda.NotePath(layout.Plans, v.Day)
	for _, o := range objectives {
		v.Goals = append(v.Goals, objective{renderNote(r.snap, v.Plan, []byte(o.Label(r.lang))), o.Open()})
	}
	for _, waiting := range team.Waiting(r.snap) {
		proposal, err := team.ShowProposal(r.snap, waiting.ID)
		if err != nil {
			return err
		}
		if v.Proposals = append(v.Proposals, proposal); len(v.Proposals) == 20 {
			break
		}
	}
	nudges, err := srv.owner.Nudges()
	if err != nil {
		return err
	}
	for _, n := range nudge.Best(nudges.Nudges, 7) {
		v.Nudges = append(v.Nudges, nudgeView{n, renderNote(r.snap, "", []byte(n.Markdown))})
	}
	return show(r, http.StatusOK, "today", r.lang.Say("Today", "Сегодня"), v)
}

// act runs a verb on the thing that the address names, and goes back to Today.
func (srv *Server) act(verb func(*service.Service, string, service.Options) (service.Result, error)) handler {
	return func(r *request) error {
		if err := r.ParseForm(); err != nil {
			return fault.New(fault.Usage, "the form cannot be read: %v", err)
		}
		if _, err := verb(srv.owner, r.PathValue("id"), service.Options{Message: r.PostFormValue("reason")}); err != nil {
			return err
		}
		http.Redirect(r.w, r.Request, "/", http.StatusSeeOther)
		return nil
	}
}
