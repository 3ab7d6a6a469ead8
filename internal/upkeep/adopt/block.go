package adopt

import (
	"fmt"
	"strings"

	"nexus/internal/text/note"
)

const standardFields = `fields:                      # every wiki page; "?" marks an optional one; unlisted fields are allowed
  title: text
  created: date
  updated: date
  type: [project, concept, entity, decision, query, incubation, summary]
  status: [active, draft, blocked, accepted, done, archived]
  tags: tags
  sources: sources
  agent: agent               # who last wrote it
  summary: text
  owner: agent?              # who answers for it
  due: date?
`

// Block returns the yaml nexus block for SCHEMA.md.
func (s *Survey) Block() string {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	section := func(name string, rows []string) {
		if len(rows) > 0 {
			line("%s:\n  %s", name, strings.Join(rows, "\n  "))
		}
	}
	line("format: 1\ntimezone: %s", note.Text(s.timezone))
	line("language: %s                 # of generated notes: en or ru", s.language)
	section("layout", s.layoutRows())
	var names, fields, lint []string
	for _, pair := range s.names {
		names = append(names, pair[0]+": "+pair[1])
	}
	section("field_names", names)
	for _, f := range s.fields {
		key, value := f.Name, f.Type
		if f.Type == "choice" {
			value = note.Items(f.Choices...).String()
		}
		if f.Optional && f.Type == "choice" {
			key += "?"
		} else if f.Optional {
			value += "?"
		}
		fields = append(fields, fmt.Sprintf("%s: %s", note.Text(key), value))
	}
	if section("fields", fields); s.Kind == NewVault {
		out.WriteString(standardFields)
	}
	line(`%-28s # the taxonomy; empty allows any tag; "ai" also allows "ai/agents"`, "tags: "+note.Items(s.Tags...).String())
	line("min_links: %d", s.minLinks)
	for _, rule := range s.Softened {
		lint = append(lint, fmt.Sprintf("%-26s # make it an error once the old pages are mended", rule+": warning"))
	}
	section("lint", lint)
	return note.Fence("yaml nexus", out.String())
}

// layoutRows lists what differs from the standard layout.
func (s *Survey) layoutRows() (rows []string) {
	for _, row := range [][3]string{
		{"raw", note.Items(s.Raw...).String(), "[raw]"}, {"wiki", note.Items(s.Wiki...).String(), "[wiki]"},
		{"templates", note.Items(s.Templates...).String(), "[]"}, {"projects", s.projects, ""},
		{"index", note.Text(s.Index).String(), "index.md"}, {"log", note.Text(s.Log).String(), "log.md"},
	} {
		if row[1] != row[2] {
			rows = append(rows, row[0]+": "+row[1])
		}
	}
	return rows
}
