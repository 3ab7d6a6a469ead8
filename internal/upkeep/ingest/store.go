package ingest

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/model/succession"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/vault"
)

// These fields hold a source's provenance.
const (
	fileField = "source_file"
	urlField  = "source_url"
	// askedField holds the URL that was given, where that led to another.
	askedField  = "requested_url"
	dateField   = "ingested"
	digestField = "sha256"
	// displacedPrefix leads the key under which a source keeps its own value of one of them.
	displacedPrefix = "original_"
)

// Stored says where a source is.
type Stored struct {
	// Path is the note to cite. Original is the file beside it, if there is one.
	Path     string `json:"path"`
	Original string `json:"original,omitempty"`
	Origin   string `json:"origin"`
	// Duplicate is set when the vault had this content already.
	Duplicate bool `json:"duplicate"`
	// Previous is the version of the source that this one follows, and Stale the pages that cite an earlier one.
	Previous string   `json:"previous_version,omitempty"`
	Stale    []string `json:"stale_pages,omitempty"`
}

// Batch is the prepared sources of one entry.
type Batch []*Source

// Plan adds them to a plan.
func (sources Batch) Plan(p *change.Plan) ([]Stored, error) {
	p.Message = cmp.Or(p.Message, p.Worded(message.List(sources.origins(), 1)))
	held := heldSources(p.Before)
	versions := newVersions(held)
	planned := map[string]string{} // by digest
	all := make([]Stored, 0, len(sources))
	for _, s := range sources {
		stem := s.freeStem(p)
		if err := p.CheckZone(stem+".md", policy.Create); err != nil {
			return nil, err
		}
		digest := s.digest()
		if twin := cmp.Or(planned[digest], held.find(s, digest)); twin != "" {
			warnOfDuplicate(p, twin, s.Origin())
			all = append(all, Stored{Path: twin, Origin: s.Origin(), Duplicate: true})
			continue
		}
		previous := versions.before(s)
		stored, err := s.store(p, stem, s.provenance(p.Today(), digest, previous))
		if err != nil {
			return nil, err
		}
		stored.tellOfVersion(p, versions.table, previous)
		planned[digest] = stored.Path
		all = append(all, stored)
	}
	return all, nil
}

func (sources Batch) origins() []string {
	origins := make([]string, len(sources))
	for i, s := range sources {
		origins[i] = s.Origin()
	}
	return origins
}

func (s *Source) digest() string {
	sum := sha256.Sum256(s.Data)
	return hex.EncodeToString(sum[:])
}

// freeStem returns a path in raw that is free with both of the source's extensions.
func (s *Source) freeStem(p *change.Plan) string {
	file := path.Join(p.Before.Schema.Layout.Raw[0], s.datedName(p.Today())) + ".md"
	if located, err := p.Before.Locate(file); err == nil { // or else the plan refuses it with the reason
		file = located
	}
	isTaken := func(file string) bool {
		original := filename.TrimMD(file) + s.safeExtension()
		return !p.IsFree(file) || !p.IsFree(original)
	}
	return filename.TrimMD(filename.Free(file, isTaken))
}

func (s *Source) store(p *change.Plan, stem string, fields []note.Pair) (Stored, error) {
	stored := Stored{Path: stem + ".md", Origin: s.Origin()}
	if s.kind != attachment {
		return stored, p.Put(stored.Path, s.withFields(fields), change.Exact)
	}
	stored.Original = stem + s.safeExtension()
	if err := p.Put(stored.Original, s.Data, change.Exact); err != nil {
		return stored, err
	}
	if !s.remark.IsEmpty() {
		p.Warn("no-text", stored.Original, "stored, but search cannot look inside: %s", s.remark)
	}
	for _, gap := range s.gaps {
		p.Warn("partial-text", stored.Original, "stored whole, but its note lacks some text: %s", gap)
	}
	companion := s.companionNote(lang.Lang(p.Before.Schema.Language), stored.Original, fields)
	return stored, p.Put(stored.Path, companion, change.Exact)
}

func (s *Source) provenance(today, digest string, previous []*vault.File) []note.Pair {
	origin := note.TextField(fileField, s.Name)
	if s.URL != "" {
		origin = note.TextField(urlField, s.URL)
	}
	var paths []string
	for _, f := range previous {
		paths = append(paths, f.Path)
	}
	return note.Given(
		origin,
		note.TextField(askedField, s.askedURL),
		note.PlainField(dateField, today),
		note.TextField(digestField, digest),
		note.ListField(succession.PreviousVersion, paths...),
	)
}

// companionNote links to an attachment, and holds what text could be taken from it.
func (s *Source) companionNote(l lang.Lang, original string, fields []note.Pair) []byte {
	body := l.Say("Original: ", "Оригинал: ") + note.LinkTo(original, path.Base(original)) + "\n"
	if !s.remark.IsEmpty() {
		why := note.Plain(s.remark.String(), 200)
		body += "\n" + l.Say("No text could be taken from it: %s.\n", "Извлечь текст не удалось (%s).\n", why)
	}
	for _, gap := range s.gaps {
		what := note.Plain(gap.String(), 200)
		body += "\n" + l.Say("Some text is missing: %s.\n", "Часть текста не извлечена (%s).\n", what)
	}
	if s.text != "" {
		body += "\n" + strings.TrimSuffix(s.text, "\n") + "\n"
	}
	title := cmp.Or(note.OneLine(s.title), path.Base(s.Name))
	fields = slices.Insert(fields, 0, note.TextField("title", note.Clip(title, 200)))
	return note.Compose(body, fields...)
}

// withFields adds the provenance to the source's own frontmatter. Where that
// would change or lose something, the whole source becomes the body instead.
func (s *Source) withFields(fields []note.Pair) []byte {
	own, _ := note.ParseFields([]byte(s.text))
	if s.kind == plain && !strings.HasPrefix(s.text, "# ") && s.openingTitle() != "" { // which is a comment or a prompt
		fields = slices.Insert(fields, 0, note.TextField("title", path.Base(s.Name)))
	}
	if s.kind == plain && len(own) > 0 { // it only looks like a frontmatter
		return note.Compose(s.text, fields...)
	}
	data := []byte(s.text)
	for _, f := range withDisplaced(fields, own) {
		var err error
		if data, err = note.Set(data, f.Key, f.Value); err != nil {
			return note.Compose(s.text, fields...)
		}
	}
	return data
}

// withDisplaced adds, under other keys, what another vault recorded in the same fields.
func withDisplaced(fields []note.Pair, own note.Fields) (all []note.Pair) {
	for _, f := range fields {
		old, _ := own.Get(f.Key)
		if len(old.Values) > 0 && note.ValueOf(old).String() != f.Value.String() {
			all = append(all, note.Pair{Key: displacedPrefix + f.Key, Value: note.ValueOf(old)})
		}
		all = append(all, f)
	}
	return all
}
