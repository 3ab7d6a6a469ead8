// Package ingest turns files, standard input and URLs into sources in raw.
package ingest

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"mime"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"nexus/internal/document/markup"
	"nexus/internal/document/office"
	"nexus/internal/document/pdf"
	"nexus/internal/document/webpage"
	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// Source is something to take in.
type Source struct {
	// Name is a file's name, with the folders that it keeps under raw.
	Name string
	// URL and ContentType are set for what was downloaded.
	URL, ContentType string
	Data             []byte

	// onDisk is the absolute path of one that was a file, and askedURL the address that redirected to URL.
	onDisk, askedURL string
	// isNamed is set where the caller or the server gave Name.
	isNamed bool

	// Prepare sets the rest.
	kind        kind
	extension   string
	title, text string
	// remark says why there is no text, and gaps what the text lacks.
	remark message.Message
	gaps   []message.Message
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
func (s *Source) Prepare(ctx context.Context, cache pdf.Cache) error {
	if err := s.classify(ctx, cache); err != nil {
		return err
	}
	secrets := note.Secrets("source"+s.extension, s.Data)
	if len(secrets) == 0 {
		return nil
	}
	first := secrets[0]
	return fault.New(fault.Invalid, "%s:%d: this line holds %s", s.Origin(), first.Line, message.Stored(first.Text)).
		WithHint("A source stays in git for good, so take the credential out first.")
}

const (
	// maxText is what a note has room for beside its fields.
	maxText = note.MaxBytes - note.MaxFrontBytes
	// maxQuoted is how much of a file of code or data its companion note repeats.
	maxQuoted = 1 << 20
)

func (s *Source) classify(ctx context.Context, cache pdf.Cache) error {
	if len(s.Data) == 0 {
		return fault.New(fault.Invalid, "%s is empty", s.Origin())
	}
	s.kind = attachment
	s.extension = s.trueExtension()
	switch extension := s.extension; {
	case extension == ".md", extension == ".markdown":
		return s.prepareText(markdown)
	case extension == ".txt", extension == ".text":
		return s.prepareText(plain)
	case slices.Contains(pageExtensions, extension):
		s.extract(ctx, abandonable(s.page().Read),
			message.New("the page has no text; it may need scripts to show any"))
	case extension == ".pdf":
		read := func(ctx context.Context) (markup.Text, error) { return pdf.Read(ctx, s.Data, cache) }
		s.extract(ctx, read, message.New("the PDF has no text; it may be a scan"))
	case office.Reads(extension):
		read := func() (markup.Text, error) { return office.Read(s.Data) }
		s.extract(ctx, abandonable(read), message.New("the document has no text; it may hold only pictures"))
	default:
		s.quote()
	}
	return nil
}

func (s *Source) page() webpage.Page {
	return webpage.Page{Data: s.Data, URL: s.URL, ContentType: s.ContentType}
}

// The old formats of documents, and those that are written as text but cannot be read as that.
var (
	oldDocuments = strings.Fields(".doc .xls .ppt .rtf")
	drawings     = strings.Fields(".svg .eps .ps")
)

// quote has the companion note repeat a file of code or data.
func (s *Source) quote() {
	text, err := s.decoded()
	switch {
	case slices.Contains(oldDocuments, s.extension):
		s.remark = message.New("Nexus does not read %s files; save it as .docx, .xlsx, .pptx or PDF", s.extension)
	case slices.Contains(drawings, s.extension), err != nil && bytes.IndexByte(s.Data, 0) >= 0:
		s.remark = message.New("Nexus takes no text from %s files", s.safeExtension())
	case err != nil:
		s.remark = message.New("it cannot be read: %v", err)
	case len(text) > maxQuoted:
		s.gaps = append(s.gaps, message.New("only the first MiB of it is quoted"))
		s.text = note.Fence(filename.Slug(s.extension), cutAtLine(text, maxQuoted))
	default:
		s.text = note.Fence(filename.Slug(s.extension), text)
	}
}

func isText(data []byte) bool { return note.NotText(data).Text == "" }

// decoded returns the source as text, from the encoding that its server declared if it is not UTF-8.
func (s *Source) decoded() (string, error) {
	var encoded io.Reader = bytes.NewReader(s.Data)
	_, parameters, _ := mime.ParseMediaType(s.ContentType) // a file has none
	if declared, name := charset.Lookup(parameters["charset"]); declared != nil && name != "utf-8" && !isText(s.Data) {
		encoded = declared.NewDecoder().Reader(encoded)
	}
	return note.ReadText(encoded, note.MaxSourceBytes)
}

// prepareText makes the source a note of a kind, unless no note could hold it.
func (s *Source) prepareText(as kind) error {
	text, err := s.decoded()
	if err != nil {
		return fault.Within(err, "%s", s.Origin())
	}
	if isText(s.Data) {
		text = string(s.Data) // with its byte-order mark
	}
	if len(text) > maxText || note.Parse([]byte(text)).Unreadable.Text != "" {
		s.extension = ".txt" // an attachment which search reads
		return nil
	}
	s.kind = as
	s.text = text
	return nil
}
