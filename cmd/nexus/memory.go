package main

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"

	_ "nexus/internal/door/early" // puts off the first collection
	"nexus/internal/storage/catalog"
)

// heapGrowth is by how many percent the heap may grow between collections, after the first.
var heapGrowth atomic.Int32

// usersLimit is GOMEMLIMIT, if that is set.
var usersLimit = debug.SetMemoryLimit(-1)

// boundHeap is for the commands that outlast the first collection. From then on memory matters more than speed.
func boundHeap() {
	heapGrowth.Store(60)
	debug.SetMemoryLimit(min(usersLimit, 800<<20))
	runtime.AddCleanup(new([64]byte), func(struct{}) { debug.SetGCPercent(int(heapGrowth.Load())) }, struct{}{})
}

// holdsWholeVault is for a command that keeps nearly all that it allocates, so
// that a collection would find little. It still stays under 1 GB.
func holdsWholeVault() {
	heapGrowth.Store(400)
	debug.SetMemoryLimit(min(usersLimit, 880<<20))
}

// glances is for a command that looks at the vault once, reads little of what the cache holds, and ends.
func glances() { catalog.MapNext() }

// sparingMemory holds the heap lower during a long job, since a large index is mapped into memory beside it.
func sparingMemory(progress func(job string, done, total int)) func(string, int, int) {
	return func(job string, done, total int) {
		debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), 540<<20))
		if progress != nil {
			progress(job, done, total)
		}
	}
}

// streams is for a command that reads far more than it keeps. It stays under 300 MB.
func streams() { debug.SetMemoryLimit(min(usersLimit, 160<<20)) }
