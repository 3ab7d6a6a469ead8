// Package office reads the documents that are a zip of XML: Word, PowerPoint, Excel, OpenDocument and EPUB.
// Each reader builds a tree of HTML, which markup writes as Markdown.
package office

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"nexus/internal/document/markup"
	"nexus/internal/fault"
	"nexus/internal/text/message"
)

// format is one kind of document.
type format struct {
	// extensions has the usual one first.
	extensions []string
	read       func(*archive) (title string, body *html.Node)
}

var (
	word         = format{[]string{".docx", ".docm", ".dotx", ".dotm"}, readWord}
	powerPoint   = format{[]string{".pptx", ".pptm", ".ppsx", ".potx"}, readPowerPoint}
	excel        = format{[]string{".xlsx", ".xlsm", ".xltx"}, readExcel}
	openText     = format{[]string{".odt", ".ott"}, readOpenDocument}
	openSheet    = format{[]string{".ods", ".ots"}, readOpenDocument}
	openSlides   = format{[]string{".odp", ".otp"}, readOpenDocument}
	openDrawing  = format{[]string{".odg", ".otg"}, readOpenDocument}
	book         = format{[]string{".epub"}, readBook}
	knownFormats = []*format{&word, &powerPoint, &excel, &openText, &openSheet, &openSlides, &openDrawing, &book}
)

// Reads reports whether an extension is that of one of the formats.
func Reads(extension string) bool {
	return slices.ContainsFunc(knownFormats, func(f *format) bool { return slices.Contains(f.extensions, extension) })
}

// Extension returns the usual one of a document, by its content, or "".
func Extension(data []byte) string {
	if !bytes.HasPrefix(data, []byte("PK")) {
		return ""
	}
	a, err := open(data)
	if err != nil {
		return ""
	}
	if f := a.format(); f != nil {
		return f.extensions[0]
	}
	return ""
}

func (a *archive) format() *format {
	kind := strings.TrimPrefix(a.opening("mimetype", 100), "application/vnd.oasis.opendocument.")
	switch main := a.mainPart(); {
	case strings.HasPrefix(main, "word/"):
		return &word
	case strings.HasPrefix(main, "ppt/"):
		return &powerPoint
	case strings.HasPrefix(main, "xl/") && strings.HasSuffix(main, ".xml"):
		return &excel
	case a.has(bookContainer):
		return &book
	case strings.HasPrefix(kind, "text"):
		return &openText
	case strings.HasPrefix(kind, "spreadsheet"):
		return &openSheet
	case strings.HasPrefix(kind, "presentation"):
		return &openSlides
	case strings.HasPrefix(kind, "graphics"):
		return &openDrawing
	}
	return nil
}

// compoundFile starts the old formats of Office, and the new ones once they have a password.
const compoundFile = "\xD0\xCF\x11\xE0"

// Read returns a document's text, whatever its name says that it is.
func Read(data []byte) (markup.Text, error) {
	if bytes.HasPrefix(data, []byte(compoundFile)) {
		return markup.Text{}, fault.New(fault.Invalid, "it has a password, or is in a format of Office 2003")
	}
	a, err := open(data)
	if err != nil {
		return markup.Text{}, fault.New(fault.Invalid, "it is damaged, or is not what its name says (%v)", err)
	}
	f := a.format()
	if f == nil {
		return markup.Text{}, fault.New(fault.Invalid, "it is a zip with no document in it")
	}
	title, body := f.read(a)
	markup.Add(body, a.footnotes...)
	markdown, err := markup.Markdown(body, nil)
	if markdown == "" && len(a.unreadable) > 0 {
		return markup.Text{}, fault.New(fault.Invalid, "its part %s is damaged or encrypted", a.unreadable[0])
	}
	return markup.Text{Title: title, Markdown: markdown, Gaps: a.gaps()}, err
}

func (a *archive) gaps() (gaps []message.Message) {
	if len(a.unreadable) > 0 {
		parts := message.List(a.unreadable, 5)
		gaps = append(gaps, message.New("these parts of it are damaged or encrypted: %s", parts))
	}
	if a.hasForeignPart {
		gaps = append(gaps, message.New("it takes in a file of another format; open it in Word and save it again"))
	}
	if a.isSpent() {
		gaps = append(gaps, message.New("only its start was read, since it is so long"))
	}
	return gaps
}
