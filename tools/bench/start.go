package main

import (
	"os"
	"path/filepath"
)

// start times what every command and hook pays before it does anything, beside a Go program that does nothing.
func (b *bench) start() {
	const name = "the start, `--version`"
	if !wanted(name) {
		return
	}
	work := filepath.Dir(b.dir)
	check(os.WriteFile(filepath.Join(work, "empty.go"), []byte("package main\n\nfunc main() {}\n"), 0o666))
	empty := filepath.Join(work, "empty.exe")
	compile(empty, filepath.Join(work, "empty.go"))
	doNothing := func() sample { return run(command(b.dir, empty)) }
	b.time(name, 5**rounds, b.job("--version"), "an empty Go program", doNothing, 7)
}
