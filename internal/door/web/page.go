package web

import (
	"cmp"
	"html/template"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nexus/internal/fault"
	"nexus/internal/reading/history"
	"nexus/internal/reading/linkgraph"
	"nexus/internal/team/decision"
	"nexus/internal/text/arguments"
	"nexus/vault"
)

// pictures are shown in a page. An SVG's scripts do not run in an img element.
var pictures = map[string]string{
	".png":  "image/png",
	".jpg":  "image/jpeg",
	".jpeg": "image/jpeg",
	".gif":  "image/gif",
	".webp": "image/webp",
	".avif": "image/avif",
	".svg":  "image/svg+xml",
}

// pictureType returns a file's media type, or "" if it is no picture.
func pictureType(file string) string { return pictures[strings.ToLower(path.Ext(file))] }

// named returns the file that the address names. A snapshot has no dot file, and gives a symlink no rev.
func (r *request) named() (*vault.File, error) {
	name := r.PathValue("path")
	f := r.snap.File(name)
	if f == nil {
		f, _ = r.snap.Resolve("", name)
	}
	if f == nil || f.Rev == "" {
		return nil, fault.New(fault.NotFound, "There is no page %s.", name)
	}
	return f, nil
}

func (srv *Server) file(r *request) error {
	f, err := r.named()
	if err != nil {
		return err
	}
	content, err := os.OpenInRoot(r.snap.Root, filepath.FromSlash(f.Path))
	if err != nil {
		return fault.New(fault.NotFound, "%s cannot be opened", f.Path)
	}
	defer content.Close()
	kind := pictureType(f.Path)
	header := r.w.Header()
	header.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	header.Set("Content-Type", cmp.Or(kind, "application/octet-stream"))
	if kind == "" || kind == pictures[".svg"] {
		savedAs := map[string]string{"filename": path.Base(f.Path)}
		header.Set("Content-Disposition", mime.FormatMediaType("attachment", savedAs))
	}
	http.ServeContent(r.w, r.Request, "", time.Time{}, content)
	return nil
}

type pageView struct {
	File *vault.File
	// Titled is set when the note starts with a heading of its own.
	Titled            bool
	Body              template.HTML
	Download, Picture string
	Objections        []decision.Objection
	Links             linkgraph.Links
	History           []history.Logged
}

func (srv *Server) page(r *request) error {
	f, err := r.named()
	if err != nil {
		return err
	}
	v := pageView{File: f, Download: fileURL(f.Path), Objections: decision.ObjectionsTo(f)}
	if f.IsNote() {
		data, err := f.Read()
		if err != nil {
			return err
		}
		v.Body = renderNote(r.snap, f.Path, data)
		v.Titled = strings.HasPrefix(string(v.Body), "<h1")
	} else if pictureType(f.Path) != "" {
		v.Picture = v.Download
	}
	if v.Links, err = srv.owner.Links(r.Context(), linkgraph.LinksRequest{Page: f.Path}); err != nil {
		return err
	}
	v.Links.In = v.Links.In[:min(len(v.Links.In), 100)]
	log, err := srv.owner.Log(r.Context(), history.Request{In: arguments.Of(f.Path), Limit: 10})
	if err != nil {
		return err
	}
	slices.Reverse(log.Entries)
	v.History = log.Entries
	return show(r, http.StatusOK, "page", f.Title(), v)
}
