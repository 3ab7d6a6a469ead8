package refactor

import (
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/model/reference"
	"nexus/internal/text/filename"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
)

// ownFields tell of one page alone, so the other does not take them on.
var ownFields = []string{"title", "updated", "agent", "superseded_by", "replaced_by", "accepted_by"}

// fieldJoiner adds one page's fields to another's.
type fieldJoiner struct {
	merger
	p            *change.Plan
	data, source []byte
}

// joinFields unites lists, and keeps the earlier creation. Of two values of another field it keeps the second page's,
// and says so. The first page's names become aliases.
func (m merger) joinFields(p *change.Plan, data, fromText []byte) (_ []byte, err error) {
	j := &fieldJoiner{merger: m, p: p, data: data, source: fromText}
	fields, _ := note.ParseFields(fromText)
	for _, field := range fields {
		if err := j.take(field); err != nil {
			return nil, err
		}
	}
	if err := j.addItems("aliases", []string{m.from.Title(), filename.Stem(m.from.Path)}); err != nil {
		return nil, err
	}
	err = j.dropLinksToItself()
	return j.data, err
}

func (j *fieldJoiner) is(key string, standard ...string) bool {
	return slices.ContainsFunc(standard,
		func(name string) bool { return strings.EqualFold(key, j.p.Before.Schema.Key(name)) })
}

func (j *fieldJoiner) take(field note.Field) (err error) {
	fields, _ := note.ParseFields(j.data)
	own, has := fields.Get(field.Key)
	isList := own.Shape == note.List || field.Shape == note.List || j.is(field.Key, "tags", "aliases", "sources")
	switch {
	case len(field.Values) == 0, slices.Equal(own.Values, field.Values), j.is(field.Key, ownFields...):
	case j.is(field.Key, "status") && !has: // an ended page must not end the other
	case len(own.Values) == 0 && !j.is(field.Key, "aliases"):
		j.data, err = note.CopyField(j.data, j.source, field.Key)
	case isList && own.Shape != note.Nested && field.Shape != note.Nested:
		err = j.addItems(field.Key, j.itemsOf(field))
	case j.is(field.Key, "created"):
		if isEarlier(field.Values[0], own.Values[0]) {
			j.data, err = note.Set(j.data, field.Key, note.ValueOf(field))
		}
	default:
		j.p.Warn("merge", j.into.Path, "it keeps its own %s; that of %s was: %s",
			field.Key, j.from.Path, note.OneLine(strings.Join(field.Values, ", ")))
	}
	return err
}

func isEarlier(a, b string) bool {
	first, errA := moment.Date(a)
	second, errB := moment.Date(b)
	return errA == nil && errB == nil && first.Before(second)
}

func (j *fieldJoiner) itemsOf(field note.Field) []string {
	if j.is(field.Key, "tags") {
		return note.TagNames(field.Values)
	}
	return field.Values
}

func (j *fieldJoiner) addItems(key string, items []string) (err error) {
	for _, item := range items {
		fields, _ := note.ParseFields(j.data)
		own, _ := fields.Get(key)
		own.Key = key
		have := slices.Clone(j.itemsOf(own))
		if len(have) > len(own.Values) { // as "tags: a, b" has
			j.data, err = note.Set(j.data, key, note.Items(have...))
		}
		if j.is(key, "aliases") {
			have = append(have, j.into.Title(), filename.Stem(j.into.Path))
		}
		if err == nil && !slices.ContainsFunc(have, func(other string) bool { return filename.Same(other, item) }) {
			j.data, err = note.AddItem(j.data, key, item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// dropLinksToItself takes out the values by which either page named the other.
func (j *fieldJoiner) dropLinksToItself() (err error) {
	fields, _ := note.ParseFields(j.data)
	for _, field := range fields {
		j.data, err = note.MapItems(j.data, field.Key, func(value string) string {
			if j.namesEither(field.Key, value) {
				return ""
			}
			return value
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *fieldJoiner) namesEither(key, value string) bool {
	link, isLink := note.CutWikilink([]byte(value))
	name := value
	if isLink && link.Length == len(value) {
		name = link.Target
	} else if !reference.IsRelation(j.p.Before, key) {
		return false
	}
	is, _ := j.p.After.Resolve(j.into.Path, name)
	was, _ := j.p.Before.Resolve(j.into.Path, name)
	return is != nil && is.Path == j.into.Path || was != nil && was.Path == j.from.Path
}
