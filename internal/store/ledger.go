package store

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"strings"

	"nexus/internal/disk"
	"nexus/internal/gitstore"
	"nexus/internal/note"
)

// Committed is one commit of the branch, and the entry that its trailers name.
// A commit that a person made has no ID.
type Committed struct{ Commit, ID, Sum string }

// Ledger returns the commits of the checked-out branch, each after its parents.
// It is git's witness of what the log once said. Only commits made since the
// last call are read.
func (s Store) Ledger() ([]Committed, error) {
	repo, err := gitstore.Open(s.Root)
	if err != nil {
		return nil, err
	}
	head, err := repo.Head()
	if err != nil || head == "" {
		return nil, err
	}
	ledger := s.cachedLedger()
	if len(ledger) > 0 && ledger[len(ledger)-1].Commit == head {
		return ledger, nil
	}
	known := make(map[string]bool, len(ledger))
	for _, c := range ledger {
		known[c.Commit] = true
	}
	continues := len(ledger) == 0
	commits, err := repo.History(head, func(id string) bool {
		continues = continues || id == ledger[len(ledger)-1].Commit
		return known[id]
	})
	if err == nil && !continues { // another branch, or history was rewritten
		ledger = nil
		commits, err = repo.History(head, func(string) bool { return false })
	}
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for _, c := range commits {
		ledger = append(ledger, Committed{c.ID, word(c.Trailer(IDTrailer)), word(c.Trailer(SumTrailer))})
	}
	for _, c := range ledger {
		text.WriteString(c.Commit + " " + c.ID + " " + c.Sum + "\n")
	}
	if s.Prepare() == nil {
		_ = disk.WriteCache(s.Cache("ledger"), append([]byte(ledgerHeader(text.Bytes())+"\n"), text.Bytes()...))
	}
	return ledger, nil
}

func word(text string) string {
	first, _, _ := strings.Cut(text, " ")
	return first
}

func ledgerHeader(body []byte) string {
	return fmt.Sprintf("nexus ledger 1 %x", crc32.ChecksumIEEE(body))
}

func (s Store) cachedLedger() []Committed {
	data, _, _ := disk.Read(s.Cache("ledger"))
	header, body, _ := bytes.Cut(data, []byte{'\n'})
	if string(header) != ledgerHeader(body) {
		return nil
	}
	ledger := make([]Committed, 0, bytes.Count(body, []byte{'\n'})+8)
	for line := range strings.Lines(string(body)) {
		commit, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		id, sum, _ := strings.Cut(rest, " ")
		ledger = append(ledger, Committed{commit, id, sum})
	}
	return ledger
}

// Version returns the bytes that the file at path had at a rev which the entry
// with the given id names. Git may hold them under another id, if it changed
// their line endings.
func (s Store) Version(id, path, rev string) ([]byte, error) {
	data, blobErr := s.Blob(rev)
	if blobErr == nil {
		return data, nil
	}
	repo, err := gitstore.Open(s.Root)
	if err != nil {
		return nil, err
	}
	ledger, err := s.Ledger()
	if err != nil {
		return nil, err
	}
	for _, c := range ledger {
		if c.ID != id {
			continue
		}
		commit, err := repo.Commit(c.Commit)
		if err != nil {
			return nil, err
		}
		for _, at := range append(commit.Parents, commit.ID) {
			if tree, err := repo.Tree(at); err == nil {
				stored, _ := tree.Read(path)
				if data, ok := note.AsOf(stored, rev); ok {
					return data, nil
				}
			}
		}
	}
	return nil, blobErr
}
