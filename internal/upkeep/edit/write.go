package edit

import (
	"bytes"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/arguments"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// WriteRequest asks to create or replace a whole file.
type WriteRequest struct {
	Path    string          `json:"path"`
	Content string          `json:"content"`
	Base    string          `json:"base,omitempty" jsonschema:"the rev you read; needed to replace a page"`
	Force   bool            `json:"force,omitempty"`
	Set     arguments.Pairs `json:"set,omitempty" jsonschema:"fields, as key=value"`
	change.ZonedOptions
}

// Unsaved implements change.Request.
func (r WriteRequest) Unsaved() change.Text {
	return change.Text{Name: filename.Stem(strings.ReplaceAll(r.Path, `\`, "/")) + ".md", Content: r.Content}
}

// Plan adds the whole file to a plan.
func (r WriteRequest) Plan(p *change.Plan) error {
	file, err := r.destination(p)
	if err != nil {
		return err
	}
	old, err := p.Read(file)
	if err != nil {
		return err
	}
	if len(old) > 0 && strings.TrimSpace(r.Content) == "" { // as when the pipe before it failed
		return fault.New(fault.Usage, "the text is empty, and would wipe %s", file).
			WithHint("To change a field use %s, and to remove the page use %s.",
				message.Verb("edit"), message.Verb("rm"))
	}
	fields := fieldEditor{p.Before.Schema, note.Restyle(old, r.Content)}
	if err := fields.each(r.Set, fields.set); err != nil {
		return fault.Within(err, "%s", file)
	}
	if err := p.CheckBase(file, r.Base); err != nil {
		return err
	}
	replaces := old != nil && !bytes.Equal(old, fields.data)
	if replaces && r.Base == "" && !r.Force {
		// The zone goes first, since neither a base nor force would help an agent that lacks it.
		replacement := change.Step{Old: old, New: fields.data}
		if err := p.CheckZone(file, replacement.Effect()); err != nil {
			return err
		}
		return replacesUnread(file)
	}
	return p.Rewrite(file, fields.data)
}

func (r WriteRequest) destination(p *change.Plan) (string, error) {
	file, clash, err := p.Destination(r.Path)
	if err != nil {
		return "", err
	}
	least := policy.Create
	if p.Before.File(file) != nil {
		least = policy.Append
	}
	if err := p.CheckZone(file, least); err != nil {
		return "", err
	}
	if clash != "" && r.Base == "" {
		return "", p.CaseClash(r.Path, clash)
	}
	return file, nil
}

func replacesUnread(file string) error {
	return fault.New(fault.Conflict, "%s exists", file).
		WithHint("Change it with %s, or read it and pass its rev as %s.", message.Verb("edit"), message.Flag("base")).
		WithHint("%s replaces it unread.", message.Flag("force"))
}
