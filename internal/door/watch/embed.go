package watch

import (
	"context"
	"sync"

	"nexus/internal/reading/query"
)

// startEmbedder has the model read what is new, at once and after each wake, until ctx ends.
// The model may be installed or removed in between.
func (w *Watcher) startEmbedder(ctx context.Context) (wake, await func()) {
	s := w.s
	s.Model = w.model
	woken := make(chan struct{}, 1)
	var running sync.WaitGroup
	running.Go(func() {
		for {
			if s.Model.IsInstalled() {
				_, _ = s.Embed(ctx, query.EmbedRequest{InBackground: true}) // search and doctor tell of a damaged model
			}
			select {
			case <-ctx.Done():
				return
			case <-woken:
			}
		}
	})
	wake = func() {
		select {
		case woken <- struct{}{}:
		default:
		}
	}
	return wake, running.Wait
}
