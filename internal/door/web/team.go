package web

import (
	"net/http"
	"slices"

	policy "nexus/agents-policy"
	"nexus/internal/team"
)

type column struct {
	Title string
	Total int
	Tasks []team.Task
}

type teamView struct {
	Agents []policy.Policy
	Board  []column
}

func (srv *Server) team(r *request) error {
	all, err := srv.owner.Tasks("", nil)
	if err != nil {
		return err
	}
	v := teamView{Agents: r.snap.Team}
	for _, status := range team.Statuses {
		tasks := slices.DeleteFunc(slices.Clone(all.Tasks), func(t team.Task) bool { return t.Status != status })
		if len(tasks) > 0 {
			v.Board = append(v.Board, column{team.StatusTitle(r.lang, status), len(tasks), tasks[max(0, len(tasks)-30):]})
		}
	}
	return show(r, http.StatusOK, "team", r.lang.Say("Team", "Команда"), v)
}
