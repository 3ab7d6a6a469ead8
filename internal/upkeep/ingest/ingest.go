// Package ingest turns files, standard input and URLs into sources in raw.
package ingest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"path"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// Source is something to take in.
type Source struct {
	// Name is a file's name, with the folders that it keeps under raw.
	Name string
	// URL and ContentType are set for what was downloaded.
	URL, ContentType string
	Data             []byte

	kind                   kind
	extension, text, title string
	// remark says why there is no text.
	remark string
}

type kind uint8

const (
	markdown kind = iota
	plain
	attachment // stored as it is, beside a companion note
)

// Origin returns where the source came from.
func (s *Source) Origin() string { return cmp.Or(s.URL, s.Name) }

// Prepare works out what a source is, and gets its text. That can be slow, so it
// comes before the vault is locked.
func (s *Source) Prepare(ctx context.Context) error {
	if err := s.classify(ctx); err != nil {
		return err
	}
	if secrets := note.Secrets("source"+s.extension, s.Data); len(secrets) > 0 {
		return fault.New(fault.Invalid, "%s:%d: this line holds %s", s.Origin(), secrets[0].Line, message.Stored(secrets[0].Text)).
			WithHint("A source stays in git for good, so take the credential out first.")
	}
	return nil
}

func (s *Source) classify(ctx context.Context) error {
	if len(s.Data) == 0 {
		return fault.New(fault.Invalid, "%s is empty", s.Origin())
	}
	ext := strings.ToLower(path.Ext(s.Name))
	sniffed, _, _ := strings.Cut(http.DetectContentType(s.Data), ";")
	if s.URL != "" || ext == "" {
		declared, _, _ := strings.Cut(s.ContentType, ";")
		if known := cmp.Or(extensions[strings.TrimSpace(declared)], extensions[sniffed]); known != "" && (known != ".txt" || ext == "") {
			if ext = known; known == ".txt" && s.URL == "" {
				ext = ".md" // what is piped in is most often Markdown
			}
		}
	}
	s.kind, s.extension = attachment, ext
	switch ext {
	case ".md", ".markdown", ".txt", ".text":
		return s.prepareText(ext)
	case ".html", ".htm", ".xhtml":
		s.readHTML(ctx)
	case ".pdf":
		s.readPDF(ctx)
	default:
		if len(s.Data) <= 1<<20 && ext != ".svg" && note.NotText(s.Data).Text == "" {
			s.text = note.Fence(filename.Slug(ext), string(s.Data))
		}
	}
	return nil
}

var extensions = map[string]string{
	"text/html": ".html", "application/xhtml+xml": ".html", "application/pdf": ".pdf", "text/markdown": ".md", "text/plain": ".txt",
	"application/json": ".json", "image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif", "image/webp": ".webp", "image/svg+xml": ".svg",
}

func (s *Source) prepareText(ext string) error {
	text, err := note.ReadText(bytes.NewReader(s.Data), note.MaxSourceBytes)
	if err != nil {
		return fault.Within(err, "%s", s.Origin())
	}
	if s.text = text; note.NotText(s.Data).Text == "" {
		s.text = string(s.Data) // with its byte-order mark
	}
	switch {
	case len(s.text) > note.MaxBytes-note.MaxFrontBytes || note.Parse([]byte(s.text)).Unreadable.Text != "":
		s.extension, s.text = ".txt", "" // which search reads
	case ext == ".md" || ext == ".markdown":
		s.kind = markdown
	default:
		s.kind = plain
	}
	return nil
}

// Stored says where a source is.
type Stored struct {
	// Path is the note to cite. Original is the file beside it, if there is one.
	Path     string `json:"path"`
	Original string `json:"original,omitempty"`
	Origin   string `json:"origin"`
	// Duplicate is set when the vault had this content already.
	Duplicate bool `json:"duplicate"`
}

// Batch is the prepared sources of one entry.
type Batch []*Source

// Plan adds them to a plan.
func (sources Batch) Plan(p *change.Plan) ([]Stored, error) {
	origins := make([]string, len(sources))
	for i, s := range sources {
		origins[i] = s.Origin()
	}
	p.Message = cmp.Or(p.Message, message.List(origins, 1).String())
	raw := p.Before.Schema.Layout.Raw[0]
	held := heldSources(p.Before)
	planned := map[string]string{} // by digest
	stored := make([]Stored, len(sources))
	for i, s := range sources {
		sum := sha256.Sum256(s.Data)
		digest := hex.EncodeToString(sum[:])
		stem := s.stem(p, raw)
		if err := p.CheckZone(stem+".md", policy.Create); err != nil {
			return nil, err
		}
		if file := cmp.Or(planned[digest], held.find(s, digest)); file != "" {
			stored[i] = Stored{Path: file, Origin: s.Origin(), Duplicate: true}
			warnOfDuplicate(p, file, s.Origin())
			continue
		}
		var err error
		if stored[i], err = s.store(p, stem, digest); err != nil {
			return nil, err
		}
		planned[digest] = stored[i].Path
	}
	return stored, nil
}

