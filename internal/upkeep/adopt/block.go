package adopt

import (
	"fmt"
	"strings"

	"nexus/internal/text/note"
	"nexus/schema"
)

const standardFields = `
fields:                      # every wiki page; "?" marks an optional one; unlisted fields are allowed
  title: text
  created: date
  updated: date
  type: [project, concept, entity, decision, query, incubation, summary]
  status: [active, draft, blocked, accepted, done, archived, superseded]
  tags: tags
  sources: sources
  agent: agent               # who last wrote it
  summary: text
  owner: agent?              # who answers for it
  due: date?
`

// block returns the yaml nexus block for SCHEMA.md.
func (s *Survey) block() string {
	var out strings.Builder
	fmt.Fprintf(&out, "format: 1\ntimezone: %s\n", note.Text(s.timezone))
	fmt.Fprintf(&out, "language: %s                 # of generated notes: en or ru\n", s.language)
	out.WriteString(section("layout", s.layoutRows()))
	out.WriteString(section("field_names", s.nameRows()))
	out.WriteString(section("fields", s.fieldRows()))
	if s.Kind == NewVault {
		out.WriteString(strings.TrimPrefix(standardFields, "\n"))
	}
	tags := "tags: " + note.Items(s.Tags...).String()
	fmt.Fprintf(&out, `%-28s # the taxonomy; empty allows any tag; "ai" also allows "ai/agents"`+"\n", tags)
	fmt.Fprintf(&out, "min_links: %d\n", s.minLinks)
	out.WriteString(section("lint", s.lintRows()))
	return note.Fence("yaml nexus", out.String())
}

// section returns a key with its rows under it, or with no rows nothing.
func section(key string, rows []string) string {
	if len(rows) == 0 {
		return ""
	}
	return key + ":\n  " + strings.Join(rows, "\n  ") + "\n"
}

// layoutRows lists what differs from the standard layout.
func (s *Survey) layoutRows() (rows []string) {
	settings := []struct{ key, value, standard string }{
		{"raw", note.Items(s.Raw...).String(), "[raw]"},
		{"wiki", note.Items(s.Wiki...).String(), "[wiki]"},
		{"templates", note.Items(s.Templates...).String(), "[]"},
		{"projects", s.projects, ""},
		{"daily", optionalText(s.Daily), ""},
		{"daily_format", optionalText(s.dailyFormat), ""},
		{"index", note.Text(s.Index).String(), "index.md"},
		{"log", note.Text(s.Log).String(), "log.md"},
	}
	for _, setting := range settings {
		if setting.value != setting.standard {
			rows = append(rows, setting.key+": "+setting.value)
		}
	}
	return rows
}

func optionalText(text string) string {
	if text == "" {
		return ""
	}
	return note.Text(text).String()
}

func (s *Survey) nameRows() (rows []string) {
	for _, name := range s.names {
		rows = append(rows, name.standard+": "+name.own)
	}
	return rows
}

// fieldRows marks an optional field after its type, or for a list of choices after its key.
func (s *Survey) fieldRows() (rows []string) {
	for _, f := range s.fields {
		mark := optionalMark(f)
		if f.Type == "choice" {
			rows = append(rows, fmt.Sprintf("%s: %s", note.Text(f.Name+mark), note.Items(f.Choices...)))
		} else {
			rows = append(rows, fmt.Sprintf("%s: %s", note.Text(f.Name), f.Type+mark))
		}
	}
	return rows
}

func optionalMark(f schema.Field) string {
	if f.Optional {
		return "?"
	}
	return ""
}

func (s *Survey) lintRows() (rows []string) {
	for _, rule := range s.Softened {
		rows = append(rows, fmt.Sprintf("%-26s # make it an error once the old pages are mended", rule+": warning"))
	}
	for _, rule := range s.Off {
		rows = append(rows, fmt.Sprintf("%-26s # these notes are not kept that way; take this line out to be told",
			rule+": off"))
	}
	return rows
}
