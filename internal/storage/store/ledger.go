package store

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
)

// Ledger is the commits of the checked-out branch, each after its parents. It is
// git's witness of what the log once said.
type Ledger []Committed

// Committed is one commit, and the entry that its trailers name. A commit that a person made has no ID.
type Committed struct {
	Commit, ID, Sum string
	// ByPerson is also set for a commit of Nexus's that was amended, rebased or picked.
	ByPerson bool

	// parents says how many places back each one stands.
	parents string
}

// Ledger reads only the commits that were made since the last call.
func (s Store) Ledger() (Ledger, error) {
	repo, err := gitstore.Open(s.Root)
	if err != nil {
		return nil, err
	}
	return s.ledgerOf(repo)
}

// Ledger is Store.Ledger from the turn's own repository.
func (tx *Tx) Ledger() (Ledger, error) {
	if tx.repoErr != nil {
		return nil, tx.repoErr
	}
	return tx.ledgerOf(tx.repo)
}

func (s Store) ledgerOf(repo *gitstore.Repo) (Ledger, error) {
	head, err := repo.Head()
	if err != nil || head == "" {
		return nil, err
	}
	edge, err := repo.ShallowEdge()
	if err != nil {
		return nil, err
	}
	ledger := s.cachedLedger(edge)
	if len(ledger) > 0 && ledger[len(ledger)-1].Commit == head {
		return ledger, nil
	}
	ledger, err = ledger.upTo(repo, head)
	if err != nil {
		return nil, err
	}
	s.cacheLedger(ledger, edge)
	return ledger, nil
}

// upTo extends the ledger to a head, or starts anew if that is on another branch or history was rewritten.
func (l Ledger) upTo(repo *gitstore.Repo, head string) (Ledger, error) {
	places := make(map[string]int, len(l))
	for i, c := range l {
		places[c.Commit] = i
	}
	continues := len(l) == 0
	commits, err := repo.History(head, func(id string) bool {
		place, known := places[id]
		if known && place == len(l)-1 {
			continues = true
		}
		return known
	})
	if err != nil {
		return nil, err
	}
	if !continues {
		return Ledger{}.upTo(repo, head)
	}
	for _, c := range commits {
		distances := make([]string, len(c.Parents))
		for i, parent := range c.Parents {
			distances[i] = strconv.Itoa(len(l) - places[parent])
		}
		places[c.ID] = len(l)
		l = append(l, Committed{
			Commit:   c.ID,
			ID:       firstWord(c.Trailer(IDTrailer)),
			Sum:      firstWord(c.Trailer(SumTrailer)),
			ByPerson: !c.AsNexusMadeIt() || c.Trailer(IDTrailer) == "",
			parents:  strings.Join(distances, " "),
		})
	}
	return l, nil
}

// Ancestry marks the chosen commits, and all that they descend from.
func (l Ledger) Ancestry(chosen func(Committed) bool) []bool {
	marked := make([]bool, len(l))
	for i, c := range slices.Backward(l) {
		if !marked[i] && !chosen(c) {
			continue
		}
		marked[i] = true
		for distance := range strings.FieldsSeq(c.parents) {
			if back, _ := strconv.Atoi(distance); back <= i {
				marked[i-back] = true
			}
		}
	}
	return marked
}

// ArrivedSince returns the entries whose commit none of the given entries' commits descends
// from. Neither an entry's time nor its place in the log tells when another clone's work came in.
func (l Ledger) ArrivedSince(entries map[string]bool) map[string]bool {
	// A rebase puts a commit on top of what it never saw.
	isGiven := func(c Committed) bool { return entries[c.ID] && !c.ByPerson }
	if !slices.ContainsFunc(l, isGiven) {
		return nil
	}
	seen := l.Ancestry(isGiven)
	late := map[string]bool{}
	for i, c := range l {
		if !seen[i] && c.ID != "" {
			late[c.ID] = true
		}
	}
	return late
}

// MergeBases returns the last commits that two share. Merges that cross leave several.
func (l Ledger) MergeBases(one, other string) (bases []string) {
	ofOne := l.Ancestry(func(c Committed) bool { return c.Commit == one })
	ofOther := l.Ancestry(func(c Committed) bool { return c.Commit == other })
	covered := make([]bool, len(l))
	for i, c := range slices.Backward(l) {
		if ofOne[i] && ofOther[i] && !covered[i] {
			bases = append(bases, c.Commit)
			covered = l.Ancestry(func(c Committed) bool { return slices.Contains(bases, c.Commit) })
		}
	}
	return bases
}

func firstWord(text string) string {
	first, _, _ := strings.Cut(text, " ")
	return first
}

func ledgerHeader(shallowEdge []string, body []byte) string {
	return fmt.Sprintf("nexus ledger 2 %x %s", crc32.ChecksumIEEE(body), shallowEdge)
}

const byPerson = "person"

func (l Ledger) encode() []byte {
	var text bytes.Buffer
	for _, c := range l {
		maker := ""
		if c.ByPerson {
			maker = byPerson
		}
		text.WriteString(c.Commit + " " + c.ID + " " + c.Sum + " " + maker + " " + c.parents + "\n")
	}
	return text.Bytes()
}

// cacheLedger may fail: the vault may be read-only.
func (s Store) cacheLedger(ledger Ledger, shallowEdge []string) {
	if s.Prepare() != nil {
		return
	}
	body := ledger.encode()
	header := []byte(ledgerHeader(shallowEdge, body) + "\n")
	_ = disk.WriteCache(s.CachePath("ledger"), append(header, body...))
}

func (s Store) cachedLedger(shallowEdge []string) Ledger {
	data, _, _ := disk.Read(s.CachePath("ledger"))
	header, body, _ := bytes.Cut(data, []byte{'\n'})
	if string(header) != ledgerHeader(shallowEdge, body) {
		return nil
	}
	ledger := make(Ledger, 0, bytes.Count(body, []byte{'\n'})+8)
	for line := range strings.Lines(string(body)) {
		var c Committed
		var maker string
		rest := strings.TrimSuffix(line, "\n")
		for _, field := range []*string{&c.Commit, &c.ID, &c.Sum, &maker} {
			*field, rest, _ = strings.Cut(rest, " ")
		}
		c.ByPerson = maker == byPerson
		c.parents = rest
		ledger = append(ledger, c)
	}
	return ledger
}
