package postings

import (
	"maps"
	"math"
	"slices"

	segment "github.com/blevesearch/scorch_segment_api/v2"
)

// numbered yields each segment with the number of its first document.
func (ix *Index) numbered(yield func(first int, s *Segment) bool) {
	first := 0
	for _, s := range ix.segments {
		if !yield(first, s) {
			return
		}
		first += int(s.zap.Count())
	}
}

// Len counts the documents.
func (ix *Index) Len() (count int) {
	for _, s := range ix.segments {
		count += int(s.live())
	}
	return count
}

// ID returns that of a document.
func (ix *Index) ID(doc int) (string, error) {
	s, place := ix.find(doc)
	id, err := s.zap.DocID(uint64(place))
	return string(id), err
}

func (ix *Index) find(doc int) (*Segment, int) {
	for first, s := range ix.numbered {
		if doc < first+int(s.zap.Count()) {
			return s, doc - first
		}
	}
	panic("postings: no such document")
}

// EachID visits every document.
func (ix *Index) EachID(visit func(doc int, id string)) error {
	for first, s := range ix.numbered {
		for place := range s.zap.Count() {
			if s.dropped.Contains(uint32(place)) {
				continue
			}
			id, err := s.zap.DocID(place)
			if err != nil {
				return err
			}
			visit(first+int(place), string(id))
		}
	}
	return nil
}

func (s *Segment) postings(field, term string) (segment.PostingsList, error) {
	dictionary, err := s.zap.Dictionary(field)
	if err != nil {
		return nil, err
	}
	if s.dropped.IsEmpty() { // which spares a copy of the list
		return dictionary.PostingsList([]byte(term), nil, nil)
	}
	return dictionary.PostingsList([]byte(term), s.dropped, nil)
}

// Each visits the documents that have a term in a field, with how often they do and that field's length.
func (ix *Index) Each(field, term string, visit func(doc int, frequency, length float64)) error {
	const frequencies, norms, positions = true, true, false
	var iterator segment.PostingsIterator
	for first, s := range ix.numbered {
		list, err := s.postings(field, term)
		if err != nil {
			return err
		}
		if list.Count() == 0 {
			continue
		}
		for iterator = list.Iterator(frequencies, norms, positions, iterator); ; {
			p, err := iterator.Next()
			if err != nil {
				return err
			}
			if p == nil {
				break
			}
			length := math.Round(1 / (p.Norm() * p.Norm())) // bleve gives one over its square root
			visit(first+int(p.Number()), float64(p.Frequency()), length)
		}
	}
	return nil
}

// Count returns how many documents have a term in a field.
func (ix *Index) Count(field, term string) (count int, err error) {
	for _, s := range ix.segments {
		list, err := s.postings(field, term)
		if err != nil {
			return 0, err
		}
		count += int(list.Count())
	}
	return count, nil
}

// Matching returns a field's terms that an automaton accepts, sorted. Some may be only in dropped documents.
func (ix *Index) Matching(field string, a segment.Automaton) ([]string, error) {
	return ix.terms(field, a, nil, nil)
}

// Starting is Matching for those that start with a prefix.
func (ix *Index) Starting(field, prefix string) ([]string, error) {
	return ix.terms(field, nil, []byte(prefix), []byte(prefix+"\xff")) // a byte that UTF-8 never has
}

func (ix *Index) terms(field string, a segment.Automaton, from, to []byte) ([]string, error) {
	found := map[string]bool{}
	for _, s := range ix.segments {
		dictionary, err := s.zap.Dictionary(field)
		if err != nil {
			return nil, err
		}
		for entries := dictionary.AutomatonIterator(a, from, to); ; {
			entry, err := entries.Next()
			if err != nil {
				return nil, err
			}
			if entry == nil {
				break
			}
			found[entry.Term] = true
		}
	}
	return slices.Sorted(maps.Keys(found)), nil
}

// Known returns those of some terms that a field has, as Matching does.
func (ix *Index) Known(field string, terms []string) (map[string]bool, error) {
	known := map[string]bool{}
	for _, s := range ix.segments {
		dictionary, err := s.zap.Dictionary(field)
		for i := 0; i < len(terms) && err == nil; i++ {
			var has bool
			if has, err = dictionary.Contains([]byte(terms[i])); has {
				known[terms[i]] = true
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return known, nil
}
