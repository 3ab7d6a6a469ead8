package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/reading/query"
	"nexus/internal/service"
	"nexus/internal/text/note"
)

func init() { register(reading, 2, (*app).search) }

func (a *app) search() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search QUERY",
		Short: "Rank the notes that answer a question",
		Long: "Ranks notes for a question in Russian or English; a note need not have every word.\n" +
			`A query may hold "a phrase", -word, and tag:, type:, status:, by:, in: and since: filters.` + "\n" +
			`It may name a time, as "last Tuesday". After nexus model install, notes are found by their meaning too.`,
	}
	var r query.Request
	sentence(cmd, 0, &r.Query)
	filterFlags(cmd, &r.Filter)
	limit := limitFlag(cmd, 10, "results")
	cmd.Flags().StringVar(&r.Like, "like", "", "find the notes most like this `page`")
	cmd.Flags().BoolVar(&r.Words, "words", false, "go by the words alone, though a model is installed")
	stdin := cmd.Flags().Bool("stdin", false, "answer one query a line, with one JSON line each")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		r.Limit = limit()
		switch {
		case *stdin && r.Query != "":
			return fault.New(fault.Usage, "give a query or --stdin, not both")
		case *stdin:
			return a.searchLines(ctx, s, r)
		}
		glances()
		return show(a, present.Search)(s.Search(ctx, r))
	})
	return cmd
}

// searchLines answers the lines that have arrived from one look at the vault,
// and holds nothing open while it waits for more.
func (a *app) searchLines(ctx context.Context, s *service.Service, settings query.Request) error {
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
		r := query.EachRequest{Request: settings, Queries: []string{line}}
		for range len(lines) {
			r.Queries = append(r.Queries, <-lines)
		}
		if err := a.printEach(s.SearchEach(ctx, r)); err != nil {
			return err
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return fault.New(fault.Invalid, "a query is over the limit of 8 KiB")
	}
	return scanner.Err()
}

func (a *app) printEach(outcomes []query.Outcome, err error) error {
	for _, o := range outcomes {
		if o.Err != nil {
			a.fail(o.Err)
		} else {
			err = cmp.Or(err, a.encode(o.Answer))
		}
	}
	return cmp.Or(err, a.out.Flush())
}
