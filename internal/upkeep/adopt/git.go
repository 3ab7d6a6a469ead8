package adopt

import (
	"bytes"
	"strings"

	"nexus/internal/change"
	"nexus/internal/storage/gitrules"
	"nexus/internal/text/message"
	"nexus/schema"
)

// ignored is what no vault wants in git.
var ignored = []string{".obsidian/workspace*.json", ".obsidian/cache", ".trash/", ".DS_Store", "Thumbs.db", ".env"}

var asPattern = strings.NewReplacer(" ", "[[:space:]]").Replace

func verbatimRule(raw string) string { return asPattern(raw) + "/** -text" }

// attributes keep a checkout from changing a source's bytes, and let Nexus merge what it writes.
func attributes(l *schema.Layout) (lines []string) {
	for _, raw := range l.Raw {
		lines = append(lines, verbatimRule(raw))
	}
	for _, generated := range []string{"/" + l.Log, "/" + l.Index, l.Mocs + "/**/*.md", l.Briefings + "/*.md", l.Plans + "/*.md", l.Journal + "/*.md"} {
		lines = append(lines, asPattern(generated)+" merge=nexus")
	}
	return lines
}

func (s *scaffold) gitRules(isNew bool) {
	s.lines(gitrules.IgnoreFile, ignored...)
	s.lines(gitrules.AttributesFile, attributes(&s.p.Before.Schema.Layout)...)
	if isNew {
		s.lines(gitrules.AttributesFile, "*-handoffs.md merge=nexus")
	}
	s.lines(gitrules.AttributesFile, convertedSources(s.p)...)
	if isNew {
		warnOfTracked(s.p)
	}
}

// convertedSources returns a rule for each source whose line endings git has
// converted on disk. It keeps the file as it was to git, which would else see every line change.
func convertedSources(p *change.Plan) (rules []string) {
	before, after := p.WorkTree(), p.WorkTreeAfter()
	for _, f := range p.Before.Files() {
		if f.Place != schema.Raw || !before.Conversion(f.Path).Endings.Normalized || after.Conversion(f.Path).Endings.Normalized {
			continue
		}
		data, _ := f.Read() // one that cannot be read is not compared with git either
		if stored := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")); len(stored) < len(data) && before.IsStaged(f.Path, stored) {
			rules = append(rules, gitrules.Literal(f.Path)+" "+before.Attribute(f.Path, "text").Spell("text"))
		}
	}
	return rules
}

// warnOfTracked names what git tracked before there was a rule against it, and goes on tracking.
func warnOfTracked(p *change.Plan) {
	unwanted := gitrules.NewIgnores(gitrules.Dialect{}, func(string) []byte { return nil }, []byte(strings.Join(ignored, "\n")))
	var tracked []string
	for _, t := range p.WorkTree().TrackedIn(".") {
		if covered := unwanted.IgnoredAs(t.Path); covered != "" && (len(tracked) == 0 || tracked[len(tracked)-1] != covered) {
			tracked = append(tracked, covered)
		}
	}
	if len(tracked) > 0 {
		p.Warn("init", "", "git tracks %s, which belongs to one machine and will be committed whenever it changes; end that with git rm -r --cached",
			message.List(tracked, 5))
	}
}
