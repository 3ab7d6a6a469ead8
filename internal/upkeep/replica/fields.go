package replica

import (
	"cmp"
	"slices"
	"strings"

	"nexus/internal/model/notekind"
	"nexus/internal/text/note"
	"nexus/schema"
)

// withFieldsSettled takes out of a note's versions the differences that lines
// would clash on, and that have one right answer.
func (v versions) withFieldsSettled(rules *schema.Schema, file string) versions {
	if v.bothMadeIt() && notekind.Lessons.Holds(&rules.Layout, file) {
		v = v.retiredTogether()
	}
	return v.withOneRegion().withLaterStamps(rules).withListsJoined()
}

func (v versions) each(change func([]byte) []byte) versions {
	return versions{base: change(v.base), ours: change(v.ours), theirs: change(v.theirs)}
}

func fieldsOf(data []byte) note.Fields {
	fields, _ := note.ParseFields(data) // where they cannot be read, the lines decide
	return fields
}

// withField leaves a note as it is if the field cannot be set.
func withField(data []byte, key string, value note.Value) []byte {
	if changed, err := note.Set(data, key, value); err == nil {
		return changed
	}
	return data
}

// retiredTogether takes one lesson as two clones each wrote it. If one retired it, both now have.
func (v versions) retiredTogether() versions {
	isRetired := func(data []byte) bool { return strings.EqualFold(fieldsOf(data).Text("status"), "retired") }
	if isRetired(v.ours) != isRetired(v.theirs) {
		v.ours = withField(v.ours, "status", note.Text("retired"))
		v.theirs = withField(v.theirs, "status", note.Text("retired"))
	}
	return v
}

// withOneRegion gives each version our generated part, which is drawn anew afterwards.
func (v versions) withOneRegion() versions {
	region, hasRegion := note.Region(v.ours)
	if !hasRegion {
		return v
	}
	return v.each(func(data []byte) []byte {
		if _, has := note.Region(data); !has {
			return data
		}
		return note.SetRegion(data, region)
	})
}

// withLaterStamps gives each version the date and the name of the later write.
func (v versions) withLaterStamps(rules *schema.Schema) versions {
	updated := rules.Key("updated")
	later := fieldsOf(v.ours)
	if theirs := fieldsOf(v.theirs); theirs.Text(updated) > later.Text(updated) {
		later = theirs
	}
	keys := []string{updated, rules.Key("agent")}
	if v.bothMadeIt() {
		keys = append(keys, rules.Key("created"))
	}
	for _, key := range keys {
		v = v.each(func(data []byte) []byte { return restamped(data, key, later) })
	}
	return v
}

// restamped adds no field that the note lacks.
func restamped(data []byte, key string, later note.Fields) []byte {
	stamp, isStamped := later.Get(key)
	own := fieldsOf(data).Text(key)
	if !isStamped || own == "" || own == later.Text(key) {
		return data
	}
	return withField(data, key, note.ValueOf(stamp))
}

// withListsJoined gives ours both sides' items of each list field that both changed, such as tags or objections.
func (v versions) withListsJoined() versions {
	was, others := fieldsOf(v.base), fieldsOf(v.theirs)
	for _, mine := range fieldsOf(v.ours) {
		other, _ := others.Get(mine.Key)
		if v.bothMadeIt() || mine.Shape != note.List || other.Shape != note.List {
			continue
		}
		l := lists{base: was.List(mine.Key), ours: mine.Values, theirs: other.Values}
		if l.allDiffer() {
			v = v.withListAsOurs(mine.Key, l.joined())
		}
	}
	return v
}

// withListAsOurs takes a field out of the other two versions, so that it merges as our addition.
func (v versions) withListAsOurs(key string, items []string) versions {
	base, baseErr := note.Unset(v.base, key)
	ours, ourErr := note.Set(v.ours, key, note.Items(items...))
	theirs, theirErr := note.Unset(v.theirs, key)
	if cmp.Or(baseErr, ourErr, theirErr) != nil {
		return v
	}
	return versions{base: base, ours: ours, theirs: theirs}
}

// lists are the items of one field in each version.
type lists struct{ base, ours, theirs []string }

func (l lists) allDiffer() bool {
	bothChanged := !slices.Equal(l.ours, l.base) && !slices.Equal(l.theirs, l.base)
	return bothChanged && !slices.Equal(l.ours, l.theirs)
}

// joined has what either side added, and lacks what either removed.
func (l lists) joined() (items []string) {
	for _, item := range slices.Concat(l.ours, l.theirs) {
		inBoth := slices.Contains(l.ours, item) && slices.Contains(l.theirs, item)
		isRemoved := slices.Contains(l.base, item) && !inBoth
		if !isRemoved && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}
