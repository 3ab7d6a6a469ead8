package service

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/ingest"
	"nexus/schema"
	"nexus/search"
)

// Ingest names what to take in.
type Ingest struct {
	// Targets are files, folders and URLs. "-" is Input.
	Targets []string
	Input   io.Reader
	// Name is what a single source is called, if not by its own name.
	Name string
}

// Ingested is the answer of ingest.
type Ingested struct {
	Result
	Sources []ingest.Stored `json:"sources"`
	// Related are the wiki pages closest to the sources, which should now be updated.
	Related []search.Result `json:"related"`
}

// A large folder goes in as several entries, so that no one waits long for the lock.
const ingestBytes, ingestFiles = 64 << 20, 1000

// Ingest takes sources into raw.
func (s *Service) Ingest(ctx context.Context, r Ingest, o Options) (Ingested, error) {
	answer := Ingested{Result: Result{Result: change.Nothing()}, Sources: []ingest.Stored{}, Related: []search.Result{}}
	loaders, err := s.loaders(ctx, r)
	if err != nil {
		return answer, err
	}
	var batch []*ingest.Source
	size := 0
	for i, load := range loaders {
		source, err := load()
		if err == nil && r.Name != "" && len(loaders) == 1 {
			source.Name = r.Name
		}
		if err == nil {
			err = source.Prepare()
		}
		if err == nil {
			batch, size = append(batch, source), size+len(source.Data)
		} else if len(loaders) == 1 {
			return answer, s.keepSource(err, o, r, source)
		} else {
			answer.Warnings = append(answer.Warnings, fault.Warning("skipped", "", "%v", err))
		}
		if len(batch) > 0 && (size > ingestBytes || len(batch) == ingestFiles || i == len(loaders)-1) {
			if err := s.ingestBatch(batch, o, &answer); err != nil {
				return answer, s.keepSource(err, o, r, source)
			}
			batch, size = nil, 0
		}
		s.progress("ingesting")(i+1, len(loaders))
	}
	if len(answer.Sources) == 0 {
		refusal := fault.New(fault.Invalid, "there is no file that can be taken in")
		refusal.Findings = answer.Warnings
		return answer, refusal
	}
	if err := s.relate(&answer); err != nil {
		answer.Warnings = append(answer.Warnings, fault.Warning("related", "", "related pages are not listed, because %v; try nexus search --like later", err))
	}
	return answer, nil
}

// keepSource keeps what was piped in. A file or a URL is still where it was.
func (s *Service) keepSource(err error, o Options, r Ingest, source *ingest.Source) error {
	if source == nil || !slices.Equal(r.Targets, []string{"-"}) || len(source.Data) > note.MaxSourceBytes {
		return err
	}
	return s.keep(err, o, source.Name, string(source.Data))
}

// loaders returns a function for each source. Nothing is downloaded for an agent that may not add it.
func (s *Service) loaders(ctx context.Context, r Ingest) (loaders []func() (*ingest.Source, error), err error) {
	v, err := s.Open()
	if err != nil {
		return nil, err
	}
	for _, target := range r.Targets {
		switch {
		case target == "-":
			loaders = append(loaders, func() (*ingest.Source, error) { return ingest.Read("stdin", r.Input) })
		case ingest.IsURL(target):
			err := s.named()
			if err == nil {
				_, err = v.Team.Active(s.Agent)
			}
			if err != nil {
				return nil, err
			}
			loaders = append(loaders, func() (*ingest.Source, error) {
				return ingest.Fetch(ctx, target, s.Door != CommandLine && !v.Schema.PrivateURLs)
			})
		case s.Door == HTTP:
			return nil, fault.New(fault.Denied, "over HTTP no file of the server can be named").WithHint("Send the text as content, or give a URL.")
		default:
			files, err := ingest.List(target)
			if err != nil {
				return nil, err
			}
			for _, f := range files {
				loaders = append(loaders, f.Read)
			}
		}
	}
	return loaders, nil
}

func (s *Service) ingestBatch(batch []*ingest.Source, o Options, answer *Ingested) error {
	var stored []ingest.Stored
	result, err := s.change("ingest", o, func(p *change.Plan) (err error) {
		if p.Message == "" {
			if p.Message = batch[0].Origin(); len(batch) > 1 {
				p.Message = fmt.Sprintf("%s and %d more", p.Message, len(batch)-1)
			}
		}
		stored, err = ingest.Plan(p, batch)
		return err
	})
	if err != nil && len(answer.Sources) > 0 {
		return fault.From(err).WithHint("%s went in before that, and will not be stored twice.", message.Count(len(answer.Sources), lang.Sources))
	}
	result.ID = cmp.Or(result.ID, answer.ID)
	result.Changes, result.Warnings, result.Diff = append(answer.Changes, result.Changes...), append(answer.Warnings, result.Warnings...), answer.Diff+result.Diff
	answer.Result, answer.Sources = result, append(answer.Sources, stored...)
	return err
}

const maxRelated = 15

// relate lists the wiki pages closest to the first few sources.
func (s *Service) relate(answer *Ingested) error {
	snap, err := s.Snapshot()
	if err != nil || answer.DryRun {
		return err
	}
	index, err := search.Open(snap, search.Options{Progress: s.progress("indexing"), Wait: 3 * time.Second})
	if err != nil {
		return err
	}
	defer index.Close()
	var all []search.Result
	for _, source := range answer.Sources[:min(len(answer.Sources), 10)] {
		found, err := index.Search(search.Query{Like: snap.File(source.Path), Filter: search.Filter{In: snap.Schema.Layout.Wiki}, Limit: 2 * maxRelated})
		if err != nil {
			return err
		}
		all = append(all, found.Results...)
	}
	slices.SortStableFunc(all, func(a, b search.Result) int { return cmp.Compare(b.Score, a.Score) })
	for _, r := range all {
		// A page that shares a word or two is not worth an agent's reading.
		if len(answer.Related) < maxRelated && snap.File(r.Path).Place == schema.Wiki && (len(answer.Related) < 5 || r.Score >= all[0].Score/4) &&
			!slices.ContainsFunc(answer.Related, func(have search.Result) bool { return have.Path == r.Path }) {
			answer.Related = append(answer.Related, r)
		}
	}
	return nil
}
