package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/text/note"
)

// readText reads a file, or standard input for "" and "-".
func readText(file string, limit int) (string, error) {
	if file == "" || file == "-" {
		return note.ReadText(os.Stdin, limit)
	}
	f, err := os.Open(disk.FromTyped(file))
	if disk.IsNotExist(err) {
		return "", fault.New(fault.NotFound, "there is no file %s", file)
	}
	if err != nil {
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

// beforeRun adds a step that fills in a command's request.
func beforeRun(cmd *cobra.Command, step func(args []string) error) {
	earlier := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if earlier != nil {
			if err := earlier(cmd, args); err != nil {
				return err
			}
		}
		return step(args)
	}
}

// fromFile gives each named flag a twin, NAME-file, that reads its text from a file.
func fromFile(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cmd.Flags().String(name+"-file", "", "read --"+name+" from a `file` (- for stdin)")
		beforeRun(cmd, func([]string) error { return setFromFile(cmd, name) })
	}
}

func setFromFile(cmd *cobra.Command, name string) error {
	file := cmd.Flag(name + "-file")
	if !file.Changed {
		return nil
	}
	if flag := cmd.Flag(name); flag.Changed && flag.Value.Type() == "string" {
		return fault.New(fault.Usage, "give --%s or --%[1]s-file, not both", name)
	}
	text, err := readText(file.Value.String(), note.MaxBytes)
	if err != nil {
		return err
	}
	// An editor ends a file with a line break that is no part of the text.
	return cmd.Flags().Set(name, strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r"))
}
