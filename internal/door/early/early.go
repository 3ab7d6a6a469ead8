// Package early puts off the first garbage collection until the heap reaches 96 MB. Only a program may import it.
//
// Before main runs, the libraries allocate nearly enough to start a collection, which would find next to nothing.
// Go initialises a package once its imports are ready, so this one imports as little as it can.
package early

import "runtime/debug"

// firstCollection is in percent of 4 MB. It is also how far the heap may then grow, until the program sets that.
const firstCollection = 2400

func init() { debug.SetGCPercent(firstCollection) }
