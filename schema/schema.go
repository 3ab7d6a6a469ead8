// Package schema reads the rules of a vault: the "yaml nexus" block in its
// SCHEMA.md.
//
// [Parse] returns a [Schema]. [Schema.FieldsOf] says what a wiki page must
// carry, and [Layout.Place] says what part of the vault a path belongs to. The
// package does no I/O. Its exported names stay compatible in later releases.
package schema

import (
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no time zone database

	"github.com/bmatcuk/doublestar/v4"

	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/internal/text/spelling"
)

// Format is the newest vault format that this release reads and writes.
const Format = 1

// Schema is a vault's rules and settings, with defaults filled in.
type Schema struct {
	// File is the one that they were read from.
	File     string
	Location *time.Location
	// Language is that of generated notes: "en" or "ru".
	Language string
	MinLinks int
	Layout   Layout
	// Tags is the taxonomy. When it is empty, any tag is allowed.
	Tags []string
	// Lint maps a rule to "error", "warning" or "off", where the vault says so.
	Lint map[string]string
	// Brief, Closeout and DayStarts are times of day on the wall clock. The
	// first two are negative when that job is off.
	Brief, Closeout, DayStarts time.Duration
	// StalledAfter is a number of days.
	StalledAfter int
	// PrivateURLs lets agents on MCP ingest from loopback and private addresses.
	PrivateURLs bool

	fields []Field
	types  map[string][]Field
	names  map[string]string
	ignore []string
}

// Field is one frontmatter key that the schema lists.
type Field struct {
	// Name is the key as pages spell it.
	Name string
	// Type is text, date, number, boolean, list, tags, sources, agent or choice.
	Type     string
	Choices  []string
	Optional bool
	// Default is what a page that lacks the field is given: one value, or a list's. It is nil if there is none.
	Default []string
}

// FieldsOf returns the fields of a wiki page of the given type.
func (s *Schema) FieldsOf(pageType string) []Field {
	extra := s.types[filename.Fold(pageType)]
	if len(extra) == 0 {
		return s.fields
	}
	common := slices.DeleteFunc(slices.Clone(s.fields), func(f Field) bool {
		return slices.ContainsFunc(extra, func(e Field) bool { return e.Name == f.Name })
	})
	return append(common, extra...)
}

// Field returns the field that every wiki page has under a standard name.
func (s *Schema) Field(standard string) (Field, bool) {
	for _, f := range s.fields {
		if f.Name == s.Key(standard) {
			return f, true
		}
	}
	return Field{}, false
}

// StandardFields returns the fields that Nexus reads, and that a vault may have under names of its own.
func StandardFields() []string { return slices.Clone(standardFields) }

// Key returns this vault's spelling of a standard field, such as "updated".
func (s *Schema) Key(standard string) string {
	if name, ok := s.names[standard]; ok {
		return name
	}
	return standard
}

// IsList reports whether the field holds several values.
func (f Field) IsList() bool { return f.Type == "list" || f.Type == "tags" || f.Type == "sources" }

// Check reports why value cannot stand in the field. Tags, sources and agents
// need look-ups in a vault, which are lint's.
func (f Field) Check(value string) error {
	value = strings.TrimSpace(value)
	switch f.Type {
	case "date":
		_, err := moment.Date(value)
		return err
	case "number":
		if _, err := strconv.ParseFloat(value, 64); err != nil {
			return fault.New(fault.Invalid, "%q is not a number; write it as 1234.5", value)
		}
	case "boolean":
		if !slices.Contains([]string{"true", "false", "yes", "no"}, strings.ToLower(value)) {
			return fault.New(fault.Invalid, "%q is neither true nor false", value)
		}
	case "choice":
		return f.checkChoice(value)
	}
	return nil
}

func (f Field) checkChoice(value string) error {
	if slices.Contains(f.Choices, value) { // as it nearly always is, which spares the folding
		return nil
	}
	if slices.ContainsFunc(f.Choices, func(choice string) bool { return filename.Same(choice, value) }) {
		return nil
	}
	if nearest, slip := spelling.Nearest(value, f.Choices); slip {
		return fault.New(fault.Invalid, "%q is not allowed; did you mean %q?", value, nearest)
	}
	return fault.New(fault.Invalid, "%q is not one of %s", note.Clip(value, 60), strings.Join(f.Choices, ", "))
}

// AllowsTag reports whether the taxonomy has tag or one of its parents.
func (s *Schema) AllowsTag(tag string) bool {
	if len(s.Tags) == 0 {
		return true
	}
	tag = filename.Fold(tag)
	return slices.ContainsFunc(s.Tags, func(known string) bool { return filename.Within(tag, known) })
}

// Ignores reports whether path is left out of lint, search and the index.
func (s *Schema) Ignores(path string) bool {
	if len(s.ignore) == 0 {
		return false
	}
	path = filename.Fold(path)
	return slices.ContainsFunc(s.ignore, func(glob string) bool {
		return filename.Under(path, glob) || doublestar.MatchUnvalidated(glob, path)
	})
}

// Day returns the working day that t belongs to, as midnight UTC of its date.
// Until DayStarts it is still the day before.
func (s *Schema) Day(t time.Time) time.Time {
	t = t.In(s.Location)
	wall := time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), 0, 0, time.UTC)
	return wall.Add(-s.DayStarts).Truncate(24 * time.Hour)
}

// At returns the moment in a working day at which the wall clock shows clock.
func (s *Schema) At(day time.Time, clock time.Duration) time.Time {
	if clock < s.DayStarts {
		day = day.AddDate(0, 0, 1)
	}
	return time.Date(day.Year(), day.Month(), day.Day(), 0, int(clock.Minutes()), 0, 0, s.Location)
}

// Start returns the moment at which a working day begins.
func (s *Schema) Start(day time.Time) time.Time { return s.At(day, s.DayStarts) }
