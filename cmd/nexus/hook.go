package main

import (
	"cmp"
	"encoding/json"

	"github.com/spf13/cobra"

	"nexus/internal/fault"
	"nexus/internal/hosts"
	"nexus/internal/model/discover"
	"nexus/internal/text/note"
)

func (a *app) hook() *cobra.Command {
	hooked := hosts.Names[:len(hosts.Names)-1]
	return &cobra.Command{Use: "hook HOST", Short: "Answer a host's hook event from stdin", ValidArgs: hooked,
		Long: "Reads one event of claude-code, codex or hermes. It gives the context at the start, refuses a file tool's\n" +
			"write that Nexus would refuse, records one that it allowed, and asks once for a hand-off.",
		Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			reply, err := a.answer(args[0])
			if fault.Is(err, fault.Usage) { // to a host, exit code 2 means "block the tool"
				return fault.New(fault.Invalid, "%v", err)
			} else if err != nil || reply == (hosts.Reply{}) {
				return err
			}
			return a.encode(reply)
		}}
}

func (a *app) answer(host string) (hosts.Reply, error) {
	text, err := readText("-", note.MaxSourceBytes)
	if err != nil {
		return hosts.Reply{}, err
	}
	var event hosts.Event
	if err := json.Unmarshal([]byte(text), &event); err != nil {
		return hosts.Reply{}, fault.New(fault.Invalid, "stdin is not a hook event in JSON: %v", err)
	}
	for _, dir := range event.Places(host) {
		found, err := discover.Vault(a.namedVault(), dir)
		if fault.Is(err, fault.NotFound) && a.namedVault() == "" {
			continue
		} else if err != nil {
			return hosts.Reply{}, err
		}
		s, err := a.at(found.Vault)
		if err != nil {
			return hosts.Reply{}, err
		}
		if here, err := discover.Vault("", cmp.Or(event.Cwd, dir)); err == nil && here.Vault == found.Vault {
			s.Project = cmp.Or(s.Project, here.Project)
		}
		return hosts.Answer(s, host, &event)
	}
	return hosts.Reply{}, nil
}
