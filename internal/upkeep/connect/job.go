package connect

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/host"
	"nexus/internal/model/discover"
	"nexus/internal/storage/disk"
)

// job is one connect or disconnect.
type job struct {
	Outcome
	asked     Request
	isRemoval bool
	writer    change.Writer
	team      policy.Team
	host      *host.Host
	profile   host.Profile
	setup     host.Setup
	files     host.Files
	// known are the connections that this clone has made, and earlier is the one that this job is about, if any.
	known   []host.Connection
	earlier host.Connection
}

func (j *job) start(ctx context.Context, project string) (err error) {
	r := j.asked
	w := j.writer
	j.Outcome = Outcome{Files: []string{}, Notes: []string{}}
	if j.host, err = host.Find(r.Host); err != nil {
		return err
	}
	if j.known, err = Connections.Read(w.Root); err != nil {
		return err
	}
	if v, err := w.Open(ctx); err == nil { // a broken vault can still be disconnected
		j.team = v.Team
	}
	j.Connection = host.Connection{Host: r.Host, Dir: w.Root, Agent: strings.ToLower(r.Agent), Project: project}
	if err := cmp.Or(j.findProfile(), j.findFolder()); err != nil {
		return err
	}
	j.findEarlier()
	j.keepWhatIsNotGiven()
	j.setup = host.Setup{Connection: j.Connection, Vault: w.Root, Program: r.Program}
	j.files = j.host.Files(j.setup)
	return nil
}

func (j *job) findFolder() (err error) {
	if j.asked.Dir == "" {
		return nil
	}
	folder := disk.FromTyped(j.asked.Dir)
	if j.Dir, err = discover.Root(folder); err == nil {
		return nil
	}
	j.Dir, _ = filepath.Abs(folder) // else it is no known one
	if j.isRemoval && slices.ContainsFunc(j.known, j.isSame) {
		return nil
	}
	return fault.New(fault.NotFound, "there is no folder %s", j.asked.Dir)
}

func (j *job) findProfile() (err error) {
	if !j.asked.Home && j.asked.Profile == "" {
		return nil
	}
	if !hasHome(j.host) {
		withHome := strings.Join(host.NamesWhere(hasHome), ", ")
		return fault.New(fault.Usage, "only %s keeps its configuration in the home folder", withHome)
	}
	if j.profile, err = j.host.Home.Profile(j.asked.Profile); err != nil {
		return err
	}
	j.Config = j.profile.Config
	if j.asked.Profile == "" && j.profile.Name != "" {
		j.Notes = append(j.Notes, "That is for the profile in use, "+j.profile.Name+". --profile picks another.")
	}
	return nil
}

// agentOfProfile is the one of its name: always if it was asked for, and else if the team has that agent.
func (j *job) agentOfProfile() string {
	if j.asked.Profile != "" || slices.Contains(j.team.Names(), j.profile.Name) {
		return j.profile.Name
	}
	return ""
}

func hasHome(h *host.Host) bool { return h.Home != nil }

// findEarlier also finds the connection of a folder that was moved here with the host's files.
func (j *job) findEarlier() {
	command, _ := j.host.ServerCommand(j.Connection) // there is none in a folder that was never connected
	hasMovedHere := func(other host.Connection) bool {
		return other.Host == j.Host && !disk.Exists(other.Dir) && other.IsServedBy(command)
	}
	for _, isEarlier := range []func(host.Connection) bool{j.isSame, hasMovedHere} {
		if i := slices.IndexFunc(j.known, isEarlier); i >= 0 {
			j.earlier = j.known[i]
			return
		}
	}
}

func (j *job) keepWhatIsNotGiven() {
	j.Agent = cmp.Or(j.Agent, j.earlier.Agent, j.agentOfProfile(), j.host.Name)
	j.Project = cmp.Or(j.Project, j.earlier.Project)
	j.NoRecall = *cmp.Or(j.asked.NoRecall, &j.earlier.NoRecall)
	j.KeepsSandbox = *cmp.Or(j.asked.KeepSandbox, &j.earlier.KeepsSandbox)
	j.Captures = *cmp.Or(j.asked.Capture, &j.earlier.Captures)
	if j.asked.Dir == "" && j.Config != "" && disk.Exists(j.earlier.Dir) {
		j.Dir = j.earlier.Dir
	}
}

// isSame goes by the file in the home folder where there is one, since that can hold only one connection.
func (j *job) isSame(other host.Connection) bool {
	c := j.Connection
	if other.Host != c.Host || other.Config != c.Config {
		return false
	}
	return c.Config != "" || other.Dir == c.Dir
}

func (j *job) isEarlier(other host.Connection) bool { return other == j.earlier || j.isSame(other) }
