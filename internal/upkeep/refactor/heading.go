package refactor

import (
	"cmp"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/action"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/vault"
)

// planHeading gives a heading or a block id another name, and mends the links to it.
func (r MoveRequest) planHeading(p *change.Plan) error {
	page, old, _ := strings.Cut(r.Page, "#")
	f, err := noteToChange(p, page, policy.Change)
	if err != nil {
		return err
	}
	name, err := r.newAnchor(p, f, old)
	if err != nil {
		return err
	}
	if err := p.CheckBase(f.Path, r.Base); err != nil {
		return err
	}
	before := p.After.Draft()
	var anchors anchorMap
	err = p.Update(f.Path, change.Asked, func(data []byte) (renamed []byte, err error) {
		if strings.HasPrefix(old, "^") {
			renamed, anchors, err = renameBlock(data, old, name)
		} else {
			renamed, anchors, err = renameHeading(data, old, name)
		}
		return renamed, err
	})
	if err != nil {
		return err
	}
	p.Name(action.Move, f.Path+"#"+old+" → "+name)
	return Mender{Before: before.Snapshot, anchors: map[string]anchorMap{f.Path: anchors}}.Mend(p)
}

// noteToChange finds a note that can be read as one, and that the zones allow an effect on.
func noteToChange(p *change.Plan, typed string, effect policy.Action) (*vault.File, error) {
	file, err := p.After.Find(typed)
	if err == nil {
		file, err = p.FollowSymlink(file)
	}
	if err != nil {
		return nil, err
	}
	f := p.After.File(file)
	if f == nil || !f.IsNote() {
		return nil, fault.New(fault.Usage, "%s is not a note", file)
	}
	if problem := f.Head().Unreadable; problem.Text != "" {
		return nil, fault.New(fault.Invalid, "%s:%d: %s", file, problem.Line, message.Stored(problem.Text))
	}
	return f, p.CheckZone(file, effect)
}

// newAnchor reads PAGE#New or #New, in which the parents that the old anchor names may stand again.
func (r MoveRequest) newAnchor(p *change.Plan, f *vault.File, old string) (string, error) {
	page, name, hasAnchor := strings.Cut(r.To, "#")
	if other, _ := p.After.Find(cmp.Or(page, f.Path)); !hasAnchor || other != f.Path {
		return "", fault.New(fault.Usage, "a heading is renamed within its page").
			WithHint("Give the new one as %s#NEW.", f.Path)
	}
	if parents := old[:strings.LastIndexByte(old, '#')+1]; parents != old {
		name = strings.TrimPrefix(name, parents)
	}
	return note.OneLine(name), nil
}

func renameBlock(data []byte, old, name string) ([]byte, anchorMap, error) {
	id := strings.TrimPrefix(name, "^")
	switch n := note.Parse(data); {
	case !n.HasAnchor(old):
		return nil, nil, fault.New(fault.NotFound, "there is no block %q", old)
	case !note.IsBlockID(id):
		return nil, nil, fault.New(fault.Invalid, "%q cannot be a block's id", name).
			WithHint("Use Latin letters, digits and dashes.")
	case n.HasAnchor("^"+id) && !strings.EqualFold(old, "^"+id):
		return nil, nil, fault.New(fault.Conflict, "it has %q already", "^"+id).WithHint("Choose another name.")
	}
	return note.RenameBlock(data, old[1:], id), func(link note.Link) string {
		if strings.EqualFold(link.Anchor, old) {
			return "^" + id
		}
		return ""
	}, nil
}

func renameHeading(data []byte, old, name string) ([]byte, anchorMap, error) {
	was := note.Parse(data)
	renamed, err := was.OnlyHeading(old)
	if err != nil {
		return nil, nil, err
	}
	data = note.RenameHeading(data, renamed, name)
	is := note.Parse(data)
	isSound := len(is.Headings) == len(was.Headings) && strings.HasPrefix(is.Headings[renamed].Text, name)
	if !isSound || note.Linkable(name) == "" {
		return nil, nil, fault.New(fault.Invalid, "%q cannot be a heading", name)
	}
	for i, h := range is.Headings {
		hasNewName := i == renamed || note.SameHeading(h.Text, name)
		if hasNewName && isReachable(was, i) && !isReachable(is, i) {
			return nil, nil, fault.New(fault.Conflict, "it has %q already", name).WithHint("Choose another name.")
		}
	}
	return data, func(link note.Link) string {
		i, found := was.HeadingAt(link.Anchor)
		if !found {
			return ""
		}
		respelled := link.Anchor
		if !strings.Contains(was.Headings[renamed].Text, "#") {
			respelled = withPartRenamed(link.Anchor, was.Headings[renamed].Text, name)
		}
		if j, leads := is.HeadingAt(respelled); leads && j == i {
			return differing(respelled, link)
		}
		return anchorTo(is, i, link)
	}, nil
}

func isReachable(n *note.Note, heading int) bool {
	i, found := n.HeadingAt(n.LinkableAnchorOf(heading))
	return found && i == heading
}

// withPartRenamed keeps the rest of an anchor such as "Parent#Child" as it was written.
func withPartRenamed(anchor, old, name string) string {
	parts := strings.Split(anchor, "#")
	for i, part := range parts {
		if note.SameHeading(part, old) {
			parts[i] = note.Linkable(name)
		}
	}
	return strings.Join(parts, "#")
}

// anchorTo returns the anchor of a heading, or "" if a link leads there as it is.
func anchorTo(n *note.Note, heading int, link note.Link) string {
	if i, found := n.HeadingAt(link.Anchor); found && i == heading {
		return ""
	}
	return n.LinkableAnchorOf(heading)
}

func differing(anchor string, link note.Link) string {
	if anchor == link.Anchor {
		return ""
	}
	return anchor
}
