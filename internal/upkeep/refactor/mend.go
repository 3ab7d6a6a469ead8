package refactor

import (
	"bytes"
	"cmp"
	"slices"

	"nexus/internal/change"
	"nexus/internal/model/reference"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/indexpage"
	"nexus/schema"
	"nexus/vault"
)

// Mender keeps each link leading to the file, and the place in it, that it led to before some moves.
type Mender struct {
	Before *vault.Snapshot
	// Moves holds each moved file's new path by its old one.
	Moves map[string]string
	// Arrived has files that Before lacks, and that are to take over no link.
	Arrived []string
	// Done holds, by their new paths, the files to leave alone.
	Done map[string]bool
	// Leaves, if set, tells the links to leave alone.
	Leaves LinkTest

	// anchors holds, by their old paths, the notes in which places have changed.
	anchors map[string]anchorMap
	after   *vault.Snapshot
	// affected holds the folded stems that the moved files had and have, and those of the notes in anchors.
	affected map[string]bool
}

// LinkTest judges the links of one name in a file.
type LinkTest func(file, name string) bool

// anchorMap returns the anchor that a link into a note must now have, or "" if its own will do.
type anchorMap func(note.Link) string

// moved returns where a file is after the moves.
func (m Mender) moved(file string) string { return cmp.Or(m.Moves[file], file) }

// on returns the mender for a plan whose moves have been made.
func (m Mender) on(p *change.Plan) Mender {
	m.after = p.After.Snapshot
	m.affected = map[string]bool{}
	for from, to := range m.Moves {
		m.affected[foldedStem(from)] = true
		m.affected[foldedStem(to)] = true
	}
	for _, file := range m.Arrived {
		m.affected[foldedStem(file)] = true
	}
	for file := range m.anchors {
		m.affected[foldedStem(file)] = true
	}
	return m
}

// Mend rewrites the link targets.
func (m Mender) Mend(p *change.Plan) error {
	if len(m.Moves)+len(m.Arrived)+len(m.anchors) == 0 {
		return nil
	}
	m = m.on(p)
	unmended := p.After.Draft()
	var left, twins []string
	for _, f := range m.Before.Files() {
		file := m.moved(f.Path)
		warnIfUnreadable(p, f, file)
		mended := m.toMend(f)
		if len(mended) == 0 {
			continue
		}
		if !reference.IsMendable(m.Before.Schema.Layout.Place(file)) {
			if taker := m.movedTaker(f, mended); taker != "" && f.Place != schema.Log && !p.Undoes {
				return wouldTakeOver(taker, file)
			}
			left = append(left, file)
			continue
		}
		if slices.ContainsFunc(mended, func(link note.Link) bool { return m.meansTwin(f, link) }) {
			twins = append(twins, file)
		}
		if err := m.mendFile(p, f); err != nil {
			return err
		}
	}
	WarnOfAbsent(p)
	if len(twins) > 0 {
		p.Warn("ambiguous-link", "",
			"links in %s fitted a page in another tree too, and now name the twin in their own",
			message.List(twins, 10))
	}
	if len(left) > 0 {
		p.Warn("broken-link", "",
			"links in %s were left as they are: Nexus does not mend raw files, the log or owner-only files",
			message.List(left, 10))
	}
	return FollowHeadings(p, unmended.Snapshot)
}

// FollowHeadings mends the links to each heading that has been reworded since a snapshot, as by a link or a tag in it.
func FollowHeadings(p *change.Plan, since *vault.Snapshot) error {
	anchors := map[string]anchorMap{}
	for _, s := range p.Steps() {
		was, is := since.File(s.Path), p.After.File(s.Path)
		if was != nil && is != nil && was.Rev != is.Rev && isReworded(was.Note().Headings, is.Note().Headings) {
			anchors[s.Path] = byPosition(was.Note(), is.Note())
		}
	}
	if len(anchors) == 0 {
		return nil
	}
	m := Mender{Before: p.After.Draft().Snapshot, anchors: anchors}.on(p)
	for _, f := range m.Before.Files() {
		if len(m.toMend(f)) == 0 || !reference.IsMendable(f.Place) {
			continue
		}
		if err := m.mendFile(p, f); err != nil {
			return err
		}
	}
	return nil
}

func isReworded(was, is []note.Heading) bool {
	return len(was) == len(is) && !slices.EqualFunc(was, is, func(a, b note.Heading) bool { return a.Text == b.Text })
}

