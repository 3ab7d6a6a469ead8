package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nexus/internal/fault"
	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
)

// takesSentence is the annotation of a command whose last arguments are a sentence.
const takesSentence = "sentence"

// sentence has a command's arguments, from one on, joined into text before it runs. --file can give it instead.
func sentence(cmd *cobra.Command, from int, text *string) {
	cmd.Annotations = map[string]string{takesSentence: "yes"}
	file := cmd.Flags().String("file", "", "read the text from a `file` (- for stdin)")
	beforeRun(cmd, func(args []string) error {
		*text = strings.Join(args[from:], " ")
		if *file == "" {
			return nil
		}
		if len(args) > from {
			return fault.New(fault.Usage, "give the text or --file, not both")
		}
		read, err := readText(*file, note.MaxBytes)
		*text = strings.TrimSpace(read)
		return err
	})
}

var (
	longFlag  = lazy.Regexp(`^--([a-z][a-z-]*)(=|$)`)
	shortFlag = lazy.Regexp(`^-([a-z])(=|\d+$|$)`)
)

// dashesAsText lets a sentence start with a dash, as in: search tea -green. It moves its words behind "--".
func dashesAsText(root *cobra.Command, args []string) []string {
	cmd, rest, err := root.Find(args)
	if err != nil || cmd.Annotations[takesSentence] == "" {
		return args
	}
	cmd.InitDefaultHelpFlag() // which also merges the global flags in
	var flags, words, unknown []string
	for len(rest) > 0 {
		width := flagWidth(cmd, rest[0])
		switch {
		case rest[0] == "--":
			words = append(words, rest[1:]...)
			width = len(rest)
		case width > len(rest): // cobra says that its value is missing
			return args
		case width > 0:
			flags = append(flags, rest[:width]...)
		case longFlag.MatchString(rest[0]):
			unknown = append(unknown, rest[0])
		default:
			words = append(words, rest[0])
		}
		rest = rest[max(width, 1):]
	}
	// Beside other words an unknown --flag is a slip. Alone, it is what to look for.
	if len(words) == 0 && cmd.Name() == "search" {
		words, unknown = unknown, nil
	}
	return slices.Concat(strings.Fields(cmd.CommandPath())[1:], flags, unknown, []string{"--"}, words)
}

// flagWidth counts the arguments that a flag of the command takes up: 2 if its value is the next, and 0 if arg is none.
func flagWidth(cmd *cobra.Command, arg string) int {
	m, lookup := longFlag.FindStringSubmatch(arg), cmd.Flags().Lookup
	if m == nil {
		m, lookup = shortFlag.FindStringSubmatch(arg), cmd.Flags().ShorthandLookup
	}
	switch {
	case m == nil || lookup(m[1]) == nil:
		return 0
	case m[2] == "" && lookup(m[1]).NoOptDefVal == "":
		return 2
	}
	return 1
}
