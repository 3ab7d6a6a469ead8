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
	snap  *vault.Snapshot
	byRev map[string][]*vault.File
	// claiming goes by the sha256 field, which whoever wrote the note could set to anything.
	claiming map[string][]*vault.File
}

func heldSources(snap *vault.Snapshot) held {
	h := held{snap: snap, byRev: map[string][]*vault.File{}, claiming: map[string][]*vault.File{}}
	for _, f := range snap.Files() {
		if f.Place == schema.Raw {
			digest := f.Text(digestField)
			h.byRev[f.Rev] = append(h.byRev[f.Rev], f)
			h.claiming[digest] = append(h.claiming[digest], f)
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
		if companion := Companion(h.snap, original); companion.Text(digestField) == digest {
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
	storedBody, _ := note.Body(stored)
	if sameText(storedBody, []byte(s.text)) { // the whole source became the body
		return true
	}
	body, _ := note.Body([]byte(s.text))
	if !sameText(storedBody, body) {
		return false
	}
	own, _ := note.ParseFields([]byte(s.text))
	for _, field := range own {
		if !hasField(f, field.Key, field) && !hasField(f, displacedPrefix+field.Key, field) {
			return false
		}
	}
	return true
}

func sameText(a, b []byte) bool {
	tidy := func(data []byte) string { return note.Tidy(strings.TrimPrefix(string(data), "\uFEFF")) }
	return tidy(a) == tidy(b)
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
		if err := held.dropIfDuplicate(p, f, step.New); err != nil {
			return err
		}
	}
	return nil
}

// dropIfDuplicate takes a new file out of the plan together with its companion note.
func (h held) dropIfDuplicate(p *change.Plan, f *vault.File, data []byte) error {
	companion := Companion(p.After.Snapshot, f)
	source := &Source{Data: data, kind: attachment}
	if companion == f {
		body, _ := note.Body(data)
		source.kind = markdown
		source.text = string(body)
	}
	twin := h.find(source, companion.Text(digestField))
	if twin == "" {
		return nil
	}
	warnOfDuplicate(p, twin, cmp.Or(companion.Text(urlField), companion.Text(fileField)))
	if err := p.Put(f.Path, nil, change.Exact); err != nil {
		return err
	}
	return p.Put(companion.Path, nil, change.Exact)
}
