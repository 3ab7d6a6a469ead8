// Package parallel spreads a loop over the processor's cores.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls job for 0 to n-1, on every core, and returns when all are done.
// A job's panic becomes the caller's, who alone knows whether it may end the process.
func Each(n int, job func(i int)) {
	var taken atomic.Int64
	var workers sync.WaitGroup
	var failure atomic.Value
	share := 1 + n/256
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store(fmt.Sprintf("%v\n\n%s", cause, debug.Stack()))
				}
			}()
			for {
				end := int(taken.Add(int64(share)))
				start := end - share
				if start >= n {
					return
				}
				for i := start; i < min(end, n); i++ {
					job(i)
				}
			}
		})
	}
	workers.Wait()
	if cause := failure.Load(); cause != nil {
		panic(cause)
	}
}
