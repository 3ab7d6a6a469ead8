// Package pdf reads the text of a PDF with PDFium, which runs as WebAssembly within the process.
package pdf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"nexus/internal/document/markup"
	"nexus/internal/fault"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// pageTime bounds each page, so that a long document has as long as it needs.
const pageTime = 30 * time.Second

// Read returns the text of each page under a heading such as "p. 12", which counts from the file's first page.
func Read(ctx context.Context, data []byte, cache Cache) (markup.Text, error) {
	instance, err := cache.instance(ctx)
	if err != nil {
		return markup.Text{}, err
	}
	working, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(working, func() { _ = instance.Kill() }) // which also frees it after a good end
	patience := time.AfterFunc(pageTime, stop)
	defer patience.Stop()

	d, err := open(instance, data)
	if err != nil {
		return markup.Text{}, cmp.Or(ctx.Err(), err)
	}
	text := markup.Text{Title: d.title()}
	var pages pageTexts
	for number := 1; number <= d.pages; number++ {
		if pages.Len() > note.MaxBytes || working.Err() != nil {
			text.Gaps = append(text.Gaps, message.New("the reading stopped at page %d of %d", number, d.pages))
			break
		}
		patience.Reset(pageTime)
		pages.add(number, d.page(number))
	}
	text.Markdown = pages.String()
	text.Gaps = append(text.Gaps, pages.gaps()...)
	return text, ctx.Err()
}

type document struct {
	pdfium.Pdfium
	handle references.FPDF_DOCUMENT
	pages  int
}

func open(instance pdfium.Pdfium, data []byte) (document, error) {
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &data})
	switch {
	case errors.Is(err, pdferrors.ErrPassword):
		return document{}, fault.New(fault.Invalid, "the PDF needs a password")
	case errors.Is(err, pdferrors.ErrFormat):
		return document{}, fault.New(fault.Invalid, "the file is no PDF, or is damaged")
	case err != nil:
		return document{}, err
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return document{}, err
	}
	return document{Pdfium: instance, handle: opened.Document, pages: count.PageCount}, nil
}

func (d document) title() string {
	title, err := d.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: d.handle, Tag: "Title"})
	if err != nil {
		return ""
	}
	return title.Value
}

// page is what one has. It is blank where it has no text and is not lost.
type page struct {
	text string
	// isLost is set for one that cannot be read, or shows something that is not text.
	isLost bool
}

func (d document) page(number int) page {
	which := requests.Page{ByIndex: &requests.PageByIndex{Document: d.handle, Index: number - 1}}
	if d.isWrittenOn(which) {
		flat, err := d.flattened(number - 1)
		if err != nil {
			return page{isLost: true}
		}
		defer d.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: flat}) //nolint:errcheck // only memory
		which = requests.Page{ByReference: &flat}
	}
	text, err := d.textOf(which)
	if err != nil || strings.TrimSpace(text) != "" {
		return page{text: text, isLost: err != nil}
	}
	objects, err := d.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: which})
	return page{isLost: err != nil || objects.Count > 0}
}

// textOf takes a page's text in one call. The library's GetPageText makes one for each character.
func (d document) textOf(which requests.Page) (string, error) {
	loaded, err := d.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: which})
	if err != nil {
		return "", err
	}
	defer d.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) //nolint:errcheck // only memory
	count, err := d.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil || count.Count <= 0 {
		return "", err
	}
	text, err := d.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: loaded.TextPage, Count: count.Count})
	if err != nil {
		return "", fmt.Errorf("reading a page: %w", err)
	}
	return text.Text, nil
}
