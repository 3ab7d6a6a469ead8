package main

import (
	"bufio"
	"cmp"
	"errors"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/service"
	"nexus/internal/text/note"
	"nexus/search"
)

func (a *app) search() *cobra.Command {
	cmd := &cobra.Command{Use: "search QUERY", Short: "Rank the notes that answer a question",
		Long: "Ranks notes for a question in Russian or English; a note need not have every word.\n" +
			`A query may hold "a phrase", -word, and tag:, type:, status:, by:, in: and since: filters.`}
	query, filter, limit := freeText(cmd), filterFlags(cmd), limitFlag(cmd, 10, "results")
	like := cmd.Flags().String("like", "", "find the notes most like this `page`")
	stdin := cmd.Flags().Bool("stdin", false, "answer one query a line, with one JSON line each")
	cmd.RunE = a.reading(func(s *service.Service, args []string) error {
		r := service.Search{Like: *like, Filter: *filter, Limit: limit()}
		text, err := query(args)
		switch {
		case err != nil:
			return err
		case *stdin && text != "":
			return fault.New(fault.Usage, "give a query or --stdin, not both")
		case *stdin:
			return a.searchLines(s, r)
		}
		return show(a, present.Search)(s.SearchOne(text, r))
	})
	return cmd
}

// searchLines answers the lines that have arrived from one look at the vault,
// and holds nothing open while it waits for more.
func (a *app) searchLines(s *service.Service, r service.Search) error {
	a.json = true
	lines := make(chan string, 256)
	scanner := bufio.NewScanner(transform.NewReader(os.Stdin, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	scanner.Buffer(nil, note.MaxBytes)
	go func() {
		defer close(lines)
		for scanner.Scan() {
			lines <- scanner.Text()
		}
	}()
	for line := range lines {
		r.Queries = []string{line}
		for range len(lines) {
			r.Queries = append(r.Queries, <-lines)
		}
		err := s.Search(r, func(answer search.Answer, err error) error {
			if err != nil {
				a.fail(err)
				return nil
			}
			return a.encode(answer)
		})
		if err = cmp.Or(err, a.out.Flush()); err != nil {
			return err
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return fault.New(fault.Invalid, "a query is over the limit of 8 KiB")
	}
	return scanner.Err()
}
