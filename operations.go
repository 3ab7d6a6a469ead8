package nexus

import (
	"strings"

	"nexus/internal/fault"
	"nexus/internal/text/arguments"
	"nexus/internal/upkeep/batch"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
)

// Operation is a [Write], an [Edit], a [Move] or a [Remove].
type Operation interface {
	batched() (batch.Operation, error)
}

// Field is a field of a page's frontmatter.
type Field struct {
	Key string
	// Value is typed as the schema says. A list is written "[a, b]".
	Value string
}

// Write is a whole file. Nexus fills in the fields that it can know, such as the dates and the agent.
type Write struct {
	Path    string
	Content string
	// Set is fields beyond those in Content. A new wiki page needs a summary.
	Set []Field
	// Base is the rev that was read. To replace a file takes that, or Force.
	Base  string
	Force bool
}

// Edit is a change of parts of a page. The text is changed first, then the fields, in this order.
type Edit struct {
	// Page is a path, or a name that a link could use.
	Page string
	// Base, if set, is the rev that the page must still have.
	Base string

	// Replace is exact text that gives way to With. It must occur once, unless All is set.
	Replace string
	All     bool
	// With is the new text of Replace, or of Section. It is a pointer so that only new("") deletes.
	With *string
	// Append is added at the end of the page, or of Section.
	Append string
	// Section is a heading.
	Section string

	Set   []Field
	Unset []string
	// Add and Remove change the items of a list.
	Add    []Field
	Remove []Field
}

// Move moves a page, an attachment or a folder, and mends every link.
type Move struct {
	Page string
	To   string
	// Base, if set, is the rev that a single file must still have.
	Base string
}

// Remove removes a file.
type Remove struct {
	Page string
	// Base, if set, is the rev that the file must still have.
	Base string
	// Force removes it although pages link to it.
	Force bool
}

func (w Write) request() (edit.WriteRequest, error) {
	request := edit.WriteRequest{Path: w.Path, Content: w.Content, Set: pairs(w.Set), Base: w.Base, Force: w.Force}
	return request, checkKeys(w.Set)
}

func (e Edit) request() (edit.Request, error) {
	request := edit.Request{
		Page:    e.Page,
		Base:    e.Base,
		Replace: ifGiven(e.Replace),
		All:     e.All,
		With:    e.With,
		Append:  ifGiven(e.Append),
		Section: e.Section,
		Set:     pairs(e.Set),
		Unset:   e.Unset,
		Add:     pairs(e.Add),
		Remove:  pairs(e.Remove),
	}
	return request, checkKeys(e.Set, e.Add, e.Remove)
}

func (w Write) batched() (batch.Operation, error) {
	request, err := w.request()
	return batch.Write(request), err
}

func (e Edit) batched() (batch.Operation, error) {
	request, err := e.request()
	return batch.Edit(request), err
}

func (m Move) batched() (batch.Operation, error) {
	return batch.Move(refactor.MoveRequest{Page: m.Page, To: m.To, Base: m.Base}), nil
}

func (r Remove) batched() (batch.Operation, error) {
	return batch.Remove(remove.Request{Page: r.Page, Base: r.Base, Force: r.Force}), nil
}

func ifGiven(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func pairs(fields []Field) (list arguments.Pairs) {
	for _, f := range fields {
		list = append(list, f.Key+"="+f.Value)
	}
	return list
}

// checkKeys refuses a key that would be cut short, and so name another field.
func checkKeys(lists ...[]Field) error {
	for _, fields := range lists {
		for _, f := range fields {
			if strings.Contains(f.Key, "=") {
				return fault.New(fault.Usage, "the key %q holds =, which Nexus cannot set", f.Key)
			}
		}
	}
	return nil
}
