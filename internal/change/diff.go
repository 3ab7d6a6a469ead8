package change

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"nexus/internal/text/note"
)

// Diff returns the unified diff of the files for which keep is true, by their new paths.
func (p *Plan) Diff(keep func(file string, role Role) bool) string {
	var out strings.Builder
	for _, s := range p.Steps() {
		if !s.MovesAway() && keep(s.Path, s.Role) {
			origin := p.Origin(s)
			out.WriteString(Diff(origin.Path, s.Path, origin.Old, s.New))
		}
	}
	for _, c := range p.carriedFiles() {
		if keep(c.to, Exact) {
			out.WriteString(Diff(c.from, c.to, nil, nil))
		}
	}
	return out.String()
}

// Diff returns the unified diff of one file, whose path may have changed.
func Diff(from, to string, before, after []byte) string {
	var rename string
	if from != to {
		rename = fmt.Sprintf("rename from %s\nrename to %s\n", from, to)
	}
	oldLabel := diffLabel("a/"+from, before)
	newLabel := diffLabel("b/"+to, after)
	switch {
	case same(before, after):
		return rename
	case !isText(before) || !isText(after):
		return fmt.Sprintf("%sBinary files %s and %s differ\n", rename, oldLabel, newLabel)
	case len(before)+len(after) == 0: // an empty file comes or goes
		return fmt.Sprintf("--- %s\n+++ %s\n", oldLabel, newLabel)
	}
	return rename + udiff.Unified(oldLabel, newLabel, string(before), string(after))
}

func diffLabel(name string, data []byte) string {
	if data == nil {
		return "/dev/null"
	}
	return name
}

func isText(data []byte) bool { return note.NotText(data).Text == "" }
