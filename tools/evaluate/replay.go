package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/door/present"
	"nexus/internal/meaning/model"
	"nexus/internal/memory/record"
	"nexus/internal/reading/query"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/service"
	"nexus/internal/text/cost"
	"nexus/internal/upkeep/adopt"
)

// replay is a project as it goes into a vault.
type replay struct {
	score
	nexus *service.Service
	now   time.Time
	// ids holds the records' by their keys, and events what made each id.
	ids    map[string]string
	events map[string]event
	// ended holds the ids of what Nexus was told has ended.
	ended map[string]bool
	// reversedBy holds, for a record that was reversed with no link, the id of the one that did.
	reversedBy map[string]string
}

var firstDay = time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)

func evaluate(p project, dir string, with model.Folder) (score, error) {
	ctx := context.Background()
	r := &replay{
		score:      score{name: p.name},
		now:        firstDay,
		ids:        map[string]string{},
		events:     map[string]event{},
		ended:      map[string]bool{},
		reversedBy: map[string]string{},
	}
	caller := change.Caller{Agent: "claude-code", Project: p.Project}
	r.nexus = &service.Service{Root: dir, Caller: caller, Model: with, Now: func() time.Time { return r.now }}
	if _, err := r.nexus.Init(ctx, adopt.Request{Timezone: "UTC"}); err != nil {
		return r.score, err
	}
	for i, e := range p.Events {
		r.now = firstDay.AddDate(0, 0, e.Day).Add(time.Duration(i) * time.Minute)
		if err := r.play(ctx, e); err != nil {
			return r.score, fmt.Errorf("event %d: %w", i+1, err)
		}
	}
	if with != "" {
		if _, err := r.nexus.Embed(ctx, query.EmbedRequest{}); err != nil {
			return r.score, err
		}
	}
	for _, q := range p.Questions {
		if err := cmp.Or(r.recall(ctx, q), r.search(ctx, q), r.recallTranslated(ctx, q)); err != nil {
			return r.score, err
		}
	}
	err := cmp.Or(r.context(ctx), r.remindOf(ctx, p))
	return r.score, err
}

func (r *replay) play(ctx context.Context, e event) error {
	if e.Forgets != "" {
		r.ended[r.ids[e.Forgets]] = true
		_, err := r.nexus.Forget(ctx, record.ForgetRequest{ID: r.ids[e.Forgets]})
		return err
	}
	// A linked write is first tried without its link, so that every reversal counts.
	request := record.RememberRequest{Text: e.Text, As: e.As, Options: change.Options{DryRun: e.Linked}}
	answer, err := r.nexus.Remember(ctx, request)
	if err != nil {
		return err
	}
	r.judgeSimilar(e, answer.Similar)
	old := r.ids[e.Reverses]
	if e.Linked {
		request.DryRun, request.Replaces = false, []string{old}
		if answer, err = r.nexus.Remember(ctx, request); err != nil {
			return err
		}
		r.ended[old] = true
	} else if old != "" {
		r.reversedBy[old] = answer.Record.ID
	}
	r.writeTokens.add(tokensOf(present.Remembered(answer)))
	r.ids[e.Key] = answer.Record.ID
	r.events[answer.Record.ID] = e
	return nil
}

func tokensOf(t present.Text) int { return cost.Tokens(t.Result.String() + t.Remarks.String()) }

func (r *replay) judgeSimilar(e event, similar []record.Similar) {
	if e.Reverses != "" {
		isPredecessor := func(s record.Similar) bool { return s.ID == r.ids[e.Reverses] }
		r.judge(&r.pointed, slices.ContainsFunc(similar, isPredecessor), "%s points at no predecessor", e.Key)
	}
	isUnrelated := func(s record.Similar) bool { return r.events[s.ID].Subject != e.Subject }
	r.unrelated.count(slices.ContainsFunc(similar, isUnrelated))
}

// judge counts a trial, and keeps the words for one that failed.
func (r *replay) judge(of *share, passed bool, format string, args ...any) {
	of.count(passed)
	if !passed {
		r.miss(format, args...)
	}
}

func (r *replay) miss(format string, args ...any) {
	r.misses = append(r.misses, fmt.Sprintf(format, args...))
}

func idsOf(answer record.Recalled) (ids []string) {
	for _, a := range answer.Records {
		ids = append(ids, a.ID)
	}
	return ids
}

func (r *replay) recallTranslated(ctx context.Context, q question) error {
	if q.Translated == "" {
		return nil
	}
	q.Ask = q.Translated
	answer, err := r.nexus.Recall(ctx, record.RecallRequest{Question: q.Ask})
	r.judgeFirst(&r.translatedFirst, "recall, translated,", q, idsOf(answer))
	return err
}

func (r *replay) recall(ctx context.Context, q question) error {
	answer, err := r.nexus.Recall(ctx, record.RecallRequest{Question: q.Ask})
	ids := idsOf(answer)
	r.judgeFirst(&r.recalledFirst, "recall", q, ids)
	r.judgeShown(ids)
	r.recallTokens.add(tokensOf(present.Recalled(answer)))
	return err
}

func (r *replay) search(ctx context.Context, q question) error {
	answer, err := r.nexus.Search(ctx, query.Request{Query: q.Ask, Limit: 10})
	var ids, standing []string
	for _, hit := range answer.Results {
		ids = append(ids, hit.ID)
		if hit.Status == string(record.Standing) {
			standing = append(standing, hit.ID)
		}
	}
	r.judgeFirst(&r.foundFirst, "search", q, ids)
	r.judgeShown(standing)
	return err
}

func (r *replay) context(ctx context.Context) error {
	answer, err := r.nexus.Context(ctx, agentcontext.Request{})
	var ids []string
	for line := range strings.Lines(answer.Content) {
		id := strings.Trim(line[strings.LastIndex(line, " ")+1:], "()\n")
		if _, isRecord := r.events[id]; isRecord {
			ids = append(ids, id)
		}
	}
	r.judgeShown(ids)
	r.contextTokens.add(answer.Tokens)
	r.inContext.add(len(ids))
	return err
}

func (r *replay) judgeFirst(of *share, verb string, q question, ids []string) {
	first := cmp.Or(ids[:min(1, len(ids))]...)
	r.judge(of, first == r.ids[q.Answers], "%s %q gives %q, not %s", verb, q.Ask, r.events[first].Key, q.Answers)
}

// judgeShown takes the ids that one answer shows as standing, in its order.
func (r *replay) judgeShown(ids []string) {
	for i, id := range ids {
		r.endedShown.count(r.ended[id])
		if later := r.reversedBy[id]; later != "" {
			isBehind := slices.ContainsFunc(ids[:i], func(above string) bool { return r.isLater(above, id) })
			r.judge(&r.behindNewer, isBehind, "%s is shown without %s above it", r.events[id].Key, r.events[later].Key)
		}
	}
}

// isLater reports whether a record reverses another, at any remove.
func (r *replay) isLater(id, earlier string) bool {
	for id != "" {
		id = r.ids[r.events[id].Reverses]
		if id == earlier {
			return true
		}
	}
	return false
}
