package replica

import (
	"bytes"
	"slices"
	"strings"

	"nexus/internal/agenda"
	"nexus/internal/filename"
	"nexus/internal/gitstore"
	"nexus/internal/logfile"
	"nexus/internal/note"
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
		base, ours, theirs = levelled(rules, base, ours, theirs)
		if merged := mergeNote(rules, file, base, ours, theirs); merged.Clean {
			return merged, nil
		}
	case gitstore.IsRuleFile(file):
		if merged := mergeLines(base, ours, theirs); !merged.clashed {
			return Merged{Data: merged.text, Clean: true}, nil
		}
	}
	// In a file with a syntax, such as a canvas, lines that touch may depend on each other.
	data, clean, err := gitstore.MergeText(base, ours, theirs)
	if clean && !isSound(file, data, ours) {
		return Merged{Data: ours}, err
	}
	return Merged{Data: data, Clean: clean}, err
}

func mergeNote(rules *schema.Schema, file string, base, ours, theirs []byte) Merged {
	dated, handoffs := rules.Layout.Place(file) == schema.Dated, strings.HasSuffix(file, "-handoffs.md")
	// These are lists of what was said, so both sides' lines stay, whatever they did.
	keepsBoth := dated || handoffs
	if len(base) == 0 && keepsBoth {
		base = opening(ours, theirs, handoffs)
	}
	lines := mergeLines(base, ours, theirs)
	if filename.Under(file, rules.Layout.Plans) {
		lines.text = agenda.Once(lines.text)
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

// oneRegion drops the second copy of the generated part that a union can leave.
func oneRegion(data []byte) []byte {
	if rest := note.WithoutRegion(data); len(rest) < len(data) {
		if _, twice := note.Region(rest); twice {
			return rest
		}
	}
	return data
}
