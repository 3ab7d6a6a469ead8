package e2e

import (
	"context"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"nexus/internal/fixture/mockmodel"
)

// hostSession is a real host, connected to a vault and to a mock model.
type hostSession struct {
	*vault
	driver
	// folder is where it is connected and started, and url is the model's.
	folder, url string
	model       *mockmodel.Model
	executable  string
	environment []string
}

// What the vault of a session holds. The dead end is one of more than a context has room for.
const (
	hostLesson  = "Prices are quoted without tax"
	hostDeadEnd = "Memcached for the catalogue was dropped, since it lost every key at a restart"
	hostPage    = "wiki/concepts/narwhal.md"
)

// installedHosts returns their folder. No host is run where it could reach another machine.
func installedHosts(t *testing.T) string {
	folder := os.Getenv("NEXUS_TEST_HOSTS")
	if folder == "" {
		t.Skip("this runs the real agent hosts; .ci/hosts installs them and cuts them off from the network")
	}
	interfaces, err := net.Interfaces()
	ok(t, err)
	for _, each := range interfaces {
		if each.Flags&net.FlagUp != 0 && each.Flags&net.FlagLoopback == 0 {
			t.Fatalf("the network interface %s is up; run these tests through .ci/hosts", each.Name)
		}
	}
	return folder
}

// place is where a host is connected.
type place string

const (
	inVault place = "in the vault"
	inCode  place = "in a repository"
)

// connectHost stops short of the trust that the host insists on.
func connectHost(t *testing.T, d driver, where place) *hostSession {
	found, _ := filepath.Glob(filepath.Join(installedHosts(t), d.program)) // the pattern is sound
	if len(found) == 0 {
		t.Fatalf("%s is not installed", d.program)
	}
	t.Parallel()
	s := &hostSession{vault: newVault(t).as("owner"), driver: d, model: &mockmodel.Model{}, executable: found[0]}
	server := httptest.NewServer(s.model)
	t.Cleanup(server.Close)
	s.url, s.folder = server.URL, s.dir
	s.fillVault()

	arguments := slices.Concat([]string{"connect", d.name, "--project", "shop"}, d.connect)
	if where == inCode {
		code := emptyFolder(t)
		code.git("init")
		s.folder = code.dir
		arguments = append(arguments, "--dir", s.folder)
	}
	path := filepath.Dir(binary) + ":" + os.Getenv("PATH")
	s.saveAtHome(".profile", "PATH="+path+"\n") // which a login shell would otherwise reset
	s.environment = append(d.prepare(s), "PATH="+path, "HOME="+s.home, "TMPDIR="+t.TempDir(), "LANG=C.UTF-8")
	s.nexus(arguments...)
	return s
}

// startHost is connectHost with that trust.
func startHost(t *testing.T, d driver, where place) *hostSession {
	s := connectHost(t, d, where)
	if d.trust != nil {
		d.trust(s)
	}
	return s
}

func (s *hostSession) fillVault() {
	handoff := []string{"handoff", "--project", "shop", "--did", "Tried many things"}
	for i := range 160 {
		handoff = append(handoff, "--rejected", fmt.Sprintf("Variant %d of the layout was too slow to draw", i))
		if i == 80 {
			handoff = append(handoff, "--rejected", hostDeadEnd)
		}
	}
	s.nexus(handoff...)
	s.addLesson(hostLesson)
	s.page(hostPage, "# Narwhal\n\nIts tusk is a tooth.\n")
}

// addLesson buries its commit, since hosts quote the last few to the model.
func (s *hostSession) addLesson(text string) {
	s.nexus("lesson", "add", text)
	for range 5 {
		s.git("commit", "--allow-empty", "--message", "Nothing")
	}
}

func (s *hostSession) saveAtHome(path, text string) { (&vault{T: s.T, dir: s.home}).save(path, text) }

func (s *hostSession) hostCommand(arguments ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.Context(), 3*time.Minute)
	s.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, s.executable, arguments...)
	cmd.Dir = s.folder
	cmd.Env = append(slices.Clone(s.environment), "PWD="+s.folder)
	cmd.WaitDelay = time.Second
	return cmd
}

// hostRun is what the model read at each turn of a run, and what the host printed.
type hostRun struct {
	inputs []mockmodel.Input
	out    string
}

// run fails unless the host goes through the whole script.
func (s *hostSession) run(arguments []string, prompt string, script ...mockmodel.Turn) hostRun {
	s.Helper()
	s.model.Play(script...)
	o := finish(s.hostCommand(append(slices.Clone(arguments), prompt)...), "")
	r := hostRun{inputs: s.model.Inputs(), out: s.succeed(o, arguments)}
	if len(r.inputs) < max(len(script), 1) {
		s.Fatalf("%s took %d of %d turns:\n%s%s", s.name, len(r.inputs), len(script), o.out, o.err)
	}
	return r
}

func (r hostRun) first() string { return r.inputs[0].String() }

// after returns what the model was told in answer to a turn, counted from 0.
func (r hostRun) after(turn int) string { return r.inputs[turn+1].Since(r.inputs[turn]).String() }

// isWrittenByHost checks that the log and git name the host's agent for a file, and nobody else.
func (s *hostSession) isWrittenByHost(path string) {
	s.Helper()
	var agents []string
	for _, e := range s.log() {
		if slices.Contains(e.Paths, path) {
			agents = append(agents, e.Agent)
		}
	}
	equal(s, slices.Compact(agents), []string{s.name})
	equal(s, s.git("log", "-1", "--format=%an", "--", path), s.name+"\n")
}
