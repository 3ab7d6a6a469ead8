package gitstore

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// gitReader reads through the installed git, which also fetches what a partial clone lacks.
type gitReader struct {
	folders
	mu      sync.Mutex
	session *catFile
}

// catFile is a running git cat-file --batch.
type catFile struct {
	cmd       *exec.Cmd
	questions io.WriteCloser
	answers   *bufio.Reader
	stderr    bytes.Buffer
	idle      *time.Timer
}

// catFileIdle is how long the process waits for another question, which spares a Repo a Close.
const catFileIdle = 200 * time.Millisecond

func (g *gitReader) start() (err error) {
	batch := call{args: []string{"--no-replace-objects", "cat-file", "--batch"}}
	s := &catFile{cmd: g.command(context.Background(), batch)}
	s.cmd.Stderr = &s.stderr
	s.questions, err = s.cmd.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := s.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := s.cmd.Start(); err != nil {
		return err
	}
	s.answers = bufio.NewReader(answers)
	s.idle = time.AfterFunc(catFileIdle, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.session == s {
			g.stop()
		}
	})
	g.session = s
	return nil
}

// stop ends the process, and returns what it complained of.
func (g *gitReader) stop() string {
	s := g.session
	g.session = nil
	_ = s.questions.Close()
	_ = s.cmd.Wait() // its words say more than its exit code
	return strings.TrimSpace(s.stderr.String())
}

func (g *gitReader) object(k kind, id string) ([]byte, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.session == nil {
		if err := g.start(); err != nil {
			return nil, err
		}
	}
	g.session.idle.Stop()
	found, data, err := g.session.ask(id)
	if err != nil {
		return nil, fmt.Errorf("git cat-file: %w: %s", err, g.stop())
	}
	g.session.idle.Reset(catFileIdle)
	if found != k {
		return nil, ErrNoBlob
	}
	return data, nil
}

// ask returns no kind for an object that is missing.
func (s *catFile) ask(id string) (found kind, data []byte, err error) {
	if _, err := fmt.Fprintln(s.questions, id); err != nil {
		return "", nil, err
	}
	header, err := s.answers.ReadString('\n')
	if err != nil {
		return "", nil, err
	}
	size := 0
	if fields, _ := fmt.Sscan(header, &id, &found, &size); fields < 3 {
		return "", nil, nil
	}
	data = make([]byte, size+len("\n"))
	_, err = io.ReadFull(s.answers, data)
	return found, data[:size:size], err
}

func (g *gitReader) position() (at Position, err error) {
	at.Branch, err = g.answer("symbolic-ref", "--quiet", "HEAD")
	if err != nil && !saidNo(err) {
		return at, err
	}
	at.Commit, err = g.answer("rev-parse", "--quiet", "--verify", "HEAD")
	if saidNo(err) && at.Branch != "" {
		return at, nil
	}
	return at, err
}

func (g *gitReader) branches() (map[string]string, error) {
	listing, err := g.answer("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads/")
	commits := map[string]string{}
	for line := range strings.Lines(listing) {
		name, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		commits[name] = commit
	}
	return commits, err
}
