package main

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/door/watch"
	"nexus/internal/door/web"
	"nexus/internal/fault"
	"nexus/internal/service"
)

func init() { register(doors, 3, (*app).serve) }

func (a *app) serve() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Watch the vault, show the dashboard, and serve MCP over HTTP",
		Long: "Records edits made in Obsidian, runs the briefing and the closeout, " +
			"shows the dashboard at the link that it\n" +
			"prints, and serves MCP at /mcp to agents with a token. Nothing else in Nexus needs it.",
		Args: cobra.NoArgs,
	}
	var address web.Address
	watching := watch.Options{
		Sweep:  time.Minute,
		Report: func(text string) { a.note(time.Now().Format("15:04:05 ") + text + "\n") },
	}
	flags := cmd.Flags()
	flags.StringVar(&address.Addr, "addr", "127.0.0.1:7878", "the `address` to listen on")
	flags.StringVar(&address.Cert, "tls-cert", "", "the certificate's `file`")
	flags.StringVar(&address.Key, "tls-key", "", "the private key's `file`")
	flags.BoolVar(&address.Insecure, "insecure", false, "allow plain HTTP on an address other than loopback")
	flags.StringSliceVar(&address.Hosts, "host", nil, "another `name` to answer to, such as a proxy's")
	flags.DurationVar(&watching.Quiet, "quiet", watch.DefaultQuiet, "how long after the last save an edit is recorded")
	flags.BoolVar(&watching.Poll, "poll", false,
		"look at the files instead of waiting for events, as on a network drive")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		if watching.Quiet < 50*time.Millisecond {
			return fault.New(fault.Usage, "--quiet must be 50ms or more")
		}
		if _, err := s.Open(ctx); err != nil {
			return err
		}
		return a.runServer(ctx, s, address, watching)
	})
	return cmd
}

func (a *app) runServer(ctx context.Context, s *service.Service, address web.Address, watching watch.Options) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	watcher := watch.New(s, watching)
	s.Warm = watcher.Snapshot
	addresses := func(l *web.Listener) present.Text {
		return present.Verbatim("Dashboard: " + l.URL + "\nMCP:       " + l.MCP + "\n")
	}
	listener, err := web.Listen(s, address, currentVersion())
	if err := cmp.Or(show(a, addresses)(listener, err), a.out.Flush()); err != nil {
		return err
	}
	var group sync.WaitGroup
	group.Go(func() { watcher.Run(ctx) })
	err = listener.Serve(ctx)
	stop() // a second signal ends the process at once
	group.Wait()
	return err
}
