package ingest

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/document/pdf"
	"nexus/internal/fault"
	"nexus/internal/text/arguments"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// Request names what to take in.
type Request struct {
	// Sources are files, folders and URLs. "-" is Stdin.
	Sources arguments.Texts `json:"source,omitempty" jsonschema:"a URL, or a file's absolute path"`
	Content string          `json:"content,omitempty" jsonschema:"or the text itself"`
	Stdin   io.Reader       `json:"-"`
	// Name is what a single source is called, if not by its own name.
	Name string `json:"name,omitempty"`
	// Force stores an export of conversations as the file that it is.
	Force bool `json:"-"`
	change.ZonedOptions
}

const stdin = "-"

// Reach bounds what a caller may name.
type Reach struct {
	// Files are those of the machine that Nexus runs on.
	Files bool
	// PrivateURLs lead into that machine's network.
	PrivateURLs bool
	// NoDownloads, if set, is why the caller may not add a source, so that nothing is downloaded for it.
	NoDownloads error
}

// Job is the loading of a request's sources.
type Job struct {
	Request
	// Skipped says which of several sources could not be taken in.
	Skipped  []fault.Finding
	PDFCache pdf.Cache

	loaders []loader
	// last is the source that was loaded last.
	last *Source
}

type loader func(context.Context) (*Source, error)

// Start checks what a request names, and lists the files in its folders.
func (r Request) Start(reach Reach) (*Job, error) {
	hasSources, hasContent := len(r.Sources) > 0, r.Content != ""
	lacksStdin := r.Stdin == nil && slices.Contains(r.Sources, stdin)
	if hasSources == hasContent || lacksStdin {
		return nil, fault.New(fault.Usage, "give either source or content")
	}
	if hasContent {
		r.Sources = arguments.Of(stdin)
		r.Stdin = strings.NewReader(r.Content)
	}
	job := &Job{Request: r}
	for _, source := range r.Sources {
		if err := job.add(source, reach); err != nil {
			return nil, err
		}
	}
	return job, nil
}

func (j *Job) add(source string, reach Reach) error {
	switch {
	case source == stdin:
		j.loaders = append(j.loaders, func(context.Context) (*Source, error) { return Read("stdin", j.Stdin) })
		return nil
	case IsURL(source):
		j.loaders = append(j.loaders, func(ctx context.Context) (*Source, error) { return Fetch(ctx, source, reach) })
		return reach.NoDownloads
	case !reach.Files:
		return fault.New(fault.Denied, "over HTTP no file of the server can be named").
			WithHint("Send the text as content, or give a URL.")
	}
	files, err := List(source)
	for _, f := range files {
		j.loaders = append(j.loaders, func(ctx context.Context) (*Source, error) { return j.read(ctx, f) })
	}
	return err
}

// Unsaved implements change.Request. It keeps what was piped in; a file or a URL is still where it was.
func (j *Job) Unsaved() change.Text {
	wasPiped := slices.Equal(j.Sources, arguments.Of(stdin))
	if !wasPiped || j.last == nil || len(j.last.Data) > note.MaxSourceBytes {
		return change.Text{}
	}
	return change.Text{Name: j.last.Name, Content: string(j.last.Data)}
}

// A large folder goes in as several entries, so that no one waits long for the lock.
const (
	batchBytes = 64 << 20
	batchFiles = 1000
)

// Run loads the sources, and has store make an entry of each batch of them.
func (j *Job) Run(ctx context.Context, progress func(done, total int), store func(Batch) error) error {
	var batch Batch
	size, stored := 0, 0
	for i, load := range j.loaders {
		err := j.load(ctx, load)
		switch {
		case ctx.Err() != nil:
			return stoppedAfter(stored, ctx.Err())
		case err == nil:
			batch = append(batch, j.last)
			size += len(j.last.Data)
		case len(j.loaders) == 1:
			return err
		default:
			j.Skipped = append(j.Skipped, fault.Warning("skipped", "", "%v", err))
		}
		isFull := size > batchBytes || len(batch) == batchFiles
		isLast := i == len(j.loaders)-1
		if len(batch) > 0 && (isFull || isLast) {
			if err := store(batch); err != nil {
				return stoppedAfter(stored, err)
			}
			stored += len(batch)
			batch, size = nil, 0
		}
		progress(i+1, len(j.loaders))
	}
	if stored == 0 {
		refusal := fault.New(fault.Invalid, "there is no file that can be taken in")
		refusal.Findings = j.Skipped
		return refusal
	}
	return nil
}

func (j *Job) load(ctx context.Context, load loader) (err error) {
	if j.last, err = load(ctx); err != nil {
		return err
	}
	if err := j.refuseConversations(ctx, j.last.Origin(), bytes.NewReader(j.last.Data), len(j.last.Data)); err != nil {
		return err
	}
	if j.Name != "" && len(j.loaders) == 1 {
		j.last.Name = j.Name
		j.last.isNamed = true
	}
	return j.last.Prepare(ctx, j.PDFCache)
}

func stoppedAfter(stored int, err error) error {
	if stored == 0 {
		return err
	}
	return fault.From(err).
		WithHint("%s went in before that, and will not be stored twice.", message.Count(stored, lang.Sources))
}
