package web

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"

	policy "nexus/agents-policy"
	"nexus/internal/memory/usage"
	"nexus/internal/team/roster"
	"nexus/internal/team/task"
	"nexus/internal/text/message"
)

type column struct {
	Title string
	listed[task.Task]
}

type spending struct {
	Agent string
	usage.Spent
}

// Dollars is empty where no host gave a price.
func (s spending) Dollars() string {
	if s.Cost == nil {
		return ""
	}
	return fmt.Sprintf("$%.2f", *s.Cost)
}

type teamView struct {
	Agents   []policy.Policy
	Board    []column
	Projects []string
	Usage    []spending
	Total    spending
	Days     int
}

// An open task is wanted more than one that has ended.
const openTasksShown, endedTasksShown, daysOfUsage = 100, 10, 30

func (srv *Server) team(r *request) error {
	agents, agentsErr := srv.owner.Agents(r.Context(), roster.ListRequest{})
	tasks, tasksErr := srv.owner.Tasks(r.Context(), task.ListRequest{All: true})
	spent, usageErr := srv.owner.Usage(r.Context(), usage.Request{Since: fmt.Sprintf("%dd", daysOfUsage)})
	if err := cmp.Or(agentsErr, tasksErr, usageErr); err != nil {
		return err
	}
	v := teamView{Usage: byAgent(spent), Total: spending{Spent: spent.Total}, Days: daysOfUsage}
	for _, agent := range agents.Agents {
		agent.Problem = message.Stored(agent.Problem).In(r.voice())
		v.Agents = append(v.Agents, agent)
	}
	for _, c := range tasks.Board() {
		usual := openTasksShown
		if !c.Tasks[0].Open() {
			usual = endedTasksShown
			slices.Reverse(c.Tasks)
		}
		v.Board = append(v.Board, column{c.Title.In(r.lang), cut(r, string(c.Status), c.Tasks, usual)})
	}
	for page := range r.snap.Pages() {
		if project := page.Project(); project != "" && !slices.Contains(v.Projects, project) {
			v.Projects = append(v.Projects, project)
		}
	}
	return show(r, http.StatusOK, "team", r.lang.Say("Team", "Команда"), v)
}

func byAgent(report usage.Report) (all []spending) {
	sums := map[string]usage.Spent{}
	for _, row := range report.Rows {
		sums[policy.Base(row.Agent)] = sums[policy.Base(row.Agent)].Plus(row.Spent)
	}
	for _, agent := range slices.Sorted(maps.Keys(sums)) {
		all = append(all, spending{agent, sums[agent]})
	}
	return all
}
