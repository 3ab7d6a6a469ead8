package ingest

import (
	"cmp"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// held is the sources that a vault has, in the order of their paths.
type held struct {
	snap *vault.Snapshot
	// claiming goes by the sha256 field, which whoever wrote the note could set to anything.
	byRev, claiming map[string][]*vault.File
}

func heldSources(snap *vault.Snapshot) held {
	h := held{snap, map[string][]*vault.File{}, map[string][]*vault.File{}}
	for _, f := range snap.Files() {
		if f.Place == schema.Raw {
			h.byRev[f.Rev] = append(h.byRev[f.Rev], f)
			h.claiming[f.Text("sha256")] = append(h.claiming[f.Text("sha256")], f)
		}
	}
	return h
}

// find returns the note to cite for a source whose content the vault really has, or "".
func (h held) find(s *Source, digest string) string {
	for _, f := range h.claiming[digest] {
		if s.kind != attachment && s.isStoredIn(f) {
			return f.Path
		}
	}
	copies := h.byRev[note.Rev(s.Data)]
	for _, original := range copies {
		if companion := Companion(h.snap, original); companion.Text("sha256") == digest {
			return companion.Path
		}
	}
	if len(copies) > 0 {
		return copies[0].Path
	}
	return ""
}

// isStoredIn reports whether a note has a text source's words and its own fields.
func (s *Source) isStoredIn(f *vault.File) bool {
	stored, err := f.Read()
	if err != nil {
		return false
	}
	text := func(data []byte) string { return note.Tidy(strings.TrimPrefix(string(data), "\uFEFF")) }
	storedBody, _ := note.Body(stored)
	if text(storedBody) == text([]byte(s.text)) {
		return true
	}
	body, _ := note.Body([]byte(s.text))
	own, _ := note.ParseFields([]byte(s.text))
	return text(storedBody) == text(body) && !slices.ContainsFunc(own, func(field note.Field) bool {
		return !hasField(f, field.Key, field) && !hasField(f, "original_"+field.Key, field)
	})
}

func hasField(f *vault.File, key string, wanted note.Field) bool {
	field, _ := f.Head().Fields.Get(key)
	return len(wanted.Values) == 0 || slices.Equal(field.Values, wanted.Values)
}

func warnOfDuplicate(p *change.Plan, file, origin string) {
	p.Warn("duplicate", file, "%s is in the vault already, and was not stored again", origin)
}

// DropDuplicates takes out of a plan the sources that have come into the vault since it was proposed.
func DropDuplicates(p *change.Plan) error {
	held := heldSources(p.Before)
	for _, step := range p.Steps() {
		f := p.After.File(step.Path)
		if step.Old != nil || f == nil || f.Place != schema.Raw {
			continue
		}
		described := Companion(p.After.Snapshot, f)
		source := &Source{Data: step.New, kind: attachment}
		if f == described {
			body, _ := note.Body(step.New)
			source.kind = markdown
			source.text = string(body)
		}
		twin := held.find(source, described.Text("sha256"))
		if twin == "" {
			continue
		}
		warnOfDuplicate(p, twin, cmp.Or(described.Text("source_url"), described.Text("source_file")))
		if err := cmp.Or(p.Put(f.Path, nil, change.Exact), p.Put(described.Path, nil, change.Exact)); err != nil {
			return err
		}
	}
	return nil
}
