package main

import (
	"cmp"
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

func (a *app) serve() *cobra.Command {
	cmd := &cobra.Command{Use: "serve", Short: "Watch the vault, show the dashboard, and serve MCP over HTTP", Args: cobra.NoArgs,
		Long: "Records edits made in Obsidian, runs the briefing and the closeout, shows the dashboard at the link that it\n" +
			"prints, and serves MCP at /mcp to agents with a token. Nothing else in Nexus needs it."}
	var address web.Address
	watching := watch.Options{Sweep: time.Minute, Report: func(text string) { a.note(time.Now().Format("15:04:05 ") + text + "\n") }}
	flags := cmd.Flags()
	flags.StringVar(&address.Addr, "addr", "127.0.0.1:7878", "the `address` to listen on")
	flags.StringVar(&address.Cert, "tls-cert", "", "the certificate's `file`")
	flags.StringVar(&address.Key, "tls-key", "", "the private key's `file`")
	flags.BoolVar(&address.Insecure, "insecure", false, "allow plain HTTP on an address other than loopback")
	flags.StringSliceVar(&address.Hosts, "host", nil, "another `name` to answer to, such as a proxy's")
	flags.DurationVar(&watching.Quiet, "quiet", watch.DefaultQuiet, "how long after the last save an edit is recorded")
	flags.BoolVar(&watching.Poll, "poll", false, "look at the files instead of waiting for events, as on a network drive")
	cmd.RunE = a.reading(func(s *service.Service, _ []string) error {
		if watching.Quiet < 50*time.Millisecond {
			return fault.New(fault.Usage, "--quiet must be 50ms or more")
		} else if _, err := s.Open(); err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		watcher := watch.New(s, watching)
		s.Warm = watcher.Snapshot
		listener, err := web.Listen(s, address, currentVersion())
		if err == nil {
			err = show(a, func(l *web.Listener) present.Text {
				return present.Text{Result: "Dashboard: " + l.URL + "\nMCP:       " + l.MCP + "\n"}
			})(listener, nil)
		}
		if err = cmp.Or(err, a.out.Flush()); err != nil {
			return err
		}
		var group sync.WaitGroup
		group.Go(func() { watcher.Run(ctx) })
		err = listener.Serve(ctx)
		stop() // a second signal ends the process at once
		group.Wait()
		return err
	})
	return cmd
}
