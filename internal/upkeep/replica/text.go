package replica

import (
	"bytes"
	"slices"
	"strings"

	"nexus/internal/model/notekind"
	"nexus/internal/model/schemafile"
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

// versions are two texts, and the one that they grew from.
type versions struct{ base, ours, theirs []byte }

// bothMadeIt reports whether the two have no text that they grew from.
func (v versions) bothMadeIt() bool { return len(v.base) == 0 }

func (v versions) areText() bool {
	isText := func(data []byte) bool { return note.NotText(data).Text == "" }
	return isText(v.ours) && isText(v.theirs) && isText(v.base)
}

// merge joins the versions in the way that suits a file of the vault.
func (v versions) merge(rules *schema.Schema, file string) (Merged, error) {
	place := rules.Layout.Place(file)
	switch {
	case place == schema.Log:
		return Merged{Data: logfile.Merge(v.base, v.ours, v.theirs), Clean: true}, nil
	case place == schema.Raw, !v.areText():
		return Merged{Data: v.ours}, nil
	case filename.IsNote(file):
		v = v.withFieldsSettled(rules, file)
		if merged := v.mergeNote(rules, file); merged.Clean {
			return merged, nil
		}
	case gitstore.IsRuleFile(file):
		// Each clone relies on its own rules to keep something out of git, or encrypted.
		merged := mergeLines(v.base, v.ours, v.theirs)
		return Merged{Data: merged.text, Clean: true, BothAdded: merged.clashed}, nil
	}
	// In a file with a syntax, such as a canvas, lines that touch may depend on each other.
	data, clean, err := gitstore.MergeText(v.base, v.ours, v.theirs)
	if clean && !isSound(file, data, v.ours) {
		return Merged{Data: v.ours}, err
	}
	return Merged{Data: data, Clean: clean}, err
}

func (v versions) mergeNote(rules *schema.Schema, file string) Merged {
	// A day's note and hand-offs are lists of what was said, so both sides' lines stay, whatever they did.
	keepsBoth := rules.Layout.Place(file) == schema.Dated || isHandoffs(file)
	if keepsBoth && v.bothMadeIt() {
		v.base = v.opening(file)
	}
	lines := mergeLines(v.base, v.ours, v.theirs)
	text := withoutRepeats(rules, file, lines.text)
	if keepsBoth {
		if !isSound(file, text, v.ours) {
			text = withFieldsOf(v.ours, text)
		}
		return Merged{Data: text, Clean: isSound(file, text, v.ours)}
	}
	// Two pages that were written apart under one name are not one page.
	areTwoPages := v.bothMadeIt() && lines.bothAdded
	clean := !lines.clashed && !areTwoPages && isSound(file, text, v.ours)
	return Merged{Data: text, Clean: clean, BothAdded: lines.bothAdded}
}

func isHandoffs(file string) bool { return strings.HasSuffix(file, notekind.HandoffsSuffix) }

// opening stands in for the base of a note that both sides made: what precedes
// their first hand-off, or else the lines that both have.
func (v versions) opening(file string) []byte {
	if before, _, found := bytes.Cut(v.theirs, []byte("\n## ")); found && isHandoffs(file) {
		return before
	}
	mine := splitLines(v.ours)
	shared := slices.Clone(mine)
	for _, h := range slices.Backward(hunks(mine, splitLines(v.theirs))) {
		shared = slices.Delete(shared, h.start, h.end)
	}
	return joinLines(shared, v.ours)
}

// withoutRepeats drops what keeping both sides' lines can leave twice: an item of a plan, and the generated part.
func withoutRepeats(rules *schema.Schema, file string, text []byte) []byte {
	if filename.Under(file, rules.Layout.Plans) {
		text = checklist.Once(text)
	}
	if rules.Layout.Place(file) == schema.Dated {
		text = oneRegion(text)
	}
	return text
}

func oneRegion(data []byte) []byte {
	rest := note.WithoutRegion(data)
	if _, hasAnother := note.Region(rest); hasAnother && len(rest) < len(data) {
		return rest
	}
	return data
}

func withFieldsOf(ours, merged []byte) []byte {
	ownBody, _ := note.Body(ours)
	frontmatter := ours[:len(ours)-len(ownBody)]
	body, _ := note.Body(merged)
	return slices.Concat(frontmatter, body)
}

// isSound is false where two changes that are each right make a wrong whole, as one key added twice does.
func isSound(file string, merged, ours []byte) bool {
	if schemafile.Is(file) && schema.HasBlock(ours) {
		_, err := schema.Parse(merged)
		return err == nil
	}
	if !filename.IsNote(file) {
		return true
	}
	_, problem := note.ParseFields(merged)
	_, earlierProblem := note.ParseFields(ours)
	return problem.Text == "" || earlierProblem.Text != ""
}
