// Package rename gives a tag, a field or an agent another name wherever it stands. No page's updated field changes.
package rename

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/notekind"
	"nexus/internal/model/reference"
	"nexus/internal/storage/action"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/upkeep/refactor"
	"nexus/vault"
)

// Kind is what is renamed.
type Kind string

// The kinds.
const (
	Tag   Kind = "tag"
	Field Kind = "field"
	Agent Kind = "agent"
)

// Request asks for another name.
type Request struct {
	Kind Kind   `json:"kind"`
	Old  string `json:"old"`
	New  string `json:"new"`
	change.ZonedOptions
}

// Plan plans the change to each file, all of which must be within the zones.
func (r Request) Plan(p *change.Plan) error {
	plan, isKnown := map[Kind]func(*renaming) error{
		Tag:   (*renaming).tag,
		Field: (*renaming).field,
		Agent: (*renaming).agent,
	}[Kind(strings.ToLower(string(r.Kind)))]
	if !isKnown {
		return fault.New(fault.Usage, "%q cannot be renamed; give tag, field or agent", r.Kind).
			WithHint("A page or a heading gets another name with %s.", message.Verb("mv"))
	}
	job := &renaming{p: p, old: strings.TrimSpace(r.Old), new: strings.TrimSpace(r.New)}
	before := p.After.Draft()
	if err := plan(job); err != nil {
		return err
	}
	if !job.wasFound {
		return fault.New(fault.NotFound, "nothing that Nexus may change has the %s %q", r.Kind, job.old)
	}
	job.warnOfLeft()
	p.Name(action.Rename, string(r.Kind)+" "+job.old+" → "+job.new)
	return refactor.FollowHeadings(p, before.Snapshot)
}

// renaming is one under way.
type renaming struct {
	p        *change.Plan
	old, new string
	wasFound bool
	// left are the files that have the old name and that Nexus does not change, and unread those that it cannot read.
	left, unread []string
	// trace matches the old name where only the owner can tell what it means, and traced are the files that keep one.
	trace  *regexp.Regexp
	traced []string
}

// files returns those in which a name may stand.
func (r *renaming) files() []*vault.File {
	return slices.DeleteFunc(slices.Clone(r.p.After.Files()), func(f *vault.File) bool {
		isProposal := notekind.Proposals.Holds(&r.p.Before.Schema.Layout, f.Path) // which must stay as it was proposed
		return !filename.MayHoldLinks(f.Path) || f.Rev == "" || f.Ignored || isProposal
	})
}

// update changes a file of the vault if edit has anything to change in it.
func (r *renaming) update(f *vault.File, edit func([]byte) ([]byte, error)) error {
	data, err := f.Read()
	if err != nil {
		return err
	}
	if !bytes.Contains([]byte(filename.Fold(string(data))), []byte(filename.Fold(r.old))) {
		return nil
	}
	if head := f.Head(); head.FrontProblem.Text+head.Unreadable.Text != "" {
		r.unread = append(r.unread, f.Path)
	}
	edited, err := edit(data)
	if r.trace != nil && r.trace.Match(edited) && reference.IsMendable(f.Place) {
		r.traced = append(r.traced, f.Path)
	}
	isSame := err == nil && bytes.Equal(edited, data)
	switch {
	case isSame:
		return nil
	case !reference.IsMendable(f.Place), r.p.KeepsOut(f.Path):
		r.left = append(r.left, f.Path)
		return nil
	}
	return r.put(f.Path, edit)
}

// put changes any file that is within the zones.
func (r *renaming) put(file string, edit func([]byte) ([]byte, error)) error {
	return r.p.UpdateInPassing(file, func(data []byte) ([]byte, error) {
		edited, err := edit(data)
		if err == nil && !bytes.Equal(edited, data) {
			r.wasFound = true
			err = r.p.CheckZone(file, policy.Change)
		}
		return edited, err
	})
}

func (r *renaming) warnOfLeft() {
	refactor.WarnOfAbsent(r.p)
	if len(r.left) > 0 {
		r.p.Warn("rename", "", "%q stays in %s, since Nexus changes no source and nothing that git ignores: %s",
			r.old, message.Count(len(r.left), lang.Files), message.List(r.left, 5))
	}
	if len(r.traced) > 0 && !filename.Same(r.old, r.new) {
		r.p.Warn("rename", "", "%q stays in a query, a comment or other markup in %s", r.old,
			message.List(r.traced, 10))
	}
	if len(r.unread) > 0 {
		r.p.Warn("rename", "", "%q may stay in the fields of %s, which cannot be read", r.old,
			message.List(r.unread, 5))
	}
}
