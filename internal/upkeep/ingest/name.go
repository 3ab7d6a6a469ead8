package ingest

import (
	"bytes"
	"cmp"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"

	"nexus/internal/document/office"
	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
)

// This file settles a source's type, and the name that it is stored under.

// plausibleExtension is false of the end of "2401.12345v2" or "Notes. Part one".
var plausibleExtension = lazy.Regexp(`^\.(?:[a-z][a-z0-9+_-]{0,10}|7z|3gp|3ds|3mf)$`)

func (s *Source) namedExtension() string {
	if extension := strings.ToLower(path.Ext(s.Name)); plausibleExtension.MatchString(extension) {
		return extension
	}
	return ""
}

// trueExtension trusts the name of a file, unless that is plainly another kind of document.
// For a download, or a name with no extension, it goes by the content.
func (s *Source) trueExtension() string {
	named := s.namedExtension()
	isDownload := s.URL != ""
	switch {
	case office.Reads(named) && !s.isPage():
		return named
	case bytes.HasPrefix(s.Data, []byte("%PDF-")) && (isDownload || !isText(s.Data)):
		return ".pdf"
	case named != "" && !isDownload:
		return cmp.Or(office.Extension(s.Data), named)
	}
	byContent := cmp.Or(office.Extension(s.Data), extensionOf(s.ContentType),
		extensionOf(http.DetectContentType(s.Data)))
	switch {
	case byContent == "":
		return named
	case byContent != ".txt":
		return byContent
	case isDownload: // a server calls Markdown and code plain text too
		return cmp.Or(named, ".txt")
	}
	return ".md" // what is piped in is most often Markdown
}

func (s *Source) isPage() bool { return extensionOf(s.ContentType) == ".html" && isText(s.Data) }

var extensions = map[string]string{
	"text/html":             ".html",
	"application/xhtml+xml": ".html",
	"application/pdf":       ".pdf",
	"text/markdown":         ".md",
	"text/plain":            ".txt",
	"application/json":      ".json",
	"image/png":             ".png",
	"image/jpeg":            ".jpg",
	"image/gif":             ".gif",
	"image/webp":            ".webp",
	"image/svg+xml":         ".svg",
}

func extensionOf(contentType string) string {
	mediaType, _, _ := mime.ParseMediaType(contentType) // it gives the type even where a parameter is malformed
	return extensions[mediaType]
}

// datedName has no extension. The date keeps a source from taking a page's links, or a name such as AGENTS.md.
func (s *Source) datedName(today string) string {
	parts := strings.Split(s.Name[:len(s.Name)-len(s.namedExtension())], "/")
	if s.goesByTitle() {
		parts = []string{s.title}
	}
	for i := range parts {
		parts[i] = filename.NumberedSlug(parts[i])
	}
	last := len(parts) - 1
	parts[last] = today + "-" + parts[last]
	return path.Join(parts...)
}

// goesByTitle is true of a download whose address has no name worth keeping, as a file's name or a paper's number is.
func (s *Source) goesByTitle() bool {
	if s.URL == "" || s.title == "" || s.isNamed {
		return false
	}
	isFile := s.namedExtension() == s.extension && !slices.Contains(pageExtensions, s.extension)
	return !isFile && !strings.Contains(filename.NumberedSlug(s.Name), ".")
}

var pageExtensions = []string{".html", ".htm", ".xhtml"}

func (s *Source) safeExtension() string {
	isSane := len(s.extension) > 1 && len(s.extension) <= 12
	if isSane && filename.Unfit("x"+s.extension) == "" {
		return s.extension
	}
	return ".bin"
}
