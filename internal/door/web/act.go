package web

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/memory/record"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/nudge"
	"nexus/internal/service"
	logaction "nexus/internal/storage/action"
	"nexus/internal/team/decision"
	"nexus/internal/team/proposal"
	"nexus/internal/team/roster"
	"nexus/internal/team/task"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/ingest"
	"nexus/internal/upkeep/outside"
	"nexus/internal/upkeep/undo"
)

// form is what the owner sent, for the thing that the address names.
type form struct {
	*request
	id string
	change.Options
}

// action is one thing that the owner can do.
type action struct {
	// told says that it was done.
	told lang.Phrase
	do   func(form) (service.Result, error)
}

func told(english, russian string, do func(form) (service.Result, error)) action {
	return action{lang.Both(english, russian), do}
}

// newActions returns them by their addresses.
func (srv *Server) newActions() map[string]action {
	s := srv.owner
	return map[string]action{
		"/proposal/{id}/approve": told("Approved", "Одобрено", func(f form) (service.Result, error) {
			return s.Approve(f.Context(), proposal.SettleRequest{ID: f.id, Options: f.Options})
		}),
		"/proposal/{id}/reject": told("Rejected", "Отклонено", func(f form) (service.Result, error) {
			return s.Reject(f.Context(), proposal.SettleRequest{ID: f.id, Options: f.Options})
		}),
		"/nudge/{id}/dismiss": told("Dismissed", "Скрыто", func(f form) (service.Result, error) {
			return s.Dismiss(f.Context(), nudge.DismissRequest{ID: f.id, Options: f.Options})
		}),
		"/objective/{id}/tick": told("Done", "Сделано", func(f form) (service.Result, error) {
			return s.TickObjective(f.Context(), agenda.TickRequest{ID: f.id, IsDone: true})
		}),
		"/objective/{id}/reopen": told("Open again", "Снова в плане", func(f form) (service.Result, error) {
			return s.TickObjective(f.Context(), agenda.TickRequest{ID: f.id})
		}),
		"/entry/{id}/undo": told("Undone", "Отменено", srv.undo),
		"/capture":         told("Captured", "Записано", srv.capture),
		"/accept":          told("Accepted", "Принято", srv.accept),
		"/objection/{id}/resolve": told("Resolved", "Возражение снято", func(f form) (service.Result, error) {
			page := f.PostFormValue("path")
			return s.Resolve(f.Context(), decision.ResolveRequest{Page: page, ID: f.id, Options: f.Options})
		}),
		"/task": told("Task added", "Задача добавлена", srv.addTask),
		"/task/{id}/cancel": told("Task cancelled", "Задача отменена", func(f form) (service.Result, error) {
			answer, err := s.CancelTask(f.Context(), task.CancelRequest{ID: f.id, Options: f.Options})
			return answer.Result, err
		}),
		"/agent/{id}/pause": told("Paused", "На паузе", func(f form) (service.Result, error) {
			return s.SetAgentStatus(f.Context(), roster.StatusRequest{Name: f.id, Status: policy.Paused})
		}),
		"/agent/{id}/resume": told("Resumed", "Снова работает", func(f form) (service.Result, error) {
			return s.SetAgentStatus(f.Context(), roster.StatusRequest{Name: f.id, Status: policy.Active})
		}),
		"/record/{id}/pin": told("Pinned", "Закреплено", func(f form) (service.Result, error) {
			return s.Pin(f.Context(), record.PinRequest{ID: f.id})
		}),
		"/record/{id}/forget": told("Forgotten", "Забыто", func(f form) (service.Result, error) {
			answer, err := s.Forget(f.Context(), record.ForgetRequest{ID: f.id, Options: f.Options})
			return answer.Result, err
		}),
	}
}

func (srv *Server) undo(f form) (service.Result, error) {
	request := undo.Request{ID: f.id}
	if e, err := f.snap.FindEntry(f.id); err == nil && f.lang == lang.Russian { // or else undo refuses
		request.Message = "Откат " + e.ID + ": " + e.Subject()
	}
	return srv.owner.Undo(f.Context(), request)
}

func (srv *Server) accept(f form) (service.Result, error) {
	request := outside.AcceptRequest{Paths: []string{f.PostFormValue("path")}}
	if f.PostForm.Has("rev") {
		request.Seen = new(f.PostFormValue("rev"))
	}
	return srv.owner.Accept(f.Context(), request)
}

// capture takes a thought in as a source, which agents are then reminded to compile.
func (srv *Server) capture(f form) (service.Result, error) {
	text := note.Tidy(f.PostFormValue("text"))
	words := strings.Fields(text)
	if len(words) == 0 {
		return service.Result{}, fault.New(fault.Usage, "there is nothing to capture")
	}
	const wordsOfName = 6
	name := strings.NewReplacer("/", " ", `\`, " ").Replace(strings.Join(words[:min(len(words), wordsOfName)], " "))
	request := ingest.Request{Content: text + "\n", Name: note.Clip(name, 60) + ".md"}
	request.Message = note.Clip(note.OneLine(text), 100)
	answer, err := srv.owner.Ingest(f.Context(), request)
	return answer.Result, err
}

func (srv *Server) addTask(f form) (service.Result, error) {
	request := task.AddRequest{Title: f.PostFormValue("text"), Project: f.PostFormValue("project")}
	if agent := f.PostFormValue("for"); agent != "" {
		request.For = &agent
	}
	answer, err := srv.owner.AddTask(f.Context(), request)
	return answer.Result, err
}

// doneKey names, in the address that an action leads back to, the entry that it made.
const doneKey = "done"

// act does it, and leads back to the page that it was asked from.
func act(a action) handler {
	return func(r *request) error {
		if err := r.ParseForm(); err != nil {
			return fault.New(fault.Usage, "the form cannot be read: %v", err)
		}
		result, err := a.do(form{r, r.PathValue("id"), change.Options{Message: r.PostFormValue("reason")}})
		if err != nil {
			return err
		}
		done := []string{cmp.Or(result.ID, "nothing"), strings.TrimPrefix(r.Pattern, "POST ")}
		http.Redirect(r.w, r.Request, r.back(done), http.StatusSeeOther)
		return nil
	}
}

// back returns the page that a form was on.
func (r *request) back(done []string) string {
	from, err := url.Parse(r.Referer())
	if err != nil || r.Method != http.MethodPost || from.Host != r.Host {
		from = &url.URL{}
	}
	query := from.Query()
	query[doneKey] = slices.Clone(done)
	return localURL(from.Path, query)
}

// doneView tells what an action did. It is drawn from the log, so no address can put words into it.
type doneView struct {
	Told, Subject string
	// ID is empty where there was nothing to change.
	ID      string
	CanUndo bool
}

func (r *request) done() *doneView {
	done := r.URL.Query()[doneKey]
	if len(done) != 2 {
		return nil
	}
	e, err := r.snap.FindEntry(done[0])
	if err != nil {
		return &doneView{Told: r.lang.Say("There was nothing to change.", "Менять было нечего.")}
	}
	subject := r.subjectOf(e)
	switch {
	case logaction.Undo.Is(e.Action):
		_, subject, _ = strings.Cut(subject, ": ")
	case logaction.ChangeAgent.Is(e.Action): // whose status has just been told
		subject, _, _ = strings.Cut(subject, ": ")
	}
	return &doneView{Told: r.actions[done[1]].told.In(r.lang), Subject: subject, ID: e.ID,
		CanUndo: undo.IsPossible(e)}
}
