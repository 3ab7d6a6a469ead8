package outside

import (
	"slices"

	"nexus/internal/storage/gitstore"
	"nexus/internal/upkeep/commitspan"
	"nexus/schema"
)

// spansOf returns what a commit did, from its first parent. For a merge that leaves out what it
// took as it came, and a further span for each other parent holds what it dropped of that one's work.
func (a *Audit) spansOf(commit gitstore.Commit) ([]commitspan.Span, error) {
	trees, err := a.trees(append([]string{commit.ID}, commit.Parents...))
	if err != nil {
		return nil, err
	}
	result, ours := trees[0], trees[1]
	first, err := commitspan.New(a.layout, ours, result)
	if err != nil {
		return nil, err
	}
	var dropped []commitspan.Span
	for i, theirs := range trees[2:] {
		bases, err := a.trees(a.ledger.MergeBases(commit.Parents[0], commit.Parents[i+1]))
		if err != nil {
			return nil, err
		}
		m := merge{bases: bases, ours: ours, theirs: theirs, result: result}
		first.Entries = nil
		first.Differences = slices.DeleteFunc(first.Differences, m.tookAsItCame)
		differences, err := m.dropped(a.layout)
		if err != nil {
			return nil, err
		}
		dropped = append(dropped, commitspan.Span{From: theirs, To: result, Differences: differences})
	}
	return append([]commitspan.Span{first}, dropped...), nil
}

func (a *Audit) trees(commits []string) ([]gitstore.Tree, error) {
	trees := make([]gitstore.Tree, len(commits))
	for i, id := range commits {
		var err error
		trees[i], err = a.repo.Tree(id)
		if err != nil {
			return nil, err
		}
	}
	return trees, nil
}

// merge is one that a person made with git. In a shallow clone it may have no base.
type merge struct {
	bases                []gitstore.Tree
	ours, theirs, result gitstore.Tree
}

// changed reports whether a side did anything to a file since the two parted.
func (m merge) changed(side gitstore.Tree, file string) bool {
	agreesWithSide := func(base gitstore.Tree) bool { return agree(file, base, side) }
	return len(m.bases) > 0 && !slices.ContainsFunc(m.bases, agreesWithSide)
}

func (m merge) tookAsItCame(d gitstore.Difference) bool {
	return agree(d.Path, m.theirs, m.result) && !m.changed(m.ours, d.Path)
}

// dropped returns their changes to the files that the merge left as ours.
func (m merge) dropped(layout *schema.Layout) ([]gitstore.Difference, error) {
	differences, err := m.result.Since(m.theirs)
	if err != nil {
		return nil, err
	}
	differences = slices.DeleteFunc(differences, func(d gitstore.Difference) bool {
		return !agree(d.Path, m.ours, m.result) || !m.changed(m.theirs, d.Path)
	})
	if len(differences) == 0 {
		return nil, nil
	}
	ourWork, err := commitspan.New(layout, m.bases[0], m.ours)
	if err != nil {
		return nil, err
	}
	followed := map[string]bool{} // their edit went where we had moved the file
	for file, origin := range ourWork.Moves() {
		followed[origin] = !agree(file, m.ours, m.result)
	}
	return slices.DeleteFunc(differences, func(d gitstore.Difference) bool { return followed[d.Path] }), nil
}

// agree reports whether two trees have a file alike, generated text apart.
func agree(file string, a, b gitstore.Tree) bool {
	one, oneErr := a.Lookup(file)
	other, otherErr := b.Lookup(file)
	if oneErr != nil || otherErr != nil {
		return false
	}
	return one == other || onlyRegionDiffers(file, a, b)
}
