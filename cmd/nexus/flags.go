package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"nexus/internal/change"
	"nexus/internal/reading/query"
	"nexus/internal/text/arguments"
)

// changeFlags adds the flags that every change takes.
func changeFlags(cmd *cobra.Command, o *change.Options) {
	cmd.Flags().StringVarP(&o.Message, "message", "m", "", "why, for the log")
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "print the diff and change nothing")
}

// zonedFlags adds those of a change that needs a zone.
func zonedFlags(cmd *cobra.Command, o *change.ZonedOptions) {
	changeFlags(cmd, &o.Options)
	cmd.Flags().BoolVar(&o.Propose, "propose", false, "ask for approval instead of making the change")
}

func baseFlag(cmd *cobra.Command, base *string) {
	cmd.Flags().StringVar(base, "base", "", "refuse if the page is no longer at this `rev`")
}

func filterFlags(cmd *cobra.Command, f *query.Filter) {
	commaFlag(cmd, &f.Types, "type", "only pages of this `type`")
	commaFlag(cmd, &f.Statuses, "status", "only pages with this `status`")
	commaFlag(cmd, &f.Tags, "tag", "only pages with this `tag`, or one below it")
	commaFlag(cmd, &f.By, "by", "only pages last written by this `agent`")
	textsFlag(cmd, &f.In, "in", "only notes in this `folder`")
	cmd.Flags().StringVar(&f.Since, "since", "", "only pages updated since a `date`, or an age such as 3d")
}

// textsFlag adds a flag that can be repeated.
func textsFlag(cmd *cobra.Command, texts *arguments.Texts, name, usage string) {
	cmd.Flags().StringArrayVar((*[]string)(texts), name, nil, usage)
}

// commaFlag is textsFlag for values that hold no comma, and so may be joined by commas too.
func commaFlag(cmd *cobra.Command, texts *arguments.Texts, name, usage string) {
	cmd.Flags().StringSliceVar((*[]string)(texts), name, nil, usage)
}

func pairsFlag(cmd *cobra.Command, pairs *arguments.Pairs, name, usage string) {
	cmd.Flags().StringArrayVar((*[]string)(pairs), name, nil, usage)
}

// optionalFlag adds a flag whose empty text differs from its absence.
func optionalFlag(cmd *cobra.Command, text **string, name, usage string) {
	cmd.Flags().Var(optional{text}, name, usage)
}

type optional struct{ text **string }

func (o optional) Set(text string) error {
	*o.text = &text
	return nil
}

func (optional) String() string { return "" }

func (optional) Type() string { return "string" }

// optionalSwitch adds a switch whose being off differs from its absence.
func optionalSwitch(cmd *cobra.Command, isOn **bool, name, usage string) {
	cmd.Flags().BoolFunc(name, usage, func(text string) error {
		value, err := strconv.ParseBool(text)
		*isOn = &value
		return err
	})
}

// limitFlag adds -n, which is never negative.
func limitFlag(cmd *cobra.Command, value uint, what string) func() int {
	n := cmd.Flags().UintP("limit", "n", value, "show at most this many "+what+"; 0 for all")
	return func() int { return int(min(*n, 1<<30)) }
}
