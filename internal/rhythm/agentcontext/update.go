package agentcontext

import "slices"

// UpdateRequest asks for what is new to a conversation that was given a context earlier.
type UpdateRequest struct {
	// Has reports whether the conversation holds what has a mark. Records are the ids that it was shown as standing.
	Has     func(mark string) bool
	Records []string
}

// Build returns those lines of today's context, and the records that have ended. Its content may be empty.
func (r UpdateRequest) Build(in Input) (Context, error) {
	b, err := Request{}.gathered(in)
	if err != nil {
		return Context{}, err
	}
	whole := b.context()
	for _, s := range b.sections {
		s.keepOnly(func(it *item) bool { return it.shown != "" && !r.Has(it.markOrText()) })
	}
	ended := b.ended(r.Records)
	update := render(b.sections, b.budget)
	update.Lessons, update.Ended = whole.Lessons, ended
	return update, nil
}

// keepOnly also keeps each line that a kept one needs.
func (s *section) keepOnly(isWanted func(*item) bool) {
	wanted := map[*item]bool{}
	for _, it := range s.items {
		for needed := it; needed != nil && isWanted(it); needed = needed.needs {
			wanted[needed] = true
		}
	}
	s.items = slices.DeleteFunc(s.items, func(it *item) bool { return !wanted[it] })
	s.unlisted = 0
}

// ended lists those of some records that no longer stand, and returns their ids.
func (b *builder) ended(ids []string) (ended []string) {
	s := b.section("No longer stands", "")
	for _, id := range ids {
		r := b.book.ByID(id)
		if r == nil || r.Stands() {
			continue
		}
		fate := string(r.Status)
		if heir := r.Heir(); heir != nil {
			fate += " by " + heir.ID
		}
		it := s.addAt(always, "- %s (%s, %s)", shortened(r.Text), id, fate)
		it.shown = it.text
		ended = append(ended, id)
	}
	return ended
}
