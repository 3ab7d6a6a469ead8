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
		if origin := p.Origin(s); (s.New != nil || s.To == "") && keep(s.Path, s.Role) {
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
	var moved string
	if from != to {
		moved = fmt.Sprintf("rename from %s\nrename to %s\n", from, to)
	}
	a, b := "a/"+from, "b/"+to
	if before == nil {
		a = "/dev/null"
	}
	if after == nil {
		b = "/dev/null"
	}
	switch {
	case same(before, after):
		return moved
	case note.NotText(before).Text != "" || note.NotText(after).Text != "":
		return fmt.Sprintf("%sBinary files %s and %s differ\n", moved, a, b)
	case len(before)+len(after) == 0:
		return fmt.Sprintf("--- %s\n+++ %s\n", a, b)
	}
	return moved + udiff.Unified(a, b, string(before), string(after))
}
