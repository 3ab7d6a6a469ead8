// Package decision keeps the objections to a decision page, which no verb can paper over.
package decision

import (
	"path"
	"strings"

	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
	"nexus/vault"
)

// Objection is one agent's open disagreement with a decision.
type Objection struct {
	ID    string `json:"id"`
	Path  string `json:"path"`
	Agent string `json:"agent"`
	Date  string `json:"date"`
	Text  string `json:"text"`
}

// ObjectionsKey is the list in a page's frontmatter that holds its open objections.
const ObjectionsKey = "objections"

var objectionItem = lazy.Regexp(`^([0-9a-f]{8}) · (\S+) · (\d{4}-\d\d-\d\d) · (.+)`)

func (o Objection) item() string {
	return strings.Join([]string{o.ID, o.Agent, o.Date, o.Text}, " · ")
}

func parseObjections(items []string) []Objection {
	var open []Objection
	for _, item := range items {
		if m := objectionItem.FindStringSubmatch(item); m != nil {
			open = append(open, Objection{ID: m[1], Agent: m[2], Date: m[3], Text: m[4]})
		}
	}
	return open
}

// ObjectionsTo returns a page's open objections.
func ObjectionsTo(f *vault.File) []Objection {
	open := parseObjections(f.List(ObjectionsKey))
	for i := range open {
		open[i].Path = f.Path
	}
	return open
}

// Objections returns the open objections of the whole wiki.
func Objections(snap *vault.Snapshot) []Objection {
	var open []Objection
	for page := range snap.Pages() {
		open = append(open, ObjectionsTo(page)...)
	}
	return open
}

// IsPage reports whether a page records a decision.
func IsPage(f *vault.File) bool {
	return f.Type() == "decision" || filename.Same(path.Base(path.Dir(f.Path)), "decisions")
}
