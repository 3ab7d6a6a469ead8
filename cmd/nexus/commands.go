package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nexus/internal/fault"
	"nexus/internal/text/message"
)

// section is a heading of the help.
type section string

const (
	starting  section = "Start"
	reading   section = "Read"
	changing  section = "Change"
	theMemory section = "The memory"
	theDay    section = "The day"
	theTeam   section = "The team"
	doors     section = "Doors"
	unlisted  section = ""
)

var sections = []section{starting, reading, changing, theMemory, theDay, theTeam, doors}

type registration struct {
	section section
	place   int
	build   func(*app) *cobra.Command
}

var registered []registration

// register is called by each command's own file, with its place among those of its section.
func register(in section, place int, build func(*app) *cobra.Command) {
	registered = append(registered, registration{in, place, build})
}

// addCommands stops at the command that the arguments start with, since that has no use for the others.
func (a *app) addCommands(root *cobra.Command, args []string) {
	cobra.EnableCommandSorting = false
	for _, s := range sections {
		root.AddGroup(&cobra.Group{ID: string(s), Title: string(s) + ":"})
	}
	slices.SortStableFunc(registered, func(a, b registration) int { return a.place - b.place })
	for _, r := range registered {
		cmd := r.build(a)
		cmd.GroupID = string(r.section)
		root.AddCommand(cmd)
		if len(args) > 0 && args[0] == cmd.Name() {
			return
		}
	}
}

// group makes cmd a command that only holds others.
func group(cmd *cobra.Command, commands ...*cobra.Command) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(*cobra.Command, []string) error {
		var names []string
		for _, sub := range commands {
			names = append(names, sub.Name())
		}
		return fault.New(fault.Usage, "nexus %s needs one of: %s", cmd.Use, strings.Join(names, ", ")).
			WithHint("See %s.", message.Help(cmd.Use))
	}
	cmd.AddCommand(commands...)
	return cmd
}
