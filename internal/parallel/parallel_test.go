package parallel_test

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"nexus/internal/parallel"
)

func TestEachJobIsDoneOnceBeforeEachReturns(t *testing.T) {
	// From 256 on a worker takes several jobs at a time, and the last share may be short.
	for _, n := range []int{0, 1, 2, 255, 256, 257, 10_007} {
		calls := make([]atomic.Int32, n)
		parallel.Each(n, func(i int) { calls[i].Add(1) })
		for i := range calls {
			if got := calls[i].Load(); got != 1 {
				t.Errorf("of %d jobs, number %d was called %d times, want once", n, i, got)
			}
		}
	}
}

func TestJobsRunOnSeveralCoresAtOnce(t *testing.T) {
	cores := min(runtime.GOMAXPROCS(0), 8)
	var started sync.WaitGroup
	started.Add(cores)
	var met atomic.Int32
	parallel.Each(cores, func(int) {
		started.Done()
		started.Wait() // jobs that ran in turn would never get past this
		met.Add(1)
	})
	if got := int(met.Load()); got != cores {
		t.Errorf("%d jobs met, want %d", got, cores)
	}
}

func TestAJobsPanicReachesTheCallerWithItsPlace(t *testing.T) {
	defer func() {
		cause, _ := recover().(string)
		if !strings.HasPrefix(cause, "no such page") || !strings.Contains(cause, "parallel_test.go") {
			t.Errorf("the caller got %q", cause)
		}
	}()
	parallel.Each(3, func(int) { panic("no such page") })
}
