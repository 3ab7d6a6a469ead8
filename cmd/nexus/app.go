package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	policy "nexus/agents-policy"
	"nexus/internal/document/pdf"
	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/meaning/model"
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
		return nil, fault.New(fault.Usage, "NEXUS_NOW is %q, which is not a time", text).
			WithHint("Write it as 2026-03-02T09:00:00+03:00.")
	}
	return func() time.Time { return fixed }, nil
}

// at returns the service for a folder that need not be a vault yet.
func (a *app) at(root string) (*service.Service, error) {
	now, err := clock()
	agent := cmp.Or(a.agent, os.Getenv("NEXUS_AGENT"))
	project := cmp.Or(a.project, os.Getenv("NEXUS_PROJECT"))
	return &service.Service{
		Root:     root,
		Caller:   service.CallerNamed(agent, project),
		Now:      now,
		Model:    model.UsersFolder(),
		PDFCache: pdf.UsersCache(),
		Progress: sparingMemory(progressBar()),
		Notice:   func(f fault.Finding) { a.note(present.Findings([]fault.Finding{f}).String()) },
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

// verb fills in the rest of a command's request, runs it, and shows the answer.
type verb func(ctx context.Context, s *service.Service, args []string) error

// method is a verb as the service has it.
type method[R, A any] = func(*service.Service, context.Context, R) (A, error)

// inVault runs a verb that needs no name.
func (a *app) inVault(run verb) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if base := cmd.Flag("base"); base != nil && base.Changed && base.Value.String() == "" {
			return fault.New(fault.Usage, "--base is empty").
				WithHint("Pass the rev that nexus read gave, or leave the flag out.")
		}
		s, err := a.service()
		if err != nil {
			return err
		}
		return run(cmd.Context(), s, args)
	}
}

// acting runs a verb that needs a name.
func (a *app) acting(run verb) func(*cobra.Command, []string) error {
	return a.inVault(func(ctx context.Context, s *service.Service, args []string) error {
		a.askName(s)
		return run(ctx, s, args)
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

// program returns the path of this binary, for other programs to call it by. A
// binary that go run built is gone after the run, so it is called by its name.
func program() string {
	path, err := os.Executable()
	if err != nil || strings.Contains(path, string(filepath.Separator)+"go-build") {
		return "nexus"
	}
	return path
}
