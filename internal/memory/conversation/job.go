package conversation

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/memory/usage"
	"nexus/internal/storage/action"
	"nexus/internal/storage/disk"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/transcript"
	"nexus/schema"
)

// Job is one import. It stores batch after batch, so one that is interrupted loses at most the last.
type Job struct {
	Request
	Imported Imported
	// Unread says which of several files could not be read.
	Unread []fault.Finding

	files, memories []string
	isOneFile       bool
	since, now      time.Time
	rules           *schema.Schema
	places          Places

	store Store
	batch batch
	// failure is the store's, which ends the job whichever file is being read.
	failure error
}

// Store makes one entry of a plan.
type Store func(action.Action, change.Stage) error

// A batch bounds the memory that an import takes, and how long others wait for the lock.
const (
	batchBytes = 8 << 20
	batchChats = 1000
)

type batch struct {
	chats    []Chat
	readings []usage.Reading
	size     int
}

// Run reads the files. Progress is in hundredths.
func (j *Job) Run(ctx context.Context, progress func(done, total int), store Store) error {
	j.store = store
	defer progress(100, 100)
	readErr := j.readFiles(ctx, progress)
	if ctx.Err() == nil && j.failure == nil { // what was read of a damaged file is good
		j.failure = j.flush()
	}
	if err := cmp.Or(j.failure, readErr); err != nil {
		return j.stopped(err)
	}
	if !j.Memory {
		j.Imported.MemoryFiles = len(j.memories)
		return nil
	}
	return j.takeMemories(ctx)
}

func (j *Job) stopped(err error) error {
	if len(j.Imported.Conversations) == 0 || j.DryRun {
		return err
	}
	return fault.From(err).WithHint("%s went in before that. The same command goes on from there.",
		message.Count(len(j.Imported.Conversations), lang.Chats))
}

func (j *Job) readFiles(ctx context.Context, progress func(done, total int)) error {
	r := transcript.Reader{Take: j.take}
	defer func() { j.Imported.Skipped = r.Skipped }()
	sizes, total := sizesOf(j.files)
	var done float64
	isAnyKnown := j.Memory && len(j.memories) > 0 || storesOf(j.Source) != nil
	for i, file := range j.files {
		r.Progress = func(share float64) { progress(min(99, int(100*(done+share*sizes[i])/total)), 100) }
		err := r.ReadFile(ctx, file)
		done += sizes[i]
		switch {
		case errors.Is(err, transcript.ErrUnknown):
			continue
		case j.failure != nil || ctx.Err() != nil:
			return ctx.Err()
		case err != nil && len(j.files) == 1:
			return fault.Within(err, "%s", file)
		case err != nil:
			j.Unread = append(j.Unread, fault.Warning("skipped", "", "%s: %v", file, err))
		}
		isAnyKnown = true
	}
	if !isAnyKnown {
		return j.unknown()
	}
	return nil
}

func sizesOf(files []string) (sizes []float64, total float64) {
	for _, file := range files {
		size := 1.0
		if info, err := os.Stat(file); err == nil { // or reading it will tell
			size += float64(info.Size())
		}
		sizes = append(sizes, size)
		total += size
	}
	return sizes, total
}

func (j *Job) unknown() error {
	refusal := fault.New(fault.Invalid, "%s has no conversation in a known format", j.Source).
		WithHint("These are known: %s.", transcript.Formats)
	if disk.Exists(filepath.Join(j.Source, "messages.html")) || filepath.Base(j.Source) == "messages.html" {
		return refusal.WithHint("In Telegram, export the chat again and choose JSON as its format.")
	}
	return refusal.WithHint("%s stores any other file.", message.Verb("ingest"))
}

func (j *Job) take(c *transcript.Conversation) error {
	caller := j.places.CallerOf(c.Origin, c.File, c.Folder)
	isDatabase := c.Origin == transcript.Hermes || c.Origin == transcript.OpenCode
	if !c.Origin.IsHost() || j.isOneFile && !isDatabase {
		caller = caller.On(j.Project)
	}
	if !j.places.IsChosen(caller.Project) || j.endedBeforeSince(c) {
		if !c.IsHelper {
			j.Imported.LeftOut++
		}
		return nil
	}
	if c.Origin == transcript.Telegram { // where a chat has no end
		c.Entries = slices.DeleteFunc(c.Entries, func(e transcript.Entry) bool { return e.Time.Before(j.since) })
	}
	j.batch.add(Chat{c, caller.Project}, usage.ReadingsOf(c, caller, j.rules, j.now))
	if j.batch.size >= batchBytes || len(j.batch.chats) >= batchChats {
		j.failure = j.flush()
	}
	return j.failure
}

func (j *Job) endedBeforeSince(c *transcript.Conversation) bool {
	last := c.LastTime()
	return !last.IsZero() && last.Before(j.since)
}

func (b *batch) add(c Chat, readings []usage.Reading) {
	const overhead = 200 // about what an entry or a reading takes beside its words
	b.readings = append(b.readings, readings...)
	b.size += overhead * len(readings)
	if c.IsHelper || len(c.Entries) == 0 {
		return
	}
	b.chats = append(b.chats, c)
	for _, e := range c.Entries {
		b.size += overhead + len(e.Text)
	}
}

func (j *Job) flush() error {
	b := j.batch
	j.batch = batch{}
	if b.size == 0 {
		return nil
	}
	return j.make(action.Import, func(p *change.Plan) (added Imported, err error) {
		if added, err = Plan(p, b.chats, change.Exact); err != nil {
			return added, err
		}
		added.Readings, err = usage.Record(p, b.readings)
		return added, err
	})
}

// make counts what a plan added only once it is stored, since it may be planned more than once.
func (j *Job) make(a action.Action, plan func(*change.Plan) (Imported, error)) error {
	var added Imported
	err := j.store(a, func(p *change.Plan) (err error) {
		p.Project = j.Project
		added, err = plan(p)
		return err
	})
	if err == nil {
		j.Imported.add(added)
	}
	return err
}
