package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	policy "nexus/agents-policy"
	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/model/discover"
	"nexus/internal/service"
)

// app is the global flags and the streams of one run.
type app struct {
	vault, agent, project string
	json                  bool
	// started is set once the arguments have been understood.
	started bool
	out     *bufio.Writer
}

func newApp() *app { return &app{out: bufio.NewWriterSize(os.Stdout, 64<<10)} }

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func clock() (func() time.Time, error) {
	text := os.Getenv("NEXUS_NOW")
	if text == "" {
		return time.Now, nil
	}
	fixed, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return nil, fault.New(fault.Usage, "NEXUS_NOW is %q, which is not a time", text).WithHint("Write it as 2026-03-02T09:00:00+03:00.")
	}
	return func() time.Time { return fixed }, nil
}

// at returns the service for a folder that need not be a vault yet.
func (a *app) at(root string) (*service.Service, error) {
	now, err := clock()
	return &service.Service{
		Root:     root,
		Agent:    strings.ToLower(strings.TrimSpace(cmp.Or(a.agent, os.Getenv("NEXUS_AGENT")))),
		Project:  strings.TrimSpace(cmp.Or(a.project, os.Getenv("NEXUS_PROJECT"))),
		Now:      now,
		Progress: sparingMemory(progressBar()),
		Notice:   func(f fault.Finding) { a.note(present.Findings([]fault.Finding{f})) },
	}, err
}

func (a *app) namedVault() string { return cmp.Or(a.vault, os.Getenv("NEXUS_VAULT")) }

func (a *app) service() (*service.Service, error) {
	dir, err := os.Getwd()
	if err != nil && a.namedVault() == "" {
		return nil, err
	}
	found, err := discover.Vault(a.namedVault(), dir)
	if err != nil {
		return nil, err
	}
	s, err := a.at(found.Vault)
	s.Project = cmp.Or(s.Project, found.Project)
	return s, err
}

type verb func(s *service.Service, args []string) error

// reading runs a verb that needs no name.
func (a *app) reading(run verb) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if base := cmd.Flag("base"); base != nil && base.Changed && base.Value.String() == "" {
			return fault.New(fault.Usage, "--base is empty").WithHint("Pass the rev that nexus read gave, or leave the flag out.")
		}
		s, err := a.service()
		if err != nil {
			return err
		}
		return run(s, args)
	}
}

// acting runs a verb that needs a name.
func (a *app) acting(run verb) func(*cobra.Command, []string) error {
	return a.reading(func(s *service.Service, args []string) error {
		a.askName(s)
		return run(s, args)
	})
}

// askName asks a person at a terminal who has given no name whether to act as the owner.
func (a *app) askName(s *service.Service) {
	if s.Agent != "" || !isTerminal(os.Stdin) || !isTerminal(os.Stderr) {
		return
	}
	fmt.Fprint(os.Stderr, "No agent is named. Act as owner? [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	switch strings.ToLower(strings.TrimSpace(answer)) {
	case "y", "yes", "д", "да":
		s.Agent = policy.Owner
	}
}

func (a *app) encode(value any) error {
	encoder := json.NewEncoder(a.out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// show prints an answer as JSON, or as the text that describes it.
func show[T any](a *app, text func(T) present.Text) func(T, error) error {
	return func(answer T, err error) error {
		if err != nil {
			return err
		}
		if a.json {
			return a.encode(answer)
		}
		return a.print(text(answer))
	}
}

func (a *app) print(t present.Text) error {
	_, _ = a.out.WriteString(t.Result) // Flush reports the error
	err := a.out.Flush()
	a.note(t.Remarks)
	return err
}

func (a *app) changed(r service.Result, err error) error { return show(a, present.Change)(r, err) }

func (a *app) note(text string) { fmt.Fprint(os.Stderr, text) }

func (a *app) fail(err error) {
	if a.json {
		_ = a.encode(struct { // the exit code still tells
			Error *fault.Error `json:"error"`
		}{fault.From(err)})
		return
	}
	a.note("nexus: " + present.Refusal(err))
}

// sparingMemory holds the heap lower during a long job, since a large index is mapped into memory beside it.
func sparingMemory(progress func(job string, done, total int)) func(string, int, int) {
	return func(job string, done, total int) {
		if debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), 540<<20)); progress != nil {
			progress(job, done, total)
		}
	}
}

// progressBar draws a bar on a terminal, for a job that takes a noticeable time.
func progressBar() func(job string, done, total int) {
	if !isTerminal(os.Stderr) {
		return nil
	}
	var bar *progressbar.ProgressBar
	return func(job string, done, total int) {
		if bar == nil && total > 20 && done < total {
			bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(job),
				progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(100*time.Millisecond))
		}
		if bar != nil {
			if _ = bar.Set(done); done >= total {
				bar = nil
			}
		}
	}
}

// program returns the path of this binary, for other programs to call it by. A
// binary that go run built is gone after the run, so it is called by its name.
func program() string {
	path, err := os.Executable()
	if err != nil || strings.Contains(path, string(filepath.Separator)+"go-build") {
		return "nexus"
	}
	return path
}
