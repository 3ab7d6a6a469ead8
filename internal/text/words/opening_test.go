package words

import (
	"strings"
	"testing"
)

func TestAWordStartsWithTheOpeningOfItsTerm(t *testing.T) {
	endings := strings.Fields("s y ies ied ing ying ed eed ly bly bility bilities ency ancy izer ization ational " +
		"ator alism fulness ousness iveness icate alize ical logy edly ingly ая ейшими ость ившись ь нн")
	for _, start := range strings.Fields("a d l t sk id ug hop tr gener possi rel earl sing on б стра красив") {
		for _, first := range endings {
			for _, second := range append(endings, "") {
				word := start + first + second
				if opening := Opening(Stem(word)); !strings.HasPrefix(word, opening) {
					t.Errorf("%s has the term %s, and does not start with %s", word, Stem(word), opening)
				}
			}
		}
	}
}
