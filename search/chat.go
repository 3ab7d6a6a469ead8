package search

import (
	"math"
	"slices"
)

// A vault may have a thousand conversations on a subject, and one page. So each conversation in an answer
// counts for less than the one before it, down to leastChatShare.
const (
	chatPrior      = 0.8
	chatFading     = 0.8
	leastChatShare = 0.3
)

// fadeChats takes hits that come best first, and leaves them so.
func fadeChats(hits []*hit) {
	above := 0.0
	for _, h := range hits {
		if h.isChat {
			h.score *= max(leastChatShare, math.Pow(chatFading, above))
			above++
		}
	}
	slices.SortStableFunc(hits, bestFirst)
}

// chatQueue holds the candidates that are conversations, best first.
type chatQueue struct {
	waiting []*hit
	taken   int
}

// bid is what the next one is worth. Once they have half of a pool, nearly any other note goes before them.
func (q *chatQueue) bid() float64 {
	switch {
	case len(q.waiting) == 0:
		return math.Inf(-1)
	case q.taken < poolSize/2:
		return q.waiting[0].firstScore()
	}
	return q.waiting[0].firstScore() / 10
}

func (q *chatQueue) take() *hit {
	h := q.waiting[0]
	q.waiting = q.waiting[1:]
	q.taken++
	return h
}
