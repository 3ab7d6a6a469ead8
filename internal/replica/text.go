package replica

import (
	"bytes"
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
	// Appended is set when both sides added to the end, and both additions were kept.
	Appended bool
}

// MergeFile joins two versions that grew from base, which is nil if both made the file.
func MergeFile(rules *schema.Schema, file string, base, ours, theirs []byte) (Merged, error) {
	place := rules.Layout.Place(file)
	switch {
	case place == schema.Log:
		return Merged{Data: logfile.Merge(base, ours, theirs), Clean: true}, nil
	case place == schema.Raw, note.NotText(ours).Text != "", note.NotText(theirs).Text != "", note.NotText(base).Text != "":
		return Merged{Data: ours}, nil
	}
	if filename.IsNote(file) {
		base, ours, theirs = levelled(rules, base, ours, theirs)
	}
	handoffs := strings.HasSuffix(file, "-handoffs.md")
	if first := bytes.Index(theirs, []byte("\n## ")); handoffs && len(base) == 0 && first >= 0 {
		base = theirs[:first]
	}
	added, appended := bytes.CutPrefix(theirs, base)
	if appended && len(base) > 0 && filename.IsNote(file) && place != schema.Dated && (handoffs || bytes.HasPrefix(ours, base)) {
		switch {
		case bytes.HasPrefix(theirs, ours):
			return Merged{Data: theirs, Clean: true}, nil
		case bytes.HasPrefix(ours, theirs):
			return Merged{Data: ours, Clean: true}, nil
		case !bytes.HasSuffix(ours, []byte("\n")):
			added = append([]byte("\n"), added...)
		}
		return Merged{Data: append(bytes.Clone(ours), added...), Clean: true, Appended: !handoffs}, nil
	}
	data, clean, err := gitstore.MergeText(base, ours, theirs, place == schema.Dated)
	if filename.Under(file, rules.Layout.Plans) {
		data = agenda.Once(data)
	}
	if place == schema.Dated {
		data = oneRegion(data)
	}
	return Merged{Data: data, Clean: clean}, err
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
	for i, data := range versions {
		if _, has := note.Region(data); has && generated {
			data = note.SetRegion(data, region)
		}
		for _, key := range []string{rules.Key("updated"), rules.Key("agent")} {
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
