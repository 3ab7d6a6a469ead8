package vectors

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"nexus/internal/fault"
	"nexus/internal/meaning/encoder"
	"nexus/internal/storage/disk"
)

// pace is how much of the work a caller does at once.
type pace struct {
	// wait is for another process that is embedding.
	wait time.Duration
	// texts are read together, so that each new stem gets its commonest spelling among them.
	texts int
	// tokens go to the model between two looks at the context.
	tokens int
	// merged is the most vectors that one save may write.
	merged int
}

var (
	inPassing = pace{texts: 4, tokens: 64, merged: 2000}
	inEarnest = pace{texts: 200, tokens: 1536, merged: math.MaxInt}
)

// catchUpTime is what a question spends on the texts that are pending, and saveTime what a killed process loses.
const (
	catchUpTime = 50 * time.Millisecond
	saveTime    = 2 * time.Second
)

// largestInPassing is the size of a note whose mere reading would use that time up.
const largestInPassing = 128 << 10

// CatchUp embeds the first few of the texts that are pending, unless another process is at it.
// It returns how many are left.
func (s *Space) CatchUp(texts []Text) int {
	pending := s.Pending(texts)
	moment, cancel := context.WithTimeout(context.Background(), catchUpTime)
	defer cancel()
	small := slices.DeleteFunc(slices.Clone(pending), func(t Text) bool { return t.Size > largestInPassing })
	_ = s.embed(moment, small, inPassing, func(int) {}) // what fails stays pending
	return len(s.Pending(pending))
}

// Embed embeds all of a vault's texts that are pending, and forgets those that it no longer has.
// If it is stopped, the next call goes on from there. wait bounds each wait for another process that is at it.
func (s *Space) Embed(ctx context.Context, all []Text, wait time.Duration, progress func(done, total int)) error {
	pending := s.Pending(all)
	p := inEarnest
	p.wait = wait
	if len(pending) > 0 {
		if err := s.from.Check(); err != nil { // or its damage would live on in the vectors
			return err
		}
	}
	if err := s.embed(ctx, pending, p, func(done int) { progress(done, len(pending)) }); err != nil {
		return err
	}
	return s.prune(ctx, all, wait)
}

func (s *Space) embed(ctx context.Context, pending []Text, p pace, progress func(done int)) error {
	done := 0
	for texts := range slices.Chunk(pending, p.texts) {
		err := s.locked(ctx, p.wait, func() error {
			return s.run(ctx, s.jobsOf(s.Pending(texts)), p, func(more int) { progress(done + more) })
		})
		if err != nil {
			return err
		}
		done += len(texts)
		progress(done)
	}
	return nil
}

// locked runs a change of the chain, as that is on disk once the lock is held.
func (s *Space) locked(ctx context.Context, wait time.Duration, change func() error) error {
	if err := s.files.Prepare(); err != nil {
		return err
	}
	if wait == 0 { // so that even a slow machine gets something done
		ctx = context.WithoutCancel(ctx)
	}
	unlock, err := disk.Lock(ctx, s.files.StatePath("vectors.lock"), wait)
	if err != nil {
		return err
	}
	defer unlock()
	s.chain.load()
	return change()
}

// run does some jobs even if ctx has ended, and saves what it has done.
func (s *Space) run(ctx context.Context, jobs []job, p pace, progress func(texts int)) error {
	d, saved := newDraft(), time.Now()
	texts := 0
	for len(jobs) > 0 {
		batch, vectors := s.embedFirst(jobs, p.tokens)
		jobs = jobs[len(batch):]
		for i, j := range batch {
			d.add(j.shelf, j.key, &vectors[i])
			if j.shelf == textShelf {
				texts++
			}
		}
		progress(texts)
		stop := ctx.Err()
		if stop == nil && len(jobs) > 0 && time.Since(saved) < saveTime {
			continue
		}
		if !s.from.IsInstalled() { // and its vectors have gone with it
			return fault.New(fault.NotFound, "the model was removed meanwhile")
		}
		if err := cmp.Or(s.chain.append(d, p.merged), stop); err != nil {
			return err
		}
		d, saved = newDraft(), time.Now()
	}
	return nil
}

// embedFirst does as many of the first jobs as make up so many tokens.
func (s *Space) embedFirst(jobs []job, tokens int) (done []job, vectors []encoder.Vector) {
	var texts []encoder.Tokens
	for _, j := range jobs {
		if tokens <= 0 {
			break
		}
		texts = append(texts, s.encoder.Tokenize(j.text, j.mostTokens))
		tokens -= len(texts[len(texts)-1])
	}
	done, vectors = jobs[:len(texts)], s.encoder.Embed(texts)
	for i, j := range done {
		if j.shelf == wordShelf {
			s.encoder.Distinguish(j.text, &vectors[i])
		}
		if j.text == "" || math.IsNaN(vectors[i].Cosine(&vectors[i])) { // as damage that no check has met yet may give
			vectors[i] = encoder.Vector{}
		}
	}
	return done, vectors
}

// prune rewrites the chain once a third of its texts are no longer the vault's.
func (s *Space) prune(ctx context.Context, all []Text, wait time.Duration) error {
	kept := 0
	for _, segment := range s.chain.segments {
		kept += segment.keys(textShelf).Len()
	}
	if 2*kept <= 3*len(all) {
		return nil
	}
	isWanted := map[string]bool{}
	for _, t := range all {
		isWanted[string(t.Key)] = true
	}
	return s.locked(ctx, wait, func() error {
		d := newDraft()
		for _, segment := range s.chain.segments {
			d.addAll(segment)
		}
		maps.DeleteFunc(d[textShelf], func(key string, _ func(*encoder.Vector)) bool { return !isWanted[key] })
		return s.chain.replaceFrom(0, d)
	})
}
