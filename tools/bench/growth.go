package main

import (
	"os"
	"path/filepath"
	"time"

	"nexus/internal/fixture/synth"
)

// allAtOnce times a vault whose notes all came in by one sync, and of which a tenth are projects.
func allAtOnce(nexus, dir string, n int) {
	const firstSync = "first `sync` of every note"
	const brief = "`brief` after that, a tenth of them projects"
	if !wanted(firstSync) && !wanted(brief) {
		return
	}
	fill := func(dir string) *bench {
		b := &bench{Vault: synth.New(n, n/10, time.Now()), nexus: nexus, dir: dir}
		b.words = b.Words(3)
		check(os.RemoveAll(dir))
		check(os.MkdirAll(dir, 0o777))
		b.do("init")
		check(b.WriteNotes(dir))
		return b
	}
	b := fill(dir)
	byNexus := func() sample { return fill(dir).do("sync") }
	byGit := peer("git", func() sample {
		twin := fill(filepath.Join(filepath.Dir(dir), "at-once-by-git")).dir
		add := run(command(twin, "git", "add", "-A"))
		// Left to itself git would go on packing in the background.
		commit := run(command(twin, "git", "-c", "gc.auto=0", "commit", "-qm", "All"))
		return sample{time: add.time + commit.time}
	})
	b.time(firstSync, *rounds/5, byNexus, "`git add -A`, `git commit`", byGit, 2)
	b.record()
	b.time(brief, *rounds/5, b.job("brief"), rg, b.rg(), 10)
}
