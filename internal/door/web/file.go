package web

import (
	"cmp"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"time"

	"nexus/internal/door/notehtml"
	"nexus/internal/fault"
	"nexus/vault"
)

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
	kind := notehtml.PictureType(f.Path)
	header := r.w.Header()
	header.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	header.Set("Content-Type", cmp.Or(kind, "application/octet-stream"))
	if kind == "" || kind == notehtml.PictureType(".svg") {
		savedAs := map[string]string{"filename": path.Base(f.Path)}
		header.Set("Content-Disposition", mime.FormatMediaType("attachment", savedAs))
	}
	http.ServeContent(r.w, r.Request, "", time.Time{}, content)
	return nil
}
