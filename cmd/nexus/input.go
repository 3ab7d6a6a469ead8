package main

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nexus/internal/fault"
	"nexus/internal/service"
	"nexus/internal/storage/disk"
	"nexus/internal/text/note"
)

// readText reads a file, or standard input for "" and "-".
func readText(file string, limit int) (string, error) {
	if file == "" || file == "-" {
		return note.ReadText(os.Stdin, limit)
	}
	f, err := os.Open(disk.Native(file))
	if disk.Absent(err) {
		return "", fault.New(fault.NotFound, "there is no file %s", file)
	} else if err != nil {
		return "", err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return "", fault.New(fault.Usage, "%s is a folder, not a file", file)
	}
	text, err := note.ReadText(f, limit)
	if err != nil {
		return "", fault.Within(err, "%s", file)
	}
	return text, nil
}

// fromFile gives each named flag a twin, NAME-file, that reads its text from a file.
func fromFile(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cmd.Flags().String(name+"-file", "", "read --"+name+" from a `file` (- for stdin)")
	}
	before := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		for _, name := range names {
			file := cmd.Flag(name + "-file")
			if !file.Changed {
				continue
			}
			if flag := cmd.Flag(name); flag.Changed && flag.Value.Type() == "string" {
				return fault.New(fault.Usage, "give --%s or --%s-file, not both", name, name)
			}
			text, err := readText(file.Value.String(), note.MaxBytes)
			if err != nil {
				return err
			}
			// An editor ends a file with a line break that is no part of the text.
			if err := cmd.Flags().Set(name, strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")); err != nil {
				return err
			}
		}
		if before != nil {
			return before(cmd, args)
		}
		return nil
	}
}

// given returns a flag's text, or nil if the flag was left out.
func given(cmd *cobra.Command, name string) *string {
	if flag := cmd.Flag(name); flag.Changed {
		return new(flag.Value.String())
	}
	return nil
}

// freeText marks a command whose arguments are a sentence, and returns how to get it.
func freeText(cmd *cobra.Command) func(args []string) (string, error) {
	cmd.Annotations = map[string]string{"text": "free"}
	file := cmd.Flags().String("file", "", "read the text from a `file` (- for stdin)")
	return func(args []string) (string, error) {
		switch {
		case *file == "":
			return strings.Join(args, " "), nil
		case len(args) > 0:
			return "", fault.New(fault.Usage, "give the text or --file, not both")
		}
		text, err := readText(*file, note.MaxBytes)
		return strings.TrimSpace(text), err
	}
}

var (
	longFlag  = regexp.MustCompile(`^--([a-z][a-z-]*)(=|$)`)
	shortFlag = regexp.MustCompile(`^-([a-z])(=|\d+$|$)`)
)

// dashesAsText lets a sentence start with a dash, as in: search tea -green. It
// moves the words of a freeText command behind "--".
func dashesAsText(root *cobra.Command, args []string) []string {
	cmd, rest, err := root.Find(args)
	if err != nil || cmd.Annotations["text"] == "" {
		return args
	}
	cmd.InitDefaultHelpFlag() // which also merges the global flags in
	var flags, words, unknown []string
	for i := 0; i < len(rest); i++ {
		arg := rest[i]
		long, short := longFlag.FindStringSubmatch(arg), shortFlag.FindStringSubmatch(arg)
		var bare bool // the flag's value is the next argument
		switch {
		case arg == "--":
			words, i = append(words, rest[i+1:]...), len(rest)
			continue
		case long != nil && cmd.Flags().Lookup(long[1]) != nil:
			bare = long[2] == "" && cmd.Flags().Lookup(long[1]).NoOptDefVal == ""
		case short != nil && cmd.Flags().ShorthandLookup(short[1]) != nil:
			bare = short[2] == "" && cmd.Flags().ShorthandLookup(short[1]).NoOptDefVal == ""
		case long != nil:
			unknown = append(unknown, arg)
			continue
		default:
			words = append(words, arg)
			continue
		}
		if flags = append(flags, arg); bare {
			if i++; i == len(rest) {
				return args
			}
			flags = append(flags, rest[i])
		}
	}
	// Beside other words an unknown --flag is a slip. Alone, it is what to look for.
	if len(words) == 0 && cmd.Name() == "search" {
		words, unknown = unknown, nil
	}
	return slices.Concat(strings.Fields(cmd.CommandPath())[1:], flags, unknown, []string{"--"}, words)
}

// changeFlags adds the flags that every change takes.
func changeFlags(cmd *cobra.Command) *service.Options {
	o := &service.Options{}
	cmd.Flags().StringVarP(&o.Message, "message", "m", "", "why, for the log")
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "print the diff and change nothing")
	return o
}

// zonedFlags adds those of a change that needs a zone.
func zonedFlags(cmd *cobra.Command) *service.Options {
	o := changeFlags(cmd)
	cmd.Flags().BoolVar(&o.Propose, "propose", false, "ask for approval instead of making the change")
	return o
}

func filterFlags(cmd *cobra.Command) *service.Filter {
	f, flags := &service.Filter{}, cmd.Flags()
	flags.StringSliceVar(&f.Types, "type", nil, "only pages of this `type`")
	flags.StringSliceVar(&f.Statuses, "status", nil, "only pages with this `status`")
	flags.StringSliceVar(&f.Tags, "tag", nil, "only pages with this `tag`, or one below it")
	flags.StringSliceVar(&f.By, "by", nil, "only pages last written by this `agent`")
	flags.StringArrayVar(&f.In, "in", nil, "only notes in this `folder`")
	flags.StringVar(&f.Since, "since", "", "only pages updated since a `date`, or an age such as 3d")
	return f
}

// limitFlag adds -n, which is never negative.
func limitFlag(cmd *cobra.Command, value uint, what string) func() int {
	n := cmd.Flags().UintP("limit", "n", value, "show at most this many "+what+"; 0 for all")
	return func() int { return int(min(*n, 1<<30)) }
}
