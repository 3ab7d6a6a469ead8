// Package early puts off the first garbage collection until the heap reaches 96 MB. Only a program may import it.
//
// By the time that main runs, the libraries have allocated enough to start a collection, which would find next to
// nothing. Go initialises a package once its imports are ready, so this one imports as little as it can.
package early

import "runtime/debug"

// The first collection is due at this many percent of 4 MB.
const firstCollection = 2400

func init() { debug.SetGCPercent(firstCollection) }
