package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// sample is one run: its time, and its peak memory in MB where the system tells.
type sample struct {
	time   time.Duration
	memory int
}

// job is something to time. A nil job is a peer that is not installed.
type job func() sample

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(),
		"NEXUS_MODEL_DIR="+modelDir, "NEXUS_VAULT=", "NEXUS_NOW=", "NEXUS_AGENT=hermes",
		"GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=bench", "GIT_AUTHOR_EMAIL=bench@nexus.invalid",
		"GIT_COMMITTER_NAME=bench", "GIT_COMMITTER_EMAIL=bench@nexus.invalid",
	)
	return cmd
}

// run times a whole process. Exit code 1 is how rg and lint say what they found.
func run(cmd *exec.Cmd) sample {
	var stderr bytes.Buffer
	cmd.Stdout = io.Discard // a pipe: with its output on the null device, a search tool may stop early
	cmd.Stderr = &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil && (cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != 1) {
		log.Panicf("%s: %v\n%s", strings.Join(cmd.Args, " "), err, &stderr)
	}
	return sample{time.Since(start), peakMemory(cmd.ProcessState)}
}

// peer returns a job if its program is installed.
func peer(program string, j job) job {
	if _, err := exec.LookPath(program); err != nil {
		return nil
	}
	return j
}

// row is a job beside its peer.
type row struct {
	name, peerName string
	own, peer      sample
	target         float64
}

func median(samples []sample) sample {
	if len(samples) == 0 {
		return sample{}
	}
	memory := slices.MaxFunc(samples, func(a, b sample) int { return a.memory - b.memory }).memory
	slices.SortFunc(samples, func(a, b sample) int { return int(a.time - b.time) })
	return sample{samples[len(samples)/2].time, memory}
}

// compare runs the two in turn, so that both meet the same machine, and drops the first round.
func compare(rounds int, own, peer job) (sample, sample) {
	var owns, peers []sample
	for range rounds + 1 {
		owns = append(owns, own())
		if peer != nil {
			peers = append(peers, peer())
		}
	}
	return median(owns[1:]), median(peers[min(1, len(peers)):])
}

const header = "| Nexus | Time | Memory | Beside | Time | Ratio | Target |\n|---|--:|--:|---|--:|--:|--:|"

func (r row) String() string {
	ms := func(s sample) string { return fmt.Sprintf("%.1f ms", s.time.Seconds()*1000) }
	memory := ""
	if r.own.memory > 0 {
		memory = fmt.Sprintf("%d MB", r.own.memory)
	}
	if r.peer.time == 0 {
		return fmt.Sprintf("| %s | %s | %s | | | | |", r.name, ms(r.own), memory)
	}
	ratio := float64(r.own.time) / float64(r.peer.time)
	missed := ""
	if ratio > r.target {
		missed = ", missed"
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s | %.2f | %g%s |",
		r.name, ms(r.own), memory, r.peerName, ms(r.peer), ratio, r.target, missed)
}
