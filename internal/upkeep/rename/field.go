package rename

import (
	"regexp"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/model/notekind"
	"nexus/internal/text/note"
	"nexus/schema"
)

// fixedFields are read under no other name, by Obsidian or by Nexus.
var fixedFields = strings.Fields("tags aliases cssclasses objections accepted_by supersedes superseded_by")

// field renames one in the notes, the bases and SCHEMA.md. One that Nexus reads keeps its meaning under the new name.
func (r *renaming) field() error {
	if err := r.checkFieldNames(); err != nil {
		return err
	}
	name := regexp.QuoteMeta(r.old)
	r.trace = regexp.MustCompile(`(?im)(?:^|[\s\[(])` + name + "::|```(?:dataview|query)[^`]*[^\\pL\\pN_-]" + name +
		`[^\pL\pN_-]`)
	for _, f := range r.files() {
		isNexusOwn := notekind.IsKept(r.p.Before, f.Path) && f.Place != schema.Wiki
		if isNexusOwn || f.Place == schema.Raw {
			continue
		}
		err := r.update(f, func(data []byte) ([]byte, error) {
			data = note.RenamePropertyInBases(f.Path, data, r.old, r.new)
			if _, has := f.Head().Fields.Get(r.old); !has {
				return data, nil
			}
			return note.RenameField(data, r.old, r.new)
		})
		if err != nil {
			return err
		}
	}
	return r.inSchema(r.renameInRules)
}

func (r *renaming) checkFieldNames() error {
	isPlain := r.new != "" && note.OneLine(r.new) == r.new && !strings.HasSuffix(r.new, "?")
	was, is := r.standardOf(r.old), r.standardOf(r.new)
	switch {
	case !isPlain:
		return fault.New(fault.Invalid, "%q cannot be a field's name", r.new)
	case slices.Contains(fixedFields, strings.ToLower(r.old)) && !strings.EqualFold(r.old, r.new):
		return fault.New(fault.Invalid, "%s is read only under that name", r.old)
	case was != "" && is != "" && was != is:
		return fault.New(fault.Conflict, "Nexus reads both %s and %s, and they cannot become one", r.old, r.new)
	}
	return nil
}

// standardOf returns the standard field that the vault has under a key, or "".
func (r *renaming) standardOf(key string) string {
	for _, standard := range schema.StandardFields() {
		if strings.EqualFold(r.p.Before.Schema.Key(standard), key) {
			return standard
		}
	}
	return ""
}

func (r *renaming) renameInRules(block note.Block) (note.Block, error) {
	isListOfFields := func(path []string) bool {
		return len(path) == 1 && (path[0] == "fields" || path[0] == "defaults") || len(path) == 2 && path[0] == "types"
	}
	before := block
	block, err := block.RenameKey(isListOfFields, r.old, r.new)
	standard := r.standardOf(r.old)
	isInUse := r.wasFound || block != before || r.p.Before.Schema.Key(standard) != standard
	switch {
	case err != nil || standard == "" || !isInUse:
		return block, err
	case standard == r.new:
		return block.Without("field_names", standard)
	}
	return block.With("field_names", standard, r.new)
}