func byPosition(was, is *note.Note) anchorMap {
	return func(link note.Link) string {
		if i, found := was.HeadingAt(link.Anchor); found && link.Anchor != "" {
			return anchorTo(is, i, link)
		}
		return ""
	}
}

func foldedStem(name string) string { return filename.Fold(filename.Stem(name)) }

// toMend returns the references of a file that must change, which spares most files from being read.
func (m Mender) toMend(f *vault.File) (links []note.Link) {
	if m.Done[m.moved(f.Path)] || f.Rev == "" {
		return nil
	}
	for _, link := range reference.All(m.Before, f) {
		if m.retarget(f, link) != (note.Retarget{}) {
			links = append(links, link)
		}
	}
	return links
}

// movedTaker returns the new path of a moved file that would take over one of a file's links from another, or "".
func (m Mender) movedTaker(f *vault.File, links []note.Link) string {
	for _, link := range links {
		var fitted []string
		for _, was := range reference.Fits(m.Before, f.Path, link.Name()) {
			fitted = append(fitted, m.moved(was.Path))
		}
		for _, is := range reference.Fits(m.after, m.moved(f.Path), link.Name()) {
			if m.Before.File(is.Path) == nil && !slices.Contains(fitted, is.Path) {
				return is.Path
			}
		}
	}
	return ""
}

func (m Mender) meansTwin(f *vault.File, link note.Link) bool {
	opened, _ := m.Before.Resolve(f.Path, link.Name())
	return opened != m.Before.Meant(f.Path, link.Name())
}

// retarget returns what a reference in a file must become.
func (m Mender) retarget(f *vault.File, link note.Link) (to note.Retarget) {
	name := link.Name()
	// Only a link in a moved file, or to the name of one, can change its meaning.
	isAffected := m.Moves[f.Path] != "" || name == "" || m.affected[foldedStem(name)]
	if !isAffected || link.Generated && isRedrawn(m.Before.Schema, m.moved(f.Path)) {
		return to
	}
	ref := written{in: f.Path, name: name, form: link.Form}
	to.Name = m.rename(ref)
	if to.Name != "" && m.Leaves != nil && m.Leaves(f.Path, name) {
		return note.Retarget{}
	}
	meant := m.Before.Meant(f.Path, name)
	if meant != nil && m.anchors[meant.Path] != nil {
		to.Anchor = m.anchors[meant.Path](link)
	}
	if to.Name == "" && m.meansTwin(f, link) && (to.Anchor != "" || m.losesPlaceInTwin(f, link)) {
		to.Name = m.spelled(ref, meant) // so that it reaches the page which has the place
	}
	return to
}

// losesPlaceInTwin reports whether the place that a link opens in another tree gets another name.
func (m Mender) losesPlaceInTwin(f *vault.File, link note.Link) bool {
	opened, _ := m.Before.Resolve(f.Path, link.Name())
	anchors := m.anchors[opened.Path]
	return anchors != nil && link.Anchor != "" && anchors(link) != ""
}

func isRedrawn(rules *schema.Schema, file string) bool {
	return rules.Layout.Place(file) == schema.Index || indexpage.IsCatalogue(rules, file)
}

func (m Mender) rewritten(f *vault.File, data []byte) ([]byte, error) {
	return reference.Rewrite(m.Before, f, data, func(link note.Link) note.Retarget { return m.retarget(f, link) })
}

func (m Mender) mendFile(p *change.Plan, f *vault.File) error {
	return p.Update(m.moved(f.Path), change.Mended, func(data []byte) ([]byte, error) { return m.rewritten(f, data) })
}

// warnIfUnreadable names, by its new path, a note that cannot be parsed and seems to hold links.
func warnIfUnreadable(p *change.Plan, f *vault.File, file string) {
	if !f.IsNote() || f.Head().Unreadable.Text == "" {
		return
	}
	data, _ := f.Read()
	if bytes.Contains(data, []byte("[[")) || bytes.Contains(data, []byte("](")) {
		p.Warn("unreadable", file, "its links were not looked at: %s", message.Stored(f.Head().Unreadable.Text))
	}
}

// WarnOfAbsent says that a sparse checkout hides some links.
func WarnOfAbsent(p *change.Plan) {
	if absent := p.Before.AbsentNotes(); len(absent) > 0 {
		p.Warn("broken-link", "", "links in %s that this sparse checkout leaves out were not looked at",
			message.Count(len(absent), lang.Notes))
	}
}
