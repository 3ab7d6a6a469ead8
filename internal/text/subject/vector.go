package subject

import (
	"math"
	"slices"
)

// vector is what a sentence is about.
type vector struct {
	terms []term
	// pairs are the keys that stand side by side, in either order.
	pairs  [][2]key
	length float64
}

// term is a key, with how much it says in its sentence and how rare it is among all.
type term struct {
	key            key
	weight, rarity float64
	// standsFor is set for a kind. It is the word that told of it, in whose place it counts where another lacks that.
	standsFor key
	// spent is the share of that word which a stand-in has earned already.
	spent float64
	// standIns come best first. fit is 1 unless one of them has taken the term's place.
	standIns []standIn
	fit      float64
}

// spareLength keeps two very short sentences from being alike for one word.
const spareLength = 2

func (ix *Index) vectorAt(i int) vector {
	v, isKnown := ix.vectors[i]
	if !isKnown {
		v = ix.vectorOf(ix.texts[i])
		ix.vectors[i] = v
	}
	return v
}

func (ix *Index) vectorOf(tokens []token) vector {
	v := vector{terms: make([]term, 0, len(tokens)), pairs: make([][2]key, 0, len(tokens))}
	var previous key
	for i, t := range tokens {
		next := term{key: t.key(), weight: t.weight(), rarity: ix.rarity(t.key()), fit: 1}
		if t&isKind != 0 {
			next.standsFor = tokens[i+1].key()
		}
		v.add(next)
		if t&standsAlone == 0 {
			v.addPair(previous, t.key())
			previous = t.key()
		}
	}
	v.length = math.Sqrt(v.length + spareLength)
	return v
}

// add keeps the first of two terms with one key, which stands nearer to the claim.
func (v *vector) add(t term) {
	if !v.has(t.key) {
		v.terms = append(v.terms, t)
		v.length += t.ownSize() * t.ownSize()
	}
}

func (v *vector) addPair(a, b key) {
	pair := [2]key{min(a, b), max(a, b)}
	if a != 0 && !slices.Contains(v.pairs, pair) {
		v.pairs = append(v.pairs, pair)
	}
}

func (t term) size() float64 { return t.weight * t.rarity }

// ownSize is nothing for a kind, which says no more than its word.
func (t term) ownSize() float64 {
	if t.standsFor != 0 {
		return 0
	}
	return t.size()
}

func (v vector) has(k key) bool { return v.find(k).weight > 0 }

// find returns the zero term for a key that v lacks.
func (v vector) find(k key) term {
	for _, t := range v.terms {
		if t.key == k {
			return t
		}
	}
	return term{}
}

// overlap sums what two vectors earn for each key that they share, and a share of that again for each pair.
func (v vector) overlap(other vector, pairShare float64, earns func(ours, theirs term) float64) (sum float64) {
	v = v.towards(other)
	of := func(k key) float64 {
		ours := v.find(k)
		return ours.fit * earns(ours, other.find(k))
	}
	for _, t := range v.terms {
		if t.standsFor == 0 || t.spent > 0 || !other.has(t.standsFor) {
			sum += (1 - t.spent) * of(t.key)
		}
	}
	for _, p := range v.pairs {
		if slices.Contains(other.pairs, p) {
			sum += pairShare * math.Sqrt(of(p[0])*of(p[1]))
		}
	}
	return sum
}

// usualLength is that of a sentence of some fifteen words.
const usualLength = 2.65

// likeness is near the cosine of two sentences. It is more where words stand together in both, as those of a name do,
// and holds a sentence's length less against it, since a long reason does not make another subject.
func (v vector) likeness(other vector) float64 {
	const pairShare, lengthMatters = 0.7, 0.7
	product := func(ours, theirs term) float64 { return ours.size() * theirs.size() }
	const usual = usualLength * usualLength
	return v.overlap(other, pairShare, product) / usual / math.Pow(v.length*other.length/usual, lengthMatters)
}

// answeredBy is the share of a question that a sentence has.
// Where in it the words stand, and what else it says, count little.
func (v vector) answeredBy(other vector) float64 {
	const pairShare, placeMatters, lengthMatters = 0.3, 0.4, 0.25
	asked := 0.0
	for _, t := range v.terms {
		asked += t.ownSize()
	}
	found := v.overlap(other, pairShare, func(ours, theirs term) float64 {
		return ours.size() * math.Pow(theirs.weight, placeMatters)
	})
	return found / asked / math.Pow(other.length/usualLength, lengthMatters)
}
