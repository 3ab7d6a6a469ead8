package change

import (
	"cmp"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// Caller is who asks for a change, and on what project.
type Caller struct{ Agent, Project string }

// Check makes sure that the caller said who it is, in words that can go into the log.
func (c Caller) Check() error {
	if c.Agent == "" {
		return fault.New(fault.Usage, "a change needs a name").
			WithHint("Pass %[1]s NAME or set NEXUS_AGENT; a person is %[1]s owner.", message.Flag("agent"))
	}
	if !isProjectName(c.Project) {
		return fault.New(fault.Usage, "%q is not a project's name", c.Project).
			WithHint("A project is one name with no slash, such as %s.", filename.Slug(c.Project))
	}
	return nil
}

const maxProjectBytes = 200

func isProjectName(name string) bool {
	isPath := strings.ContainsAny(name, `/\`) || strings.HasPrefix(name, ".")
	isOneLine := note.OneLine(name) == name
	return !isPath && isOneLine && len(name) <= maxProjectBytes
}

// On returns the caller on another project, or with "" on its own.
func (c Caller) On(project string) Caller { return Caller{c.Agent, cmp.Or(project, c.Project)} }

// Request is what the request of every verb that changes the vault can say.
// It gets these methods by embedding Options or ZonedOptions, and overrides Unsaved if it carries text.
type Request interface {
	Common() Options
	Proposes() bool
	Unsaved() Text
}

// Text is someone's words, which are kept in a file of this name when their change is refused.
type Text struct{ Name, Content string }

// Options are what every change takes.
type Options struct {
	Message string `json:"message,omitempty"`
	DryRun  bool   `json:"-"`
}

// Common implements Request.
func (o Options) Common() Options { return o }

// Proposes implements Request.
func (Options) Proposes() bool { return false }

// Unsaved implements Request.
func (Options) Unsaved() Text { return Text{} }

// ZonedOptions are those of a change that needs a zone, and so may be proposed instead.
type ZonedOptions struct {
	Options
	Propose bool `json:"propose,omitempty" jsonschema:"ask for approval"`
}

// Proposes implements Request.
func (o ZonedOptions) Proposes() bool { return o.Propose }
