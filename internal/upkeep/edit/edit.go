// Package edit plans the writing of a whole page, and the change of a part of one.
package edit

import (
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/arguments"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// Request asks to change parts of a page. The text is changed first, then the fields, in the order of this struct.
type Request struct {
	Page string `json:"page"`
	Base string `json:"base,omitempty"`

	// Replace and With, or Section and With, or Append with or without Section.
	Replace *string `json:"replace,omitempty"`
	With    *string `json:"with,omitempty"`
	All     bool    `json:"all,omitempty"`
	Append  *string `json:"append,omitempty"`
	Section string  `json:"section,omitempty"`

	// Unset holds keys, and the others KEY=VALUE.
	Set    arguments.Pairs `json:"set,omitempty"`
	Unset  arguments.Pairs `json:"unset,omitempty"`
	Add    arguments.Pairs `json:"add,omitempty"`
	Remove arguments.Pairs `json:"remove,omitempty"`

	change.ZonedOptions
}

// Unsaved implements change.Request.
func (r Request) Unsaved() change.Text {
	var texts []string
	for _, text := range []*string{r.With, r.Append} {
		if text != nil {
			texts = append(texts, *text)
		}
	}
	if len(texts) == 0 {
		texts = slices.Concat(r.Set, r.Add)
	}
	return change.Text{Name: "edit.md", Content: strings.Join(texts, "\n")}
}

// Plan adds the edit to a plan.
func (r Request) Plan(p *change.Plan) error {
	if misuse := r.misuse(); misuse != nil {
		return misuse.WithHint("See %s.", message.Help("edit"))
	}
	file, err := r.file(p)
	if err != nil {
		return err
	}
	if err := p.CheckBase(file, r.Base); err != nil {
		return err
	}
	return p.Update(file, change.Asked, func(data []byte) ([]byte, error) {
		if m := note.NotText(data); m.Text != "" {
			return nil, fault.New(fault.Invalid, "line %d: %s", m.Line, message.Stored(m.Text))
		}
		data, err := r.changeText(file, data, placementIn(p, file))
		if err != nil {
			return nil, err
		}
		if r.namesFields() && !filename.IsNote(file) {
			return nil, fault.New(fault.Usage, "only a Markdown note has fields")
		}
		return r.changeFields(fieldEditor{p.Before.Schema, data})
	})
}

func (r Request) file(p *change.Plan) (string, error) {
	file, err := p.After.Find(r.Page)
	if err != nil {
		return "", err
	}
	file, err = p.FollowSymlink(file)
	if err != nil || p.Before.File(file) == nil {
		return file, err
	}
	return file, p.CheckZone(file, policy.Append)
}

func (r Request) namesFields() bool { return len(r.Set)+len(r.Unset)+len(r.Add)+len(r.Remove) > 0 }

func (r Request) misuse() *fault.Error {
	const replace, with, section, appendTo message.Flag = "replace", "with", "section", "append"
	switch {
	case r.Replace != nil && r.With == nil:
		return fault.New(fault.Usage, `%s needs %s; pass %[2]s "" to delete the text`, replace, with)
	case r.Replace != nil && r.Section != "" && r.Append == nil:
		return fault.New(fault.Usage, "%s works on the whole page, so it takes no %s", replace, section)
	case r.With != nil && r.Replace == nil && (r.Section == "" || r.Append != nil):
		return fault.New(fault.Usage, "%s needs %s or %s", with, replace, section)
	case r.Section != "" && r.With == nil && r.Append == nil:
		return fault.New(fault.Usage, "%s needs %s or %s", section, appendTo, with)
	case r.All && r.Replace == nil:
		return fault.New(fault.Usage, "%s needs %s", message.Flag("all"), replace)
	case r.Append != nil && strings.TrimSpace(*r.Append) == "":
		return fault.New(fault.Usage, "the text to append is empty")
	case r.With == nil && r.Append == nil && !r.namesFields():
		ways := message.Flags{replace, appendTo, section, "set", "unset", "add"}
		return fault.New(fault.Usage, "say what to change: %s or %s", ways, message.Flag("remove"))
	}
	return nil
}

// placementIn lets an agent that may only add to a file's very end do that.
func placementIn(p *change.Plan, file string) note.Placement {
	if p.CheckZone(file, policy.Change) != nil {
		return note.AtVeryEnd
	}
	return note.WithContent
}

func (r Request) changeText(file string, data []byte, placement note.Placement) (_ []byte, err error) {
	section := strings.TrimLeft(r.Section, "# ")
	switch {
	case r.Replace != nil && r.All:
		data, err = note.Replace(data, *r.Replace, *r.With, note.All)
	case r.Replace != nil:
		data, err = note.Replace(data, *r.Replace, *r.With, note.Once)
	case r.With != nil:
		data, err = note.ReplaceSection(data, section, *r.With)
	}
	switch {
	case err != nil || r.Append == nil:
		return data, err
	case r.Section != "" || filename.IsNote(file):
		return note.AppendTo(data, section, *r.Append, placement)
	}
	return note.Append(data, *r.Append), nil
}

func (r Request) changeFields(e fieldEditor) ([]byte, error) {
	if err := e.each(r.Set, e.set); err != nil {
		return nil, err
	}
	if err := e.unset(r.Unset...); err != nil {
		return nil, err
	}
	if err := e.each(r.Add, e.add); err != nil {
		return nil, err
	}
	err := e.each(r.Remove, e.remove)
	return e.data, err
}
