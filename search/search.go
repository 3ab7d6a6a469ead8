// Package search ranks the notes of a vault for a question in Russian or English.
//
// [Open] brings the index up to date with a snapshot, and [Index.Search]
// answers a [Query]. There is no indexing step to run, and the index is a cache
// that may be deleted at any time. The exported names stay compatible in later
// releases; scores and the order of results may improve.
package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/model/notekind"
	"nexus/internal/parallel"
	"nexus/internal/text/message"
	"nexus/schema"
	"nexus/vault"
)

// MaxQueryBytes is the longest query.
const MaxQueryBytes = 8 << 10

// Query is a search. Notes need only have some of its words.
type Query struct {
	// Text may hold "a phrase", -word, and tag:, type:, status:, by:, in: and
	// since: filters. No text is a syntax error.
	Text string
	// Like finds the notes that are most like this one, and leaves it out.
	Like   *vault.File
	Filter Filter
	// Limit is the most results to return. Zero means all.
	Limit int
}

// Answer is what a search found.
type Answer struct {
	Results []Result `json:"results"`
	// Corrections lists each word that is nowhere in the vault, with what was searched for instead.
	Corrections []Correction `json:"corrections"`
	// More is set when Limit cut the results short.
	More bool `json:"more"`
}

// Result is a note and its passage that matched best, a line of a hand-off, or something said in the log.
type Result struct {
	Path  string  `json:"path"`
	Title string  `json:"title"`
	Score float64 `json:"score"`
	// Heading is the anchor of the passage's section, as read takes it.
	Heading string `json:"heading"`
	Line    int    `json:"line"`
	Snippet string `json:"snippet"`
	// Date is when it was last written, as YYYY-MM-DD.
	Date string `json:"date"`
	// Status is a page's or a record's. Ended is set for one that no longer holds, and for an outdated source.
	Status string `json:"status,omitempty"`
	Ended  bool   `json:"ended,omitempty"`
	// ReplacedBy is its successor's path, or for a record its id. What stands in its place is listed above it.
	ReplacedBy string `json:"replaced_by,omitempty"`
	// SelfAcceptedBy is the agent that wrote a decision, where nobody else has accepted it.
	SelfAcceptedBy string `json:"self_accepted_by,omitempty"`
	// ID is a record's, and Entry that of an entry of the log. Project is theirs.
	ID      string `json:"id,omitempty"`
	Entry   string `json:"entry,omitempty"`
	Project string `json:"project,omitempty"`
	// Chat is set for a turn of an imported conversation, which also has a Project.
	Chat bool `json:"chat,omitempty"`
}

// Correction is a word with a typo mended.
type Correction struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// The second pass reads this many notes, or as many as fit in poolBytes, and
// never fewer than were asked for.
const (
	poolSize  = 50
	poolBytes = 4 << 20
)

// Search answers a query.
func (ix *Index) Search(q Query) (answer Answer, err error) {
	if len(q.Text) > MaxQueryBytes {
		return answer, fault.New(fault.Invalid, "the query is over the limit of 8 KiB").
			WithHint("Shorten it, or use %s PAGE.", message.Flag("like"))
	}
	if q.Limit <= 0 {
		q.Limit = math.MaxInt32
	}
	search := func() (err error) {
		answer, err = ix.search(q)
		return err
	}
	err = guarded(search)
	if !fault.Is(err, fault.Failed) {
		return answer, err
	}
	if err := ix.rebuild(); err != nil {
		return answer, err
	}
	err = guarded(search)
	return answer, err
}

func (ix *Index) search(q Query) (Answer, error) {
	p := parse(q.Text, q.Filter, ix.files)
	if q.Like != nil {
		if err := ix.addLike(p, q.Like); err != nil {
			return Answer{}, err
		}
	}
	answer := Answer{Results: []Result{}, Corrections: []Correction{}}
	hits, err := ix.rank(p, q)
	if err == nil && len(hits) == 0 && p.strict && p.loose > 0 {
		// A quotation in a short question need not be in the notes word for word.
		p.strict = false
		hits, err = ix.rank(p, q)
	}
	if err != nil {
		return answer, err
	}
	if len(hits) > q.Limit {
		answer.More = true
		hits = hits[:q.Limit]
	}
	for _, h := range hits {
		answer.Results = append(answer.Results, ix.result(h, p))
	}
	for i, t := range p.terms {
		if t.typo != "" {
			correction := Correction{From: t.typo, To: spelled(hits, i, t.word)}
			answer.Corrections = append(answer.Corrections, correction)
		}
	}
	return answer, nil
}

// rank scores every note from the postings, then reads the best ones to see
// where the words stand.
func (ix *Index) rank(p *parsed, q Query) ([]*hit, error) {
	keep := func(h *hit) bool {
		if h.item != nil {
			return h.item.passes(p.filter, h.file)
		}
		return h.file != q.Like && h.file.Place != schema.Log && p.filter.Match(h.file)
	}
	p.wantsParts = q.Like == nil
	if len(p.terms) == 0 && (p.filter.Empty() || q.Like != nil) {
		return nil, nil
	}
	queue, err := ix.candidates(p, keep)
	if err != nil {
		return nil, err
	}
	var hits []*hit
	for exhausted := false; !exhausted && len(hits) <= q.Limit; {
		var pool []*hit
		pool, exhausted, err = nextPool(queue, q.Limit-len(hits))
		if err != nil {
			return nil, err
		}
		parallel.Each(len(pool), func(i int) { pool[i].read(ix.snap, p) })
		hits = append(hits, slices.DeleteFunc(pool, func(h *hit) bool { return h.rejected })...)
	}
	if len(p.terms) > 0 {
		slices.SortFunc(hits, bestFirst)
		fadeChats(hits)
	}
	return ix.arrange(hits, p, keep, q.Limit), nil
}

// bestFirst puts the later of two lines that tie first.
func bestFirst(a, b *hit) int {
	return cmp.Or(
		cmp.Compare(b.score, a.score),
		strings.Compare(a.file.Path, b.file.Path),
		b.identity().line-a.identity().line,
	)
}

// nextPool takes the notes for one round of the second pass. It takes more than
// are still wanted, which tells whether the limit cuts the results short.
func nextPool(queue *candidates, wanted int) (pool []*hit, exhausted bool, err error) {
	var size int64
	for {
		tooFew := len(pool) <= wanted && len(pool) < 10*poolSize
		hasRoom := len(pool) < poolSize && size < poolBytes
		if !tooFew && !hasRoom {
			return pool, false, nil
		}
		h, err := queue.next()
		if err != nil {
			return nil, false, err
		}
		if h == nil {
			return pool, true, nil
		}
		pool = append(pool, h)
		size += h.size()
	}
}

// prior weighs a note by what it is. It is mild among pages and sources, where
// it only settles near ties, and strong for text that merely names other notes.
func (ix *Index) prior(f *vault.File) float64 {
	weight := 0.95
	switch f.Place {
	case schema.Wiki:
		weight = 1
	case schema.Raw:
		weight = 0.88
	case schema.Map, schema.Dated, schema.Steering:
		weight = 0.6
	case schema.Index, schema.Template:
		weight = 0.4
	}
	if notekind.IsHandoffs(ix.snap, f.Path) { // its lines are hits of their own
		weight = 0.4
	}
	if ix.succession.FateOf(f).HasEnded || f.Place != schema.Raw && isInArchive(f.Path) {
		weight *= 0.8
	}
	return weight
}

func isInArchive(path string) bool {
	return strings.Contains("/"+strings.ToLower(path), "/archive/") || strings.Contains(path, "_archive/")
}
