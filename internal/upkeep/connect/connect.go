// Package connect writes what a host needs in order to use the vault, and takes that back.
package connect

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/host"
	"nexus/internal/model/discover"
	"nexus/internal/storage/action"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/local"
)

// Connections are those made from this clone.
const Connections = local.File[[]host.Connection]("connections")

// Request is what connect and disconnect are given.
type Request struct {
	Host string
	// Agent, if empty, is the profile's, or else the host's own name.
	Agent string
	// Dir is the folder in which the host runs. If empty, it is the vault.
	Dir string
	// Program is the path of the nexus binary.
	Program string
	// Home allows an edit of the host's configuration in the home folder, and Profile picks whose.
	Home    bool
	Profile string
	DryRun  bool
}

// Outcome is what connect or disconnect changed, and what is left for the user to do.
type Outcome struct {
	host.Connection
	Files []string `json:"files"`
	Diff  string   `json:"diff,omitempty"`
	Notes []string `json:"notes"`
}

// job is one connect or disconnect.
type job struct {
	Request
	Outcome
	writer change.Writer
	host   *host.Host
	files  host.Files
}

func (r Request) start(w change.Writer, project string) (*job, error) {
	h, err := host.Find(r.Host)
	if err != nil {
		return nil, err
	}
	c, err := r.connection(h, w.Root)
	if err != nil {
		return nil, err
	}
	c.Project = project
	return &job{
		Request: r,
		Outcome: Outcome{Connection: c, Files: []string{}, Notes: []string{}},
		writer:  w,
		host:    h,
		files:   h.Files(host.Setup{Connection: c, Vault: w.Root, Program: r.Program}),
	}, nil
}

func (r Request) connection(h *host.Host, vault string) (c host.Connection, err error) {
	c = host.Connection{Host: h.Name, Dir: vault, Agent: strings.ToLower(r.Agent)}
	editsHome := r.Home || r.Profile != ""
	if editsHome && !hasHome(h) {
		withHome := strings.Join(host.NamesWhere(hasHome), ", ")
		return c, fault.New(fault.Usage, "only %s keeps its configuration in the home folder", withHome)
	}
	if r.Dir != "" {
		if c.Dir, err = discover.Root(disk.FromTyped(r.Dir)); err != nil {
			return c, fault.New(fault.NotFound, "there is no folder %s", r.Dir)
		}
	}
	if editsHome {
		c.Agent = cmp.Or(c.Agent, h.Home.Agent(r.Profile))
		c.Config, err = h.Home.Config(r.Profile)
	}
	c.Agent = cmp.Or(c.Agent, h.Name)
	return c, err
}

func hasHome(h *host.Host) bool { return h.Home != nil }

// Connect sets a host up on a project, once admit has let its agent in.
func (r Request) Connect(
	ctx context.Context, w change.Writer, project string, admit func(change.Caller) error,
) (Outcome, error) {
	j, err := r.start(w, project)
	if err != nil {
		return Outcome{}, err
	}
	if err := admit(change.Caller{Agent: j.Connection.Agent, Project: project}); err != nil {
		return j.Outcome, err
	}
	if _, err := Connections.Read(w.Root); err != nil { // which would else fail with the files written
		return j.Outcome, err
	}
	if home, isLeftToUser := j.files[homeLeftToUser]; isLeftToUser {
		entry, _ := home.Add(nil) // an empty file takes any entry
		j.Notes = append(j.Notes, j.host.Home.Advice+"\n\n"+string(entry))
	}
	if err := j.write(ctx, action.Connect, adding); err != nil || r.DryRun {
		return j.Outcome, err
	}
	j.advise(ctx)
	return j.Outcome, Connections.Update(w.Root, j.remember)
}

// homeLeftToUser is the key in host.Files of a configuration that Nexus may not edit.
const homeLeftToUser = ""

// remember also drops a connection of the same host and folder that left the home folder to the user.
func (j *job) remember(all *[]host.Connection) error {
	c := j.Connection
	*all = slices.DeleteFunc(*all, func(other host.Connection) bool {
		leftHomeToUser := other.Host == c.Host && other.Dir == c.Dir && other.Config == ""
		return j.isSame(other) || leftHomeToUser
	})
	*all = append(*all, c)
	return nil
}

// Disconnect takes back what Connect wrote, but for the files that another host still needs.
func (r Request) Disconnect(ctx context.Context, w change.Writer, project string) (Outcome, error) {
	j, err := r.start(w, project)
	if err != nil {
		return Outcome{}, err
	}
	all, err := Connections.Read(w.Root)
	if err != nil {
		return j.Outcome, err
	}
	j.spareFilesOf(slices.DeleteFunc(all, j.isSame))
	if err := j.write(ctx, action.Disconnect, removing); err != nil || r.DryRun {
		return j.Outcome, err
	}
	j.removeEmptyFolders()
	return j.Outcome, Connections.Update(w.Root, j.forget)
}

func (j *job) forget(all *[]host.Connection) error {
	*all = slices.DeleteFunc(*all, j.isSame)
	return nil
}

// isSame goes by the file in the home folder where there is one, since that can hold only one connection.
func (j *job) isSame(other host.Connection) bool {
	c := j.Connection
	if other.Host != c.Host || other.Config != c.Config {
		return false
	}
	return c.Config != "" || other.Dir == c.Dir
}

// spareFilesOf also spares those of a host that another clone connected in the same folder.
func (j *job) spareFilesOf(others []host.Connection) {
	for _, h := range host.All {
		here := host.Connection{Host: h.Name, Dir: j.Connection.Dir}
		if command, _ := h.ServerCommand(here); command != nil && h != j.host {
			others = append(others, here)
		}
	}
	for _, other := range others {
		h, err := host.Find(other.Host)
		if err != nil { // a later release connected it
			continue
		}
		for needed := range h.Files(host.Setup{Connection: other, Vault: j.writer.Root}) {
			maps.DeleteFunc(j.files, func(file string, _ host.Editor) bool { return host.AreOneFile(file, needed) })
		}
	}
}

func (j *job) advise(ctx context.Context) {
	if j.host.Advice != "" {
		j.Notes = append(j.Notes, j.host.Advice)
	}
	if j.Project == "" && j.zonesNameProject(ctx) {
		j.Notes = append(j.Notes, "With no --project, zones that name {project} allow nothing.")
	}
	j.Notes = append(j.Notes, "nexus doctor checks the connection.")
}

func (j *job) zonesNameProject(ctx context.Context) bool {
	v, err := j.writer.Open(ctx)
	if err != nil { // the connection is made, and only a piece of advice is lost
		return false
	}
	agent, _ := v.Team.Find(j.Connection.Agent)
	return strings.Contains(agent.Describe(""), "{project}")
}
