package check

import (
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/fault"
	"nexus/internal/model/policyfile"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/text/spelling"
	"nexus/schema"
	"nexus/vault"
)

func frontmatter(c *checker, f *vault.File) {
	head := f.Head()
	if f.Place != schema.Wiki || head.Unreadable.Text != "" {
		return
	}
	if problem := head.FrontProblem; problem.Text != "" {
		c.report(atLine(f.Path, problem.Line), "%s", message.Stored(problem.Text))
		return
	}
	wanted := c.Schema.FieldsOf(f.Text("type"))
	if !head.HasFront {
		c.noFrontmatter(f, wanted)
		return
	}
	for _, want := range wanted {
		c.checkField(f, want)
	}
}

func (c *checker) noFrontmatter(f *vault.File, wanted []schema.Field) {
	var required []string
	hasDefaults := true
	for _, want := range wanted {
		if !want.Optional {
			required = append(required, want.Name)
			hasDefaults = hasDefaults && want.Default != nil
		}
	}
	switch {
	case len(required) == 0:
	case hasDefaults:
		c.lacksDefault(atTop(f.Path), strings.Join(required, ", "))
	default:
		c.report(atTop(f.Path), "the page has no frontmatter; it needs %s", strings.Join(required, ", "))
	}
}

// lacksDefault only warns, since the schema says what the page is to have.
func (c *checker) lacksDefault(at spot, name string) {
	c.report(at, "%s is missing; %s fills in the default", name, message.Verb("lint").With("fix", ""))
	c.findings[len(c.findings)-1].Severity = fault.SeverityWarning
}

func (c *checker) checkField(f *vault.File, want schema.Field) {
	field, isFilled := filledField(f, want)
	at := atLine(f.Path, max(1, field.Line)).about(want.Name)
	switch {
	case !isFilled && want.Optional:
	case !isFilled && want.Default != nil:
		c.lacksDefault(at, want.Name)
	case !isFilled:
		c.report(at, "%s is missing; add %s: %s", want.Name, want.Name, exampleValue(want))
	case field.Shape == note.Nested:
		c.report(at, "%s holds nested YAML; put quotes around a value with : [ or {", want.Name)
	case want.IsList(): // tags and sources have rules of their own
	case len(field.Values) > 1:
		c.report(at, "%s takes one value, not a list", want.Name)
	case want.Type == "agent":
		c.checkAgent(at.about(field.Key), field)
	default:
		if err := want.Check(field.Values[0]); err != nil {
			c.report(at, "%s: %v", want.Name, err)
		}
	}
}

// filledField returns a page's field, and whether it has a value. An empty list is one.
func filledField(f *vault.File, want schema.Field) (note.Field, bool) {
	field, has := f.Head().Fields.Get(want.Name)
	if !has || want.IsList() {
		return field, has
	}
	return field, len(field.Values) > 0 && strings.TrimSpace(field.Values[0]) != ""
}

// lacksField reports whether the schema asks a page for a field to which it gives no value.
func (r *run) lacksField(f *vault.File, name string) bool {
	for _, want := range r.Schema.FieldsOf(f.Text("type")) {
		if want.Name == name {
			_, isFilled := filledField(f, want)
			return !isFilled
		}
	}
	return false
}

func exampleValue(want schema.Field) message.Message {
	if want.IsList() {
		return message.New("[]")
	}
	switch want.Type {
	case "choice":
		return message.New("one of %s", message.List(want.Choices, 12))
	case "date":
		return message.New("YYYY-MM-DD")
	case "number":
		return message.New("NUMBER")
	case "boolean":
		return message.New("true or false")
	case "agent":
		return message.New("NAME")
	}
	return message.New("TEXT")
}

func (c *checker) checkAgent(at spot, field note.Field) {
	written := field.Values[0]
	name := filename.Fold(strings.TrimSpace(written))
	_, isOnTeam := c.Team.Find(name)
	if isOnTeam || name == policy.Nexus || name == policy.External {
		return
	}
	team := strings.Join(c.Team.Names(), ", ")
	c.report(at, "%s: there is no agent %q; the team is %s", field.Key, written, team)
}

func malformedPolicies(c *checker) error {
	for _, p := range c.Team {
		if p.Problem != "" {
			c.report(atLine(policyfile.Path(p.Name), p.ProblemLine), "%s", message.Stored(p.Problem))
		}
	}
	return nil
}

func unknownTag(c *checker, f *vault.File) {
	if f.Place != schema.Wiki || len(c.Schema.Tags) == 0 {
		return
	}
	inField := atField(f, c.Schema.Key("tags"))
	for _, tag := range note.TagNames(f.List("tags")) {
		c.checkTag(inField, tag)
	}
	for _, tag := range f.Note().Tags {
		c.checkTag(atLine(f.Path, tag.Line), tag.Text)
	}
}

func (c *checker) checkTag(at spot, tag string) {
	if c.Schema.AllowsTag(tag) {
		return
	}
	at = at.about(tag)
	if nearest, isSlip := spelling.Nearest(tag, c.Schema.Tags); isSlip {
		c.report(at, "the tag %q is not in the taxonomy; did you mean %q?", tag, nearest)
		return
	}
	c.report(at, "the tag %q is not in the taxonomy; use one of %s, or have the owner add it to %s",
		tag, message.List(c.Schema.Tags, 8), c.Schema.File)
}
