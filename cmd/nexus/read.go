package main

import (
	"unicode/utf8"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/service"
)

func (a *app) read() *cobra.Command {
	return &cobra.Command{
		Use:   "read PAGE[#Heading]",
		Short: "Print a file byte for byte, or one section",
		Long:  "Prints a file, or the section under a heading. Its rev goes to stderr, for --base.",
		Args:  cobra.ExactArgs(1),
		RunE: a.reading(func(s *service.Service, args []string) error {
			page, err := s.Read(args[0])
			if err == nil && a.json && !utf8.ValidString(page.Content) {
				return fault.New(fault.Invalid, "%s is not UTF-8 text, so JSON cannot hold it", page.Path).WithHint("Read it without --json.")
			}
			return show(a, func(p service.Page) present.Text {
				return present.Text{Result: p.Content, Remarks: "rev " + p.Rev + "\n"}
			})(page, err)
		}),
	}
}
