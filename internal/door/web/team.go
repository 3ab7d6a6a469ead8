package web

import (
	"cmp"
	"net/http"

	"nexus/internal/team/roster"
	"nexus/internal/team/task"
)

type column struct {
	Title string
	Total int
	Tasks []task.Task
}

type teamView struct {
	roster.List
	Board []column
}

const tasksOfColumn = 30

func (srv *Server) team(r *request) error {
	agents, agentsErr := srv.owner.Agents(r.Context(), roster.ListRequest{})
	tasks, tasksErr := srv.owner.Tasks(r.Context(), task.ListRequest{All: true})
	if err := cmp.Or(agentsErr, tasksErr); err != nil {
		return err
	}
	v := teamView{List: agents}
	for _, c := range tasks.Board() {
		newest := c.Tasks[max(0, len(c.Tasks)-tasksOfColumn):]
		v.Board = append(v.Board, column{c.Title.In(r.lang), len(c.Tasks), newest})
	}
	return show(r, http.StatusOK, "team", r.lang.Say("Team", "Команда"), v)
}
