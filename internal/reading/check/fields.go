package check

import (
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/model/policyfile"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/text/spelling"
	"nexus/schema"
	"nexus/vault"
)

const isMissing = " is missing; "

func frontmatter(c *checker, f *vault.File) {
	head := f.Head()
	if f.Place != schema.Wiki || head.Unreadable.Text != "" {
		return
	}
	if head.FrontProblem.Text != "" {
		c.report(f.Path, head.FrontProblem.Line, "", "%s", message.Stored(head.FrontProblem.Text))
		return
	}
	var missing []string
	for _, rule := range c.Schema.FieldsOf(f.Text("type")) {
		field, has := head.Fields.Get(rule.Name)
		switch empty := !has || !rule.IsList() && (len(field.Values) == 0 || strings.TrimSpace(field.Values[0]) == ""); {
		case empty && rule.Optional:
		case !head.HasFront:
			missing = append(missing, rule.Name)
		case empty:
			c.report(f.Path, max(1, field.Line), rule.Name, "%s%sadd %s", rule.Name, isMissing, example(rule))
		case field.Shape == note.Nested:
			c.report(f.Path, field.Line, rule.Name, "%s holds nested YAML; put quotes around a value with : [ or {", rule.Name)
		case rule.IsList():
		case len(field.Values) > 1:
			c.report(f.Path, field.Line, rule.Name, "%s takes one value, not a list", rule.Name)
		case rule.Type == "agent":
			c.agent(f, field)
		default:
			if err := rule.Check(field.Values[0]); err != nil {
				c.report(f.Path, field.Line, rule.Name, "%s: %v", rule.Name, err)
			}
		}
	}
	if len(missing) > 0 {
		c.report(f.Path, 1, "", "the page has no frontmatter; it needs %s", strings.Join(missing, ", "))
	}
}

func example(rule schema.Field) string {
	value := map[string]string{"text": "TEXT", "date": "YYYY-MM-DD", "number": "NUMBER", "boolean": "true or false", "agent": "NAME"}[rule.Type]
	switch {
	case rule.IsList():
		value = "[]"
	case rule.Type == "choice":
		value = "one of " + message.List(rule.Choices, 12).String()
	}
	return rule.Name + ": " + value
}

func (c *checker) agent(f *vault.File, field note.Field) {
	name := filename.Fold(strings.TrimSpace(field.Values[0]))
	if _, known := c.Team.Find(name); !known && name != policy.Nexus && name != policy.External {
		c.report(f.Path, field.Line, field.Key, "%s: there is no agent %q; the team is %s", field.Key, field.Values[0], strings.Join(c.Team.Names(), ", "))
	}
}

func policies(c *checker) error {
	for _, p := range c.Team {
		if p.Problem != "" {
			c.report(policyfile.Path(p.Name), p.ProblemLine, "", "%s", message.Stored(p.Problem))
		}
	}
	return nil
}

func unknownTag(c *checker, f *vault.File) {
	if f.Place != schema.Wiki || len(c.Schema.Tags) == 0 {
		return
	}
	judge := func(line int, tag string) {
		if c.Schema.AllowsTag(tag) {
			return
		}
		if nearest, slip := spelling.Nearest(tag, c.Schema.Tags); slip {
			c.report(f.Path, line, tag, "the tag %q is not in the taxonomy; did you mean %q?", tag, nearest)
		} else {
			c.report(f.Path, line, tag, "the tag %q is not in the taxonomy; use one of %s, or have the owner add it to SCHEMA.md", tag, message.List(c.Schema.Tags, 8))
		}
	}
	field, _ := f.Head().Fields.Get(c.Schema.Key("tags"))
	for _, tag := range note.TagNames(f.List("tags")) {
		judge(field.Line, tag)
	}
	for _, tag := range f.Note().Tags {
		judge(tag.Line, tag.Text)
	}
}

func missingSource(c *checker, f *vault.File) {
	advice := func(name string) string {
		if guess := c.Guess(name); guess.File != nil {
			return "did you mean " + guess.File.Path + "?"
		}
		return "ingest it first, or give a URL"
	}
	if rule, _ := c.Schema.Field("sources"); f.Place == schema.Wiki && rule.Type == "sources" {
		field, _ := f.Head().Fields.Get(rule.Name)
		for _, source := range c.Sources(f) {
			if source.Missing {
				c.report(f.Path, field.Line, source.Name, "the source %q names no file; %s", source.Name, advice(source.Name))
			}
		}
	}
	for _, e := range c.edges {
		if e.To == nil && e.Link.Form == note.Citation && !e.Link.Quiet && !e.Link.Generated {
			c.report(f.Path, e.Link.Line, e.Link.Target, "the citation %q names no file; %s", e.Link.Target, advice(e.Link.Target))
		}
	}
}

// namesOf returns the folded title and aliases by which a page is known.
func namesOf(f *vault.File) []string {
	names := []string{filename.Fold(f.Title())}
	for _, alias := range f.List("aliases") {
		names = append(names, filename.Fold(note.OneLine(alias)))
	}
	return names
}

func (r *run) readTitles() map[string][]*vault.File {
	titles := make(map[string][]*vault.File, len(r.Files()))
	for page := range r.Pages() {
		for _, name := range namesOf(page) {
			if pages := titles[name]; len(pages) < 8 && (len(pages) == 0 || pages[len(pages)-1] != page) {
				titles[name] = append(pages, page)
			}
		}
	}
	return titles
}

// duplicate lets a page and its translation share a title.
func duplicate(c *checker, f *vault.File) {
	if f.Place != schema.Wiki {
		return
	}
	language := func(f *vault.File) string { return filename.Fold(f.Text("language") + f.Text("lang")) }
	for i, name := range namesOf(f) {
		for _, other := range c.titles()[name] {
			if other == f || language(other) != language(f) {
				continue
			}
			key, what := c.Schema.Key("title"), "title"
			if i > 0 {
				key, what = "aliases", "alias"
			}
			field, _ := f.Head().Fields.Get(key)
			c.report(f.Path, max(1, field.Line), name, "%s also goes by the %s %q; merge the pages, or tell them apart", other.Path, what, name)
			return
		}
	}
}