// stem returns a path that is free with both of the source's extensions. The date
// keeps a source from taking a page's links, or a name such as AGENTS.md.
func (s *Source) stem(p *change.Plan, raw string) string {
	parts := strings.Split(strings.TrimSuffix(s.Name, path.Ext(s.Name)), "/")
	if s.URL != "" && s.title != "" {
		parts = []string{s.title}
	}
	for i := range parts {
		parts[i] = filename.Slug(parts[i])
	}
	parts[len(parts)-1] = p.Today() + "-" + parts[len(parts)-1]
	file, err := p.Before.Locate(path.Join(raw, path.Join(parts...)) + ".md")
	if err != nil {
		file = path.Join(raw, path.Join(parts...)) + ".md" // the plan refuses it with the reason
	}
	return filename.TrimMD(filename.Free(file, func(file string) bool {
		return p.Occupant(file) != "" || p.Occupant(filename.TrimMD(file)+s.ext()) != ""
	}))
}

func (s *Source) ext() string {
	if ext := s.extension; len(ext) > 1 && len(ext) <= 12 && filename.Unfit("x"+ext) == "" {
		return ext
	}
	return ".bin"
}

func (s *Source) store(p *change.Plan, stem, digest string) (Stored, error) {
	stored := Stored{Path: stem + ".md", Origin: s.Origin()}
	fields := []note.Pair{{Key: "source_file", Value: note.Text(s.Name)}, {Key: "ingested", Value: note.Literal(p.Today())}, {Key: "sha256", Value: note.Text(digest)}}
	if s.URL != "" {
		fields[0] = note.Pair{Key: "source_url", Value: note.Text(s.URL)}
	}
	if s.kind != attachment {
		return stored, p.Put(stored.Path, s.withFields(fields), change.Exact)
	}
	stored.Original = stem + s.ext()
	if err := p.Put(stored.Original, s.Data, change.Exact); err != nil {
		return stored, err
	}
	l := lang.Lang(p.Before.Schema.Language)
	body := l.Say("Original: ", "Оригинал: ") + note.LinkTo(stored.Original, path.Base(stored.Original)) + "\n"
	if s.remark != "" {
		p.Warn("no-text", stored.Original, "stored, but search cannot look inside: %s", s.remark)
		body += "\n" + l.Say("No text could be taken from it: %s.\n", "Извлечь текст не удалось (%s).\n", note.Plain(s.remark, 200))
	}
	if text := strings.TrimSpace(s.text); text != "" {
		body += "\n" + strings.ToValidUTF8(text[:min(len(text), note.MaxBytes-note.MaxFrontBytes)], "") + "\n"
	}
	title := note.Pair{Key: "title", Value: note.Text(note.Clip(cmp.Or(note.OneLine(s.title), path.Base(s.Name)), 200))}
	return stored, p.Put(stored.Path, note.Compose(body, append([]note.Pair{title}, fields...)...), change.Exact)
}

// withFields adds the provenance to the source's own frontmatter. Where that
// would change or lose something, the whole source becomes the body instead.
func (s *Source) withFields(fields []note.Pair) []byte {
	data := []byte(s.text)
	own, _ := note.ParseFields(data)
	var err error
	for _, f := range fields {
		// What another vault recorded stays, under another key.
		if old, taken := own.Get(f.Key); taken && err == nil && len(old.Values) > 0 && note.ValueOf(old).String() != f.Value.String() {
			data, err = note.Set(data, "original_"+f.Key, note.ValueOf(old))
		}
		if err == nil {
			data, err = note.Set(data, f.Key, f.Value)
		}
	}
	if err != nil || s.kind == plain && len(own) > 0 {
		return note.Compose(s.text, fields...)
	}
	return data
}

// Companion returns the note that holds a raw file's provenance: the note beside
// an attachment, or the file itself.
func Companion(snap *vault.Snapshot, f *vault.File) *vault.File {
	if beside := snap.File(strings.TrimSuffix(f.Path, path.Ext(f.Path)) + ".md"); beside != nil && beside.Text("sha256") != "" {
		return beside
	}
	return f
}

// Citers returns the notes that cite a file. A source's original and its
// companion note count as one.
func Citers(snap *vault.Snapshot, f *vault.File) []*vault.File {
	citers, companion := snap.Citers(f), Companion(snap, f)
	if f.Place != schema.Raw {
		return citers
	}
	if companion != f {
		return slices.Concat(citers, snap.Citers(companion))
	}
	for _, e := range snap.Out(f) {
		if e.To != nil && e.To != f && Companion(snap, e.To) == f {
			return slices.Concat(citers, snap.Citers(e.To))
		}
	}
	return citers
}
