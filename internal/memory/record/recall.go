package record

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"nexus/internal/fault"
	"nexus/internal/meaning/model"
	"nexus/internal/memory/handoffnote"
	"nexus/internal/text/cost"
	"nexus/internal/text/message"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/internal/text/period"
	"nexus/vault"
)

// RecallRequest asks for the standing records that answer a question.
type RecallRequest struct {
	// Question may be a record's id. With none, the pinned and the newest answer.
	Question string `json:"question,omitempty" jsonschema:"or an id"`
	All      bool   `json:"all,omitempty" jsonschema:"ended ones too, and why"`
	AsOf     string `json:"as_of,omitempty" jsonschema:"a day"`
	// Limit 0 means all. With none, the answer is the best few.
	Limit   *int   `json:"limit,omitempty"`
	Project string `json:"project,omitempty"`
	// Words turns the model off.
	Words bool `json:"-"`
	// Model is set by the service.
	Model model.Folder `json:"-"`

	when when
}

// Recalled is the records that answer, best first.
type Recalled struct {
	Records []Answer `json:"records"`
	// More counts those that were left out for their number.
	More int `json:"more"`
	// Elsewhere names the other projects that have an answer, where the reader's has none.
	Elsewhere []string `json:"elsewhere,omitempty"`
	// Period is the time that the question names. The records of then are preferred.
	Period *period.Period `json:"period,omitempty"`
	ModelState
}

// Answer is a record as recall gives it.
type Answer struct {
	*Record
	// Newer is the id of a later standing record that looks like the same subject, and is listed above.
	Newer string `json:"newer,omitempty"`
	// Shown is its text, or the start of a long one in an answer that must be short.
	Shown string `json:"-"`
}

// The size of an answer where no limit is given.
const (
	fewTokens  = 400
	fewAnswers = 5
	// shownLetters bounds one record's share of it, and lineTokens is what a line costs beside the text.
	shownLetters = 300
	lineTokens   = 25
	// closingTokens are kept for the line that counts the rest.
	closingTokens = 15
)

const maxQuestionBytes = 8 << 10

// Recall answers a reader who works on a project, or on none.
func (r RecallRequest) Recall(v *vault.Vault, project string, now time.Time) (Recalled, error) {
	if err := r.check(); err != nil {
		return Recalled{}, err
	}
	b, err := r.read(handoffnote.Snapshot(v), now)
	if err != nil {
		return Recalled{}, err
	}
	r.when = whenOf(r.Question, now.In(v.Schema.Location))
	question := strings.TrimSpace(r.Question)
	isQuotation := strings.IndexAny(question, `"“«`) == 0 && strings.TrimRight(question, `"”»`) != question
	if r.Words || question == "" || isQuotation {
		r.Model = ""
	}
	var recalled Recalled
	state := b.withModel(r.Model, func() { recalled = r.From(b, b.ProjectNamed(project)) })
	recalled.Period, recalled.ModelState = r.when.Period, state
	return recalled, nil
}

func (r RecallRequest) check() error {
	if len(r.Question) > maxQuestionBytes {
		return fault.New(fault.Invalid, "the query is over the limit of 8 KiB")
	}
	if r.Limit != nil && *r.Limit < 0 {
		return fault.New(fault.Usage, "%s cannot be negative", message.Flag("limit"))
	}
	return nil
}

func (r RecallRequest) read(snap *vault.Snapshot, now time.Time) (*Book, error) {
	then, err := moment.Parse(r.AsOf, now.In(snap.Schema.Location), moment.Ago)
	switch {
	case err != nil:
		return nil, err
	case then.End.IsZero():
		return Read(snap, now)
	}
	return ReadAsOf(snap, then.End.Add(-time.Second))
}

// From answers from a book that has been read.
func (r RecallRequest) From(b *Book, project string) Recalled {
	question := strings.TrimSpace(r.Question)
	if named := b.namedBy(question); named != nil {
		return Recalled{Records: b.history(named)}
	}
	if question == "" {
		return r.cut(r.listing(b, project), math.MaxInt)
	}
	if r.when.isAllThatIsAsked() {
		if ofThen := r.when.among(r.listing(b, project)); len(ofThen) > 0 {
			return r.cut(ofThen, math.MaxInt)
		}
	}
	recalled := r.cut(r.answers(b, project), fewAnswers)
	if len(recalled.Records) == 0 && project != "" {
		recalled.Elsewhere = projectsOf(r.answers(b, ""))
	}
	return recalled
}

// cut keeps as many answers as were asked for, or else few of them, within fewTokens.
// History may take three times that.
func (r RecallRequest) cut(answers []Answer, few int) Recalled {
	most, tokens, letters := few, fewTokens-closingTokens, shownLetters
	switch {
	case r.Limit != nil:
		most, tokens, letters = cmp.Or(*r.Limit, math.MaxInt), math.MaxInt, math.MaxInt
	case r.All:
		most, tokens = math.MaxInt, 3*fewTokens
	}
	kept := []Answer{}
	for _, a := range answers[:min(most, len(answers))] {
		a.Shown = note.Clip(a.Text, letters)
		tokens -= lineTokens + cost.Tokens(a.Shown)
		if tokens < 0 && len(kept) > 0 {
			break
		}
		kept = append(kept, a)
	}
	return Recalled{Records: kept, More: len(answers) - len(kept)}
}

func projectsOf(answers []Answer) (projects []string) {
	for _, a := range answers {
		if !slices.Contains(projects, a.Project) {
			projects = append(projects, a.Project)
		}
	}
	return projects
}
