package commitspan

import (
	"path"
	"strings"

	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
)

// maxCompared bounds the search for files that were both renamed and edited.
const maxCompared = 200

// pairing joins removals and creations into moves. A wrong pair would have a
// merge put one file's text into another, and a missed one only keeps a file, so it errs that way.
type pairing struct {
	changes       []logfile.Change
	before, after func(path string) []byte
	paired        map[int]bool
}

// PairMoves pairs files of one type whose bytes are the same, and notes that share at least half their lines.
func PairMoves(changes []logfile.Change, before, after func(path string) []byte) []logfile.Change {
	p := pairing{changes, before, after, map[int]bool{}}
	p.pairIdentical()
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
	p.changes[created].From, p.changes[created].Old = p.changes[gone].Path, p.changes[gone].Old
	p.paired[gone], p.paired[created] = true, true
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

// pairIdentical goes by the name first. Then it pairs what has no twin on either side.
func (p pairing) pairIdentical() {
	type likeness struct{ rev, name string }
	byName := func(file string) string { return path.Base(file) }
	byType := func(file string) string { return strings.ToLower(path.Ext(file)) }
	for round, nameOf := range []func(string) string{byName, byType} {
		gone, created := p.unpaired()
		if len(gone) == 0 {
			return
		}
		left, twins := map[likeness][]int{}, map[likeness]int{}
		for _, i := range gone {
			key := likeness{p.changes[i].Old, nameOf(p.changes[i].Path)}
			left[key] = append(left[key], i)
		}
		for _, i := range created {
			twins[likeness{p.changes[i].New, nameOf(p.changes[i].Path)}]++
		}
		for _, i := range created {
			file := p.changes[i].Path
			key := likeness{p.changes[i].New, nameOf(file)}
			ambiguous := round > 0 && (len(left[key]) > 1 || twins[key] > 1)
			if len(left[key]) > 0 && !ambiguous && !isBlank(file, p.after) {
				p.pair(left[key][0], i)
				left[key] = left[key][1:]
			}
		}
	}
}

// isBlank reports whether a file has nothing by which it could be known: no text, or for a note only its fields.
func isBlank(file string, read func(string) []byte) bool {
	data := read(file)
	if filename.IsNote(file) {
		body, _ := note.Body(data)
		fields, _ := note.ParseFields(data)
		return strings.TrimSpace(strings.TrimPrefix(string(body), "\uFEFF")) == "" && fields.Text("title") == ""
	}
	return len(data) < 64 && strings.Trim(string(data), "\uFEFF \t\r\n{}[]") == ""
}

func (p pairing) pairSimilar() {
	gone, created := p.unpaired()
	if len(gone) == 0 || len(gone) > maxCompared || len(created) > maxCompared {
		return
	}
	olds := map[int]map[string]bool{}
	for _, i := range gone {
		olds[i] = ownLines(p.changes[i].Path, p.before)
	}
	for _, i := range created {
		lines, best, most := ownLines(p.changes[i].Path, p.after), -1, 0.5
		for _, j := range gone {
			if share := overlap(olds[j], lines); !p.paired[j] && (share > most || share == most && best < 0) {
				best, most = j, share
			}
		}
		if best >= 0 {
			p.pair(best, i)
		}
	}
}

// ownLines leaves out of a note what unrelated pages share: the frontmatter, a template's sections, rules and empty bullets.
func ownLines(file string, read func(string) []byte) map[string]bool {
	if !filename.IsNote(file) {
		return nil
	}
	body, _ := note.Body(read(file))
	lines := map[string]bool{}
	for line := range strings.Lines(string(body)) {
		line = strings.TrimSpace(line)
		if strings.Trim(line, "-*+>[]|`_= ") != "" && !strings.HasPrefix(line, "##") {
			lines[line] = true
		}
	}
	return lines
}

func overlap(a, b map[string]bool) float64 {
	shared := 0
	for line := range a {
		if b[line] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a), len(b), 1))
}
