package commitspan

import (
	"path"
	"strings"

	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
)

const (
	// maxCompared bounds the search for files that were both renamed and edited.
	maxCompared = 200
	// minShared is the share of their lines that two notes must have in common.
	minShared = 0.5
)

// pairing joins removals and creations into moves. A wrong pair would have a
// merge put one file's text into another, and a missed one only keeps a file, so it errs that way.
type pairing struct {
	changes       []logfile.Change
	before, after ReadFunc
	// paired goes by the index in changes, as do the numbers that the methods pass.
	paired map[int]bool
}

// PairMoves pairs files of one type whose bytes are the same, and notes that share at least half their lines.
// It reuses the slice that it is given.
func PairMoves(changes []logfile.Change, before, after ReadFunc) []logfile.Change {
	p := pairing{changes: changes, before: before, after: after, paired: map[int]bool{}}
	p.pairNamesakes()
	p.pairRenamed()
	p.pairSimilar()
	kept := changes[:0]
	for i, c := range changes {
		if c.From != "" || !p.paired[i] {
			kept = append(kept, c)
		}
	}
	return kept
}

func (p pairing) pair(gone, created int) {
	p.changes[created].From = p.changes[gone].Path
	p.changes[created].Old = p.changes[gone].Old
	p.paired[gone] = true
	p.paired[created] = true
}

func (p pairing) unpaired() (gone, created []int) {
	for i, c := range p.changes {
		switch {
		case p.paired[i]:
		case c.New == "":
			gone = append(gone, i)
		case c.Old == "":
			created = append(created, i)
		}
	}
	return gone, created
}

// twins are the removed and the created files that have the same bytes, and the same name or type.
type twins struct{ gone, created []int }

// twinsBy groups the unpaired files by their bytes and by a trait of their paths.
func (p pairing) twinsBy(trait func(file string) string) map[likeness]twins {
	groups := map[likeness]twins{}
	gone, created := p.unpaired()
	for _, i := range gone {
		key := likeness{rev: p.changes[i].Old, trait: trait(p.changes[i].Path)}
		group := groups[key]
		group.gone = append(group.gone, i)
		groups[key] = group
	}
	for _, i := range created {
		key := likeness{rev: p.changes[i].New, trait: trait(p.changes[i].Path)}
		if group, hasGone := groups[key]; hasGone {
			group.created = append(group.created, i)
			groups[key] = group
		}
	}
	return groups
}

type likeness struct{ rev, trait string }

// pairNamesakes pairs the files that only changed their folder.
func (p pairing) pairNamesakes() {
	for _, group := range p.twinsBy(path.Base) {
		p.pairInOrder(group)
	}
}

// pairRenamed pairs the files that have no other twin on either side.
func (p pairing) pairRenamed() {
	fileType := func(file string) string { return strings.ToLower(path.Ext(file)) }
	for _, group := range p.twinsBy(fileType) {
		if len(group.gone) == 1 && len(group.created) == 1 {
			p.pairInOrder(group)
		}
	}
}

func (p pairing) pairInOrder(group twins) {
	left := group.gone
	for _, i := range group.created {
		if len(left) > 0 && !isBlank(p.changes[i].Path, p.after) {
			p.pair(left[0], i)
			left = left[1:]
		}
	}
}

// isBlank reports whether a file has nothing by which it could be known: no text, or for a note only its fields.
func isBlank(file string, read ReadFunc) bool {
	data := read(file)
	if !filename.IsNote(file) {
		return len(data) < 64 && strings.Trim(string(data), "\uFEFF \t\r\n{}[]") == ""
	}
	body, _ := note.Body(data)
	fields, _ := note.ParseFields(data)
	text := strings.TrimSpace(strings.TrimPrefix(string(body), "\uFEFF"))
	return text == "" && fields.Text("title") == ""
}

func (p pairing) pairSimilar() {
	gone, created := p.unpaired()
	if len(gone) == 0 || len(gone) > maxCompared || len(created) > maxCompared {
		return
	}
	oldLines := map[int]lineSet{}
	for _, i := range gone {
		oldLines[i] = ownLines(p.changes[i].Path, p.before)
	}
	for _, i := range created {
		lines := ownLines(p.changes[i].Path, p.after)
		closest, most := 0, 0.0
		for _, candidate := range gone {
			if share := lines.overlap(oldLines[candidate]); share > most && !p.paired[candidate] {
				closest, most = candidate, share
			}
		}
		if most >= minShared {
			p.pair(closest, i)
		}
	}
}

type lineSet map[string]bool

// ownLines leaves out of a note what unrelated pages share: the
// frontmatter, a template's sections, rules and empty bullets.
func ownLines(file string, read ReadFunc) lineSet {
	if !filename.IsNote(file) {
		return nil
	}
	body, _ := note.Body(read(file))
	lines := lineSet{}
	for line := range strings.Lines(string(body)) {
		line = strings.TrimSpace(line)
		isOnlyMarkup := strings.Trim(line, "-*+>[]|`_= ") == ""
		if !isOnlyMarkup && !strings.HasPrefix(line, "##") {
			lines[line] = true
		}
	}
	return lines
}

// overlap returns the share of the larger set that both have.
func (lines lineSet) overlap(other lineSet) float64 {
	shared := 0
	for line := range lines {
		if other[line] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(lines), len(other), 1))
}
