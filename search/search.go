// Package search ranks the notes of a vault for a question in Russian or English.
//
// [Open] brings the index up to date with a snapshot, and [Index.Search]
// answers a [Query]. There is no indexing step to run, and the index is a cache
// that may be deleted at any time. With a model in [Options], notes are found by
// their meaning too, as far as [Embed] has read them. The exported names stay
// compatible in later releases; scores and the order of results may improve.
package search

import (
	"math"

	"nexus/internal/fault"
	"nexus/internal/text/message"
	"nexus/vault"
)

// MaxQueryBytes is the longest query.
const MaxQueryBytes = 8 << 10

// Query is a search. Notes need only have some of its words.
type Query struct {
	// Text may hold "a phrase", -word, and tag:, type:, status:, by:, in: and
	// since: filters, and may name a time. No text is a syntax error.
	Text string
	// Like finds the notes that are most like this one, and leaves it out.
	Like   *vault.File
	Filter Filter
	// Limit is the most results to return. Zero means all.
	Limit int
	// Words turns the model off for this query.
	Words bool
	// IsBeingTyped lets the last word stand for those that start with it, unless a space follows it.
	IsBeingTyped bool
}

// Answer is what a search found.
type Answer struct {
	Results []Result `json:"results"`
	// Corrections lists each word that is nowhere in the vault, with what was searched for instead.
	Corrections []Correction `json:"corrections"`
	// More is set when Limit cut the results short.
	More bool `json:"more"`
	// Also lists the other words by which the results were found. Their snippets have them between **.
	Also []Also `json:"also"`
	// Period is the time that the query names. What was written then is preferred.
	Period *Period `json:"period,omitempty"`
	// Pending counts the notes and records that the model has yet to read. They are found by their words.
	Pending int `json:"pending"`
	// Fallback says why only words were searched for, where a model should have helped.
	Fallback string `json:"fallback,omitempty"`
}

// Period is some days, each as YYYY-MM-DD in the vault's time zone. Both ends are part of it.
type Period struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Also is a word of the query, and one in the other script or of like meaning that stood for it.
type Also struct {
	Word string `json:"word"`
	As   string `json:"as"`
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
	p, err := ix.understand(q)
	if err != nil {
		return Answer{}, err
	}
	hits, err := ix.rank(p, q)
	if err == nil && len(hits) == 0 && p.strict && p.loose > 0 {
		// A quotation in a short question need not be in the notes word for word.
		p.strict = false
		hits, err = ix.rank(p, q)
	}
	if err != nil {
		return Answer{}, err
	}
	answer := ix.answer(hits[:min(len(hits), q.Limit)], p)
	answer.More = len(hits) > q.Limit
	if !q.Words {
		answer.Pending, answer.Fallback = ix.model.pending, ix.model.fallback
	}
	return answer, nil
}

func (ix *Index) understand(q Query) (*parsed, error) {
	p := parse(q.Text, q.Filter, ix.files)
	p.readPeriod(ix.options.Now.In(ix.snap.Schema.Location))
	p.usesModel = !q.Words && ix.openModel()
	if q.Like != nil {
		if err := ix.addLike(p, q.Like); err != nil {
			return nil, err
		}
	}
	if q.IsBeingTyped {
		if err := ix.complete(p); err != nil {
			return nil, err
		}
	}
	return p, ix.widen(p)
}
