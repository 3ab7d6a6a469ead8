package replica

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"nexus/internal/model/notekind"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/checklist"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/schema"
)

// Merged is two versions of a file made one.
type Merged struct {
	// Data has conflict markers, or for a binary file is ours, unless Clean.
	Data  []byte
	Clean bool
	// BothAdded is set when both sides added lines at one place, and a person may want to look at their order.
	BothAdded bool
}

// MergeFile joins two versions that grew from base, which is empty if both made the file.
func MergeFile(rules *schema.Schema, file string, base, ours, theirs []byte) (Merged, error) {
	place := rules.Layout.Place(file)
	switch {
	case place == schema.Log:
		return Merged{Data: logfile.Merge(base, ours, theirs), Clean: true}, nil
	case place == schema.Raw, note.NotText(ours).Text != "", note.NotText(theirs).Text != "", note.NotText(base).Text != "":
		return Merged{Data: ours}, nil
	case filename.IsNote(file):
		if len(base) == 0 && notekind.Lessons.Holds(&rules.Layout, file) {
			ours, theirs = retiredTogether(ours, theirs)
		}
		base, ours, theirs = withListsJoined(levelled(rules, base, ours, theirs))
		if merged := mergeNote(rules, file, base, ours, theirs); merged.Clean {
			return merged, nil
		}
	case gitstore.IsRuleFile(file):
		// Each clone relies on its own rules to keep something out of git, or encrypted.
		merged := mergeLines(base, ours, theirs)
		return Merged{Data: merged.text, Clean: true, BothAdded: merged.clashed}, nil
	}
	// In a file with a syntax, such as a canvas, lines that touch may depend on each other.
	data, clean, err := gitstore.MergeText(base, ours, theirs)
	if clean && !isSound(file, data, ours) {
		return Merged{Data: ours}, err
	}
	return Merged{Data: data, Clean: clean}, err
}

func mergeNote(rules *schema.Schema, file string, base, ours, theirs []byte) Merged {
	dated, handoffs := rules.Layout.Place(file) == schema.Dated, strings.HasSuffix(file, notekind.HandoffsSuffix)
	// These are lists of what was said, so both sides' lines stay, whatever they did.
	keepsBoth := dated || handoffs
	if len(base) == 0 && keepsBoth {
		base = opening(ours, theirs, handoffs)
	}
	lines := mergeLines(base, ours, theirs)
	if filename.Under(file, rules.Layout.Plans) {
		lines.text = checklist.Once(lines.text)
	}
	if dated {
		lines.text = oneRegion(lines.text)
	}
	// Two pages that were written apart under one name are not one page.
	clashed := lines.clashed || len(base) == 0 && lines.bothAdded
	if keepsBoth && !isSound(file, lines.text, ours) {
		lines.text = withFieldsOf(ours, lines.text)
	}
	return Merged{Data: lines.text, Clean: (keepsBoth || !clashed) && isSound(file, lines.text, ours), BothAdded: lines.bothAdded && !keepsBoth}
}

// opening stands in for the base of a note that both sides made: what precedes
// their first hand-off, or else the lines that both have.
func opening(ours, theirs []byte, handoffs bool) []byte {
	if first := bytes.Index(theirs, []byte("\n## ")); handoffs && first >= 0 {
		return theirs[:first]
	}
	mine := splitLines(ours)
	shared := slices.Clone(mine)
	for _, h := range slices.Backward(hunks(mine, splitLines(theirs))) {
		shared = slices.Delete(shared, h.start, h.end)
	}
	return joinLines(shared, ours)
}

func withFieldsOf(ours, merged []byte) []byte {
	ownBody, _ := note.Body(ours)
	body, _ := note.Body(merged)
	return slices.Concat(ours[:len(ours)-len(ownBody)], body)
}

// isSound is false where two changes that are each right make a wrong whole, as one key added twice does.
func isSound(file string, merged, ours []byte) bool {
	if file == "SCHEMA.md" {
		_, err := schema.Parse(merged)
		return err == nil
	}
	_, problem := note.ParseFields(merged)
	_, before := note.ParseFields(ours)
	return !filename.IsNote(file) || problem.Text == "" || before.Text != ""
}

// levelled makes the versions agree on what Nexus wrote: the generated part,
// which is drawn anew afterwards, and the stamp of the later write.
func levelled(rules *schema.Schema, versions ...[]byte) (base, ours, theirs []byte) {
	region, generated := note.Region(versions[1])
	mine, _ := note.ParseFields(versions[1])
	later, _ := note.ParseFields(versions[2])
	if mine.Text(rules.Key("updated")) >= later.Text(rules.Key("updated")) {
		later = mine
	}
	stamps := []string{rules.Key("updated"), rules.Key("agent")}
	if len(versions[0]) == 0 {
		stamps = append(stamps, rules.Key("created"))
	}
	for i, data := range versions {
		if _, has := note.Region(data); has && generated {
			data = note.SetRegion(data, region)
		}
		for _, key := range stamps {
			fields, _ := note.ParseFields(data)
			if field, stamped := later.Get(key); stamped && fields.Text(key) != "" && fields.Text(key) != later.Text(key) {
				if set, err := note.Set(data, key, note.ValueOf(field)); err == nil {
					data = set
				}
			}
		}
		versions[i] = data
	}
	return versions[0], versions[1], versions[2]
}

// withListsJoined gives ours both sides' items of each list field that both changed, such as tags
// or objections. The other two versions lose the field, so that it merges as our addition.
func withListsJoined(base, ours, theirs []byte) (_, _, _ []byte) {
	was, _ := note.ParseFields(base)
	mine, _ := note.ParseFields(ours)
	others, _ := note.ParseFields(theirs)
	for _, field := range mine {
		before := was.List(field.Key)
		other, _ := others.Get(field.Key)
		bothChanged := !slices.Equal(field.Values, before) && !slices.Equal(other.Values, before) && !slices.Equal(field.Values, other.Values)
		if field.Shape != note.List || other.Shape != note.List || !bothChanged || len(base) == 0 {
			continue
		}
		var items []string
		for _, item := range slices.Concat(field.Values, other.Values) {
			removed := slices.Contains(before, item) && (!slices.Contains(field.Values, item) || !slices.Contains(other.Values, item))
			if !removed && !slices.Contains(items, item) {
				items = append(items, item)
			}
		}
		joined, ourErr := note.Set(ours, field.Key, note.Items(items...))
		withoutInBase, baseErr := note.Unset(base, field.Key)
		withoutInTheirs, theirErr := note.Unset(theirs, field.Key)
		if cmp.Or(ourErr, baseErr, theirErr) == nil {
			base, ours, theirs = withoutInBase, joined, withoutInTheirs
		}
	}
	return base, ours, theirs
}

// oneRegion drops the second copy of the generated part that a union can leave.
func oneRegion(data []byte) []byte {
	if rest := note.WithoutRegion(data); len(rest) < len(data) {
		if _, twice := note.Region(rest); twice {
			return rest
		}
	}
	return data
}

// retiredTogether takes one lesson as two clones each wrote it. If one retired it, both now have.
func retiredTogether(ours, theirs []byte) (_, _ []byte) {
	isRetired := func(data []byte) bool {
		fields, _ := note.ParseFields(data)
		return strings.EqualFold(fields.Text("status"), "retired")
	}
	retired := func(data []byte) []byte {
		if changed, err := note.Set(data, "status", note.Text("retired")); err == nil {
			return changed
		}
		return data
	}
	if isRetired(ours) == isRetired(theirs) {
		return ours, theirs
	}
	return retired(ours), retired(theirs)
}
