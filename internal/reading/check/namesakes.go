package check

import (
	"strings"

	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/schema"
	"nexus/vault"
)

// This file judges the links whose name several files have.

func ambiguousLink(c *checker, f *vault.File) {
	for _, e := range c.edges {
		if !isWritten(e) || e.To == nil || len(c.Namesakes(e.To.Path)) == 1 {
			continue
		}
		name := e.Link.Name()
		meant := c.Meant(f.Path, name)
		switch page := c.hiddenPage(e); {
		case page != nil:
			c.report(atLink(e), "[[%s]] reaches the source %s, and not the page of that name; write [[%s]] or [[%s]]",
				name, e.To.Path, filename.TrimMD(page.Path), filename.TrimMD(e.To.Path))
		case e.Ambiguous:
			_, tied := c.Resolve(f.Path, name)
			c.report(atLink(e), "[[%s]] fits %s equally; write the path, as in [[%s]]",
				name, message.List(pathsOf(tied), 3), filename.TrimMD(meant.Path))
		case meant != e.To:
			c.report(atLink(e), "[[%s]] opens %s, in another tree; write [[%s]]", name, e.To.Path,
				filename.TrimMD(meant.Path))
		}
	}
}

func pathsOf(files []*vault.File) (paths []string) {
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths
}

// hiddenPage returns the page that a link fits as well as the source which it reaches, or nil.
func (r *run) hiddenPage(e vault.Edge) *vault.File {
	name := "/" + filename.Fold(filename.TrimMD(e.Link.Name()))
	if e.To.Place != schema.Raw || e.Cites() || name == "/"+filename.Fold(filename.TrimMD(e.To.Path)) {
		return nil
	}
	for _, page := range r.Namesakes(e.To.Path) {
		fits := strings.HasSuffix("/"+filename.Fold(filename.TrimMD(page.Path)), name)
		if fits && page.Place == schema.Wiki && page != e.From {
			return page
		}
	}
	return nil
}

// isMeantByLinks reports whether a link to a namesake is meant for a page, which is that link's finding.
func (r *run) isMeantByLinks(page *vault.File) bool {
	for _, namesake := range r.Namesakes(page.Path) {
		for _, e := range r.In(namesake) {
			if e.Counts() && isWritten(*e) &&
				(r.Meant(e.From.Path, e.Link.Name()) == page || r.hiddenPage(*e) == page) {
				return true
			}
		}
	}
	return false
}
