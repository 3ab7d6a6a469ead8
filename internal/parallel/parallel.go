// Package parallel spreads a loop over the processor's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls job for 0 to n-1, on every core, and returns when all are done.
func Each(n int, job func(i int)) {
	var taken atomic.Int64
	var workers sync.WaitGroup
	share := 1 + n/256
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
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
}
