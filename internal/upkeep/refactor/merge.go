package refactor

import (
	"cmp"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/notekind"
	"nexus/internal/model/reference"
	"nexus/internal/storage/action"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/vault"
)

// MergeRequest asks for one page to become a section of another.
type MergeRequest struct {
	Page string `json:"page"`
	Into string `json:"into"`
	change.ZonedOptions
}

// Plan joins their texts and fields, removes the first, and mends every link to it.
func (r MergeRequest) Plan(p *change.Plan) error {
	from, into, err := r.pages(p)
	if err != nil {
		return err
	}
	m := merger{from: from, into: into}
	if m.fromText, err = p.Read(from.Path); err != nil {
		return err
	}
	if m.intoText, err = p.Read(into.Path); err != nil {
		return err
	}
	warnOfProject(p, from)
	before := p.After.Draft()
	if err := p.Put(from.Path, nil, change.Exact); err != nil {
		return err
	}
	mender := Mender{
		Before: before.Snapshot,
		Moves:  map[string]string{from.Path: into.Path},
		Done:   map[string]bool{into.Path: true},
	}
	// The links in both need the outline of the whole, which in turn has their links.
	outline, _, err := m.join(mender.on(p))
	if err != nil {
		return err
	}
	mender.anchors = m.anchors(outline)
	joined, fromText, err := m.join(mender.on(p))
	if err != nil {
		return err
	}
	data, err := m.joinFields(p, joined.Data, fromText)
	if err != nil {
		return fault.Within(err, "%s", into.Path)
	}
	if err := p.Put(into.Path, data, change.Asked); err != nil {
		return err
	}
	p.Name(action.MergePages, from.Path+" → "+into.Path)
	return mender.Mend(p)
}

func (r MergeRequest) pages(p *change.Plan) (from, into *vault.File, err error) {
	if from, err = pageToMerge(p, r.Page, policy.Delete); err != nil {
		return nil, nil, err
	}
	if into, err = pageToMerge(p, r.Into, policy.Change); err != nil {
		return nil, nil, err
	}
	if from == into {
		return nil, nil, fault.New(fault.Usage, "%s cannot be merged into itself", from.Path)
	}
	return from, into, p.OutOfGit(from.Path)
}

func pageToMerge(p *change.Plan, typed string, effect policy.Action) (*vault.File, error) {
	f, err := noteToChange(p, typed, effect)
	if err != nil {
		return nil, err
	}
	if !reference.IsMendable(f.Place) || notekind.IsKept(p.Before, f.Path) || isRedrawn(p.Before.Schema, f.Path) {
		return nil, fault.New(fault.Invalid, "%s is a source or one of Nexus's own notes, and cannot be merged", f.Path)
	}
	if problem := f.Head().FrontProblem; problem.Text != "" {
		return nil, fault.New(fault.Invalid, "%s:%d: %s", f.Path, problem.Line, message.Stored(problem.Text)).
			WithHint("No field can be changed until that line is mended.")
	}
	return f, nil
}

func warnOfProject(p *change.Plan, from *vault.File) {
	if project := from.Project(); p.After.ProjectPage(project) == from {
		p.Warn("merge", from.Path, "it was the page of the project %s, whose folder, tasks and records keep that name",
			project)
	}
}

// merger has the two pages as they were.
type merger struct {
	from, into         *vault.File
	fromText, intoText []byte
}

// join also returns the first page alone, with its links as they must be in the other.
func (m merger) join(mender Mender) (joined note.Joined, fromText []byte, err error) {
	if fromText, err = mender.rewritten(m.from, m.fromText); err != nil {
		return joined, nil, err
	}
	intoText, err := mender.rewritten(m.into, m.intoText)
	if err != nil {
		return joined, nil, err
	}
	heading := note.Parse(fromText).TitleOf(m.from.Path)
	name := cmp.Or(note.WithoutBlockID(heading), note.Escape(m.from.Title()))
	if joined, err = note.Join(intoText, fromText, heading != "", name); err != nil {
		return joined, nil, fault.Within(err, "%s, %s", m.from.Path, m.into.Path)
	}
	return joined, fromText, nil
}

// anchors says where the places of both pages are in the joined one. What embedded the first shows its section.
func (m merger) anchors(joined note.Joined) map[string]anchorMap {
	whole := note.Parse(joined.Data)
	ofFrom := func(link note.Link) string {
		id, isBlock := strings.CutPrefix(link.Anchor, "^")
		i, isHeading := m.from.Note().HeadingAt(link.Anchor)
		switch {
		case isBlock && joined.Blocks[strings.ToLower(id)] != "":
			return "^" + joined.Blocks[strings.ToLower(id)]
		case link.Anchor == "" && link.Embed && joined.Added > 0:
			return whole.LinkableAnchorOf(joined.Section)
		case link.Anchor != "" && !isBlock && isHeading:
			return anchorTo(whole, joined.FirstOfOther+i, link)
		case link.Anchor != "" && !isBlock && whole.HasAnchor(link.Anchor) && joined.Added > 0: // it stays broken
			return whole.LinkableAnchorOf(joined.Section) + "#" + link.Anchor
		}
		return ""
	}
	ofInto := func(link note.Link) string {
		i, isHeading := m.into.Note().HeadingAt(link.Anchor)
		if link.Anchor == "" || !isHeading {
			return ""
		}
		if i >= joined.Section {
			i += joined.Added
		}
		return anchorTo(whole, i, link)
	}
	return map[string]anchorMap{m.from.Path: ofFrom, m.into.Path: ofInto}
}
