package adopt

import (
	"bytes"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/storage/gitrules"
	"nexus/internal/text/message"
	"nexus/schema"
)

// ignored is what no vault wants in git.
var ignored = []string{".obsidian/workspace*.json", ".obsidian/cache", ".trash/", ".DS_Store", "Thumbs.db", ".env"}

// handoffsRule has Nexus merge each project's hand-offs.
const handoffsRule = "*-handoffs.md merge=nexus"

// asPattern spells a path for .gitattributes, where a space would end it.
func asPattern(file string) string { return strings.ReplaceAll(file, " ", "[[:space:]]") }

// attributes keep a checkout from changing a source's bytes, and let Nexus merge what it writes.
func attributes(l *schema.Layout) (lines []string) {
	for _, raw := range l.Raw {
		lines = append(lines, asPattern(raw)+"/** -text")
	}
	generated := []string{
		"/" + l.Log,
		"/" + l.Index,
		l.Mocs + "/**/*.md",
		l.Briefings + "/*.md",
		l.Plans + "/*.md",
		l.Journal + "/*.md",
	}
	for _, glob := range generated {
		lines = append(lines, asPattern(glob)+" merge=nexus")
	}
	return lines
}

func (s *scaffold) addGitRules(moreAttributes ...string) {
	s.addLines(gitrules.IgnoreFile, ignored...)
	s.addLines(gitrules.AttributesFile, append(attributes(&s.rules.Layout), moreAttributes...)...)
	s.addLines(gitrules.AttributesFile, convertedSources(s.p)...) // which goes by the lines above
}

// convertedSources returns a rule for each source whose line endings git has
// converted on disk. It keeps the file as it was to git, which would else see every line change.
func convertedSources(p *change.Plan) (rules []string) {
	before, after := p.WorkTree(), p.WorkTreeAfter()
	for _, f := range p.Before.Files() {
		if f.Place != schema.Raw {
			continue
		}
		if !before.Conversion(f.Path).Endings.Normalized || after.Conversion(f.Path).Endings.Normalized {
			continue
		}
		data, _ := f.Read() // one that cannot be read is not compared with git either
		normalized := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		if len(normalized) < len(data) && before.IsStaged(f.Path, normalized) {
			rules = append(rules, gitrules.Literal(f.Path)+" "+before.Attribute(f.Path, "text").Spell("text"))
		}
	}
	return rules
}

// warnOfTracked names what git tracked before there was a rule against it, and goes on tracking.
func warnOfTracked(p *change.Plan) {
	noRuleFiles := func(string) []byte { return nil }
	unwanted := gitrules.NewIgnores(gitrules.Dialect{}, noRuleFiles, []byte(strings.Join(ignored, "\n")))
	var tracked []string
	for _, t := range p.WorkTree().TrackedIn(".") {
		if fileOrFolder := unwanted.IgnoredAs(t.Path); fileOrFolder != "" {
			tracked = append(tracked, fileOrFolder)
		}
	}
	if len(tracked) > 0 {
		const format = "git tracks %s, which belongs to one machine and will be committed whenever it changes; " +
			"end that with git rm -r --cached"
		p.Warn("init", "", format, message.List(slices.Compact(tracked), 5))
	}
}
