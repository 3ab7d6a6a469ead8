// Package connect writes what a host needs in order to use the vault, and takes that back.
package connect

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/host"
	"nexus/internal/storage/action"
	"nexus/internal/storage/local"
)

// Connections are those made from this clone.
const Connections = local.File[[]host.Connection]("connections")

// Request is what connect and disconnect are given.
type Request struct {
	Host string
	// Agent, if empty, is that of an earlier connection, the profile's, or else the host's own name.
	Agent string
	// Dir is the folder in which the host runs. If empty, it is the vault.
	Dir string
	// Program is the path of the nexus binary.
	Program string
	// Home allows an edit of the host's configuration in the home folder, and Profile picks whose.
	Home    bool
	Profile string
	DryRun  bool
	// By is who is at the terminal, if they have a name.
	By string
	// NoRecall, KeepSandbox and Capture, where they are not given, stay as an earlier connection had them.
	NoRecall, KeepSandbox, Capture *bool
}

// Outcome is what connect or disconnect changed, and what is left for the user to do.
type Outcome struct {
	host.Connection
	Files []string `json:"files"`
	Diff  string   `json:"diff,omitempty"`
	// Granted says what the host may now do without asking.
	Granted []string `json:"granted,omitempty"`
	Notes   []string `json:"notes"`
}

// Connect sets a host up on a project, once admit has let its agent in.
func (r Request) Connect(ctx context.Context, w change.Writer, project string, admit Admit) (Outcome, error) {
	j := &job{asked: r, writer: w}
	if err := j.start(ctx, project); err != nil {
		return Outcome{}, err
	}
	if j.Captures && !j.host.HasHooks() {
		return j.Outcome, fault.New(fault.Usage, "%s has no hooks, so its conversations cannot be captured", j.Host)
	}
	caller := change.Caller{Agent: j.Agent, Project: j.Project}
	if j.joins() {
		admit = change.Caller.Check
	}
	if err := cmp.Or(admit(caller), j.profile.Missing); err != nil {
		return j.Outcome, err
	}
	if home, isLeftToUser := j.files[homeLeftToUser]; isLeftToUser {
		entry, _ := home.Add(nil) // an empty file takes any entry
		j.Notes = append(j.Notes, j.host.Home.Advice+"\n\n"+string(entry))
	}
	changes, err := j.workOut(adding)
	if err != nil {
		return j.Outcome, err
	}
	j.Granted = j.host.Grants(j.setup)
	if j.joins() {
		if err := j.join(ctx); err != nil {
			return j.Outcome, err
		}
	}
	if err := j.write(ctx, action.Connect, changes); err != nil || r.DryRun {
		return j.Outcome, err
	}
	j.forgetFired()
	j.advise()
	return j.Outcome, Connections.Update(w.Root, j.remember)
}

// homeLeftToUser is the key in host.Files of a configuration that Nexus may not edit.
const homeLeftToUser = ""

// remember also drops a connection of the same host and folder that left the home folder to the user.
func (j *job) remember(all *[]host.Connection) error {
	c := j.Connection
	*all = slices.DeleteFunc(*all, func(other host.Connection) bool {
		leftHomeToUser := other.Host == c.Host && other.Dir == c.Dir && other.Config == ""
		return j.isEarlier(other) || leftHomeToUser
	})
	*all = append(*all, c)
	return nil
}

// Disconnect takes back what Connect wrote, but for the files that another host still needs.
func (r Request) Disconnect(ctx context.Context, w change.Writer, project string) (Outcome, error) {
	j := &job{asked: r, writer: w, isRemoval: true}
	if err := j.start(ctx, project); err != nil {
		return Outcome{}, err
	}
	others := slices.DeleteFunc(j.known, j.isEarlier)
	j.spareFilesOf(others)
	changes, err := j.workOut(removing)
	if err != nil {
		return j.Outcome, err
	}
	if err := j.write(ctx, action.Disconnect, changes); err != nil || r.DryRun {
		return j.Outcome, err
	}
	j.removeEmptyFolders(j.Dir)
	if j.Config != "" {
		j.removeEmptyFolders(filepath.Dir(j.Config))
	}
	j.noteWhatStays(others)
	return j.Outcome, Connections.Update(w.Root, j.forget)
}

func (j *job) noteWhatStays(others []host.Connection) {
	if _, isKnown := j.team.Find(j.host.Name); isKnown && j.host.JoinsTeam {
		j.Notes = append(j.Notes, "The agent "+j.host.Name+" stays in the team until nexus agent retire.")
	}
	for _, other := range others {
		if other.Host == j.Host && other.Config != "" && j.Config == "" {
			j.Notes = append(j.Notes, other.Config+" stays connected. Pass --home or --profile to edit it.")
		}
	}
}

func (j *job) forget(all *[]host.Connection) error {
	*all = slices.DeleteFunc(*all, j.isEarlier)
	return nil
}

// spareFilesOf also spares those of a host that another clone connected in the same folder.
func (j *job) spareFilesOf(others []host.Connection) {
	for _, h := range host.All {
		here := host.Connection{Host: h.Name, Dir: j.Dir}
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

func (j *job) advise() {
	if j.host.Advice != "" {
		j.Notes = append(j.Notes, j.host.Advice)
	}
	if j.Captures {
		j.Notes = append(j.Notes, "Each conversation goes into the vault, redacted, and git keeps it for good. "+
			"--capture=false stops that.")
	}
	agent, _ := j.team.Find(j.Agent)
	if j.Project == "" && strings.Contains(agent.Describe(""), "{project}") {
		j.Notes = append(j.Notes, "With no --project, zones that name {project} allow nothing.")
	}
	j.Notes = append(j.Notes, "nexus doctor checks the connection.")
}
