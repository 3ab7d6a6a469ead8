package ingest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/url"
	"strings"
	"time"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"github.com/ledongthuc/pdf"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"nexus/internal/text/note"
)

const extractTime = time.Minute

// extract runs a parser of hostile input. Whatever becomes of it, the source is still stored.
func (s *Source) extract(ctx context.Context, read func() (title, text string, err error)) {
	type result struct {
		title, text string
		err         error
	}
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() {
			if cause := recover(); cause != nil {
				r.err = fmt.Errorf("%v", cause)
			}
			done <- r
		}()
		r.title, r.text, r.err = read()
	}()
	var r result
	select {
	case r = <-done:
	case <-ctx.Done():
		r.err = ctx.Err()
	case <-time.After(extractTime):
		r.err = errors.New("reading it took over a minute")
	}
	switch s.title, s.text = note.Tidy(r.title), note.Tidy(r.text); {
	case r.err != nil:
		s.remark = "it cannot be read: " + r.err.Error()
	case s.text == "" && s.extension == ".pdf":
		s.remark = "the PDF has no text; it may be a scan"
	case s.text == "":
		s.remark = "the page has no text; it may need scripts to show any"
	}
}

func (s *Source) readHTML(ctx context.Context) {
	s.extract(ctx, func() (title, text string, err error) {
		contentType := s.ContentType
		if note.NotText(s.Data).Text == "" { // the library would judge by the first kilobyte alone
			contentType = "text/html; charset=utf-8"
		}
		decoded, err := charset.NewReader(bytes.NewReader(s.Data), contentType)
		if err != nil {
			return "", "", err
		}
		page, err := html.Parse(decoded)
		if err != nil {
			return "", "", err
		}
		address, _ := url.Parse(s.URL) // Fetch made it
		article, err := readability.FromDocument(page, address)
		if err != nil {
			return "", "", err
		}
		root := cmp.Or(article.Node, page)
		// The library runs the cells together where a table is too intricate for Markdown.
		for node := range root.Descendants() {
			if node.Type == html.ElementNode && (node.Data == "td" || node.Data == "th") {
				node.AppendChild(&html.Node{Type: html.TextNode, Data: " "})
			}
		}
		converted, err := converter.NewConverter(converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(),
			table.NewTablePlugin(table.WithHeaderPromotion(true), table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal)))).
			ConvertNode(root, converter.WithDomain(s.URL))
		return article.Title(), string(converted), err
	})
}

func (s *Source) readPDF(ctx context.Context) {
	s.extract(ctx, func() (title, text string, err error) {
		reader, err := pdf.NewReader(bytes.NewReader(s.Data), int64(len(s.Data)))
		if err != nil {
			return "", "", err
		}
		var out strings.Builder
		for number := 1; number <= reader.NumPage() && out.Len() < note.MaxBytes; number++ {
			if page := reader.Page(number); !page.V.IsNull() {
				if text := pageText(page.Content().Text); text != "" {
					fmt.Fprintf(&out, "## p. %d\n\n%s\n\n", number, text)
				}
			}
		}
		return reader.Trailer().Key("Info").Key("Title").Text(), out.String(), nil
	})
}

// pageText joins glyphs into lines. Many PDFs have no space characters, only gaps.
func pageText(glyphs []pdf.Text) string {
	var out strings.Builder
	for i, g := range glyphs {
		if i > 0 {
			last := glyphs[i-1]
			size := max(math.Abs(last.FontSize), 1)
			switch {
			case math.Abs(g.Y-last.Y) > size/2:
				out.WriteByte('\n')
			case last.W > 0 && g.X-last.X-last.W > size/7, last.W == 0 && g.X-last.X > size:
				out.WriteByte(' ')
			}
		}
		if g.S != "\n" && g.S != "\uFFFD" {
			out.WriteString(g.S)
		}
	}
	var lines []string
	for line := range strings.Lines(out.String()) {
		if line = note.OneLine(line); line != "" {
			lines = append(lines, note.Escape(line))
		}
	}
	return strings.Join(lines, "\n")
}
