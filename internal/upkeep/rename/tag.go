package rename

import (
	"regexp"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
)

// tag renames one with those nested under it, in fields, texts, bases and the taxonomy. The new one may be in use.
func (r *renaming) tag() error {
	r.old, r.new = strings.TrimPrefix(r.old, "#"), strings.TrimPrefix(r.new, "#")
	if !note.ValidTag(r.new) || slices.Contains(strings.Split(r.new, "/"), "") {
		return fault.New(fault.Invalid, "%q cannot be a tag", r.new).
			WithHint("Use letters, digits, _ and -, with / between levels.")
	}
	r.trace = regexp.MustCompile(`(?i)(?:[\s*=~|]#|\btag:#?)` + regexp.QuoteMeta(r.old) + `(?:$|[^\pL\pN_/-])`)
	for _, f := range r.files() {
		err := r.update(f, func(data []byte) ([]byte, error) {
			data = note.RenameTags(f.Path, data, r.renamedTag)
			if !f.IsNote() {
				return data, nil
			}
			return r.renameInList(data, r.p.Before.Schema.Key("tags"))
		})
		if err != nil {
			return err
		}
	}
	return r.inSchema(func(block note.Block) (note.Block, error) {
		return block.AsFields(func(data []byte) ([]byte, error) { return r.renameInList(data, "tags") })
	})
}

func (r *renaming) renamedTag(tag string) string {
	levels := strings.Count(r.old, "/") + 1
	parts := strings.SplitN(tag, "/", levels+1)
	if len(parts) < levels || !filename.Same(strings.Join(parts[:levels], "/"), r.old) {
		return tag
	}
	return strings.Join(append([]string{r.new}, parts[levels:]...), "/")
}

// renameInList drops an item that would repeat another.
func (r *renaming) renameInList(data []byte, key string) ([]byte, error) {
	fields, _ := note.ParseFields(data)
	staying := slices.DeleteFunc(note.TagNames(fields.List(key)),
		func(tag string) bool { return r.renamedTag(tag) != tag })
	return note.MapItems(data, key, func(value string) string {
		renamed := note.RenameTagsInValue(value, r.renamedTag)
		isRepeat := func(tag string) bool { return filename.Same(tag, strings.TrimPrefix(renamed, "#")) }
		if renamed != value && slices.ContainsFunc(staying, isRepeat) {
			return ""
		}
		return renamed
	})
}

// inSchema changes the rules in SCHEMA.md.
func (r *renaming) inSchema(edit func(note.Block) (note.Block, error)) error {
	file, err := r.p.FollowSymlink(r.p.Before.Schema.File)
	if err != nil {
		return err
	}
	return r.put(file, func(data []byte) ([]byte, error) { return note.EditBlock(data, "yaml nexus", edit) })
}
