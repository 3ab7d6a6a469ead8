package activity

import (
	"cmp"
	"maps"
	"slices"

	policy "nexus/agents-policy"
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/vault"
)

// File is all that one agent did to one file.
type File struct {
	// Path is where the file is now, as far as the entries tell.
	Path string
	// Kind is created if the agent made it, and otherwise what it did last.
	Kind  logfile.Kind
	Times int
}

// Work is what one agent did on one project.
type Work struct {
	Agent string
	// Files come with the most worked on first.
	Files []*File
	// Events are the entries that are told by their message, such as a finished task.
	Events []*vault.Entry
	// Why is the last entry about files that gave a reason.
	Why *vault.Entry

	entries map[*vault.Entry]bool
	files   map[string]*File
}

// Project is the work on one project. Work outside any has an empty name.
type Project struct {
	Name    string
	Work    []*Work
	Entries int
}

// Total is how many entries an agent made.
type Total struct {
	Agent   string
	Entries int
}

// Digest is a span of the log, with the busiest first.
type Digest struct {
	Projects []*Project
	Totals   []Total
}

// Of condenses entries, which come oldest first.
func Of(snap *vault.Snapshot, entries []*vault.Entry) Digest {
	c := condenser{
		snap:    snap,
		work:    map[assignment]*Work{},
		totals:  map[string]int{},
		movedTo: map[string]string{},
	}
	// Going back in time, each move is known before the work that it renames.
	for _, e := range slices.Backward(entries) {
		if !IsWork(snap.Vault, e) {
			continue
		}
		c.totals[agentOf(e)]++
		if e.Foreign || action.Of(e.Action).IsEvent {
			c.addEvent(e)
		} else {
			c.addFiles(e)
		}
	}
	return Digest{Projects: c.sortedProjects(), Totals: c.sortedTotals()}
}

// agentOf puts a helper's work under the agent that it helps.
func agentOf(e *vault.Entry) string { return cmp.Or(policy.Base(e.Agent), policy.External) }

type assignment struct{ project, agent string }

// condenser is a digest in the making.
type condenser struct {
	snap   *vault.Snapshot
	work   map[assignment]*Work
	totals map[string]int
	// movedTo maps a file's earlier paths to its last.
	movedTo map[string]string
}

// credit counts an entry towards its agent's work on a project, and returns that work.
func (c condenser) credit(project string, e *vault.Entry) *Work {
	key := assignment{project, agentOf(e)}
	w := c.work[key]
	if w == nil {
		w = &Work{Agent: key.agent, entries: map[*vault.Entry]bool{}, files: map[string]*File{}}
		c.work[key] = w
	}
	w.entries[e] = true
	return w
}

func (c condenser) addEvent(e *vault.Entry) {
	project := e.Project
	if len(e.Changes) > 0 {
		project = ProjectOf(c.snap, e, e.Changes[0].Path)
	}
	w := c.credit(project, e)
	w.Events = append(w.Events, e)
}

func (c condenser) addFiles(e *vault.Entry) {
	hasReason := HasReason(e)
	for _, line := range e.Changes {
		path := cmp.Or(c.movedTo[line.Path], line.Path)
		if line.From != "" {
			c.movedTo[line.From] = path
		}
		if !Counts(c.snap.Vault, e, line) || OnlySettles(c.snap, e, line) {
			continue
		}
		w := c.credit(ProjectOf(c.snap, e, path), e)
		w.addEarlier(path, line.Kind)
		if w.Why == nil && hasReason {
			w.Why = e
		}
	}
}

// addEarlier adds a change that came before those already added.
func (w *Work) addEarlier(path string, kind logfile.Kind) {
	f := w.files[path]
	if f == nil {
		f = &File{Path: path, Kind: kind}
		w.files[path] = f
		w.Files = append(w.Files, f)
	}
	f.Times++
	if kind == logfile.Created && f.Kind != logfile.Removed {
		f.Kind = logfile.Created
	}
}

func (c condenser) sortedProjects() []*Project {
	projects := map[string]*Project{}
	for key, w := range c.work {
		p := projects[key.project]
		if p == nil {
			p = &Project{Name: key.project}
			projects[key.project] = p
		}
		slices.SortStableFunc(w.Files, func(a, b *File) int { return b.Times - a.Times })
		p.Work = append(p.Work, w)
		p.Entries += len(w.entries)
	}
	for _, p := range projects {
		slices.SortFunc(p.Work, compareWork)
	}
	return slices.SortedFunc(maps.Values(projects), compareProjects)
}

func compareWork(a, b *Work) int {
	return cmp.Or(len(b.entries)-len(a.entries), cmp.Compare(a.Agent, b.Agent))
}

// compareProjects puts the work outside any project last.
func compareProjects(a, b *Project) int {
	if a.Name == "" || b.Name == "" {
		return cmp.Compare(b.Name, a.Name)
	}
	return cmp.Or(b.Entries-a.Entries, cmp.Compare(a.Name, b.Name))
}

func (c condenser) sortedTotals() (totals []Total) {
	for agent, entries := range c.totals {
		totals = append(totals, Total{agent, entries})
	}
	slices.SortFunc(totals, func(a, b Total) int {
		return cmp.Or(b.Entries-a.Entries, cmp.Compare(a.Agent, b.Agent))
	})
	return totals
}
