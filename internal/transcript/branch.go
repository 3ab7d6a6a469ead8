package transcript

import "strings"

// tree is the messages of a conversation in the order written, each after its parent.
type tree struct {
	places  map[string]int
	parents []int
}

// root is the parent of a message that starts the conversation anew.
const root = -1

// add returns a message's place. One whose parent is not known follows the one before it, so no gap loses the past.
func (t *tree) add(id, parent string) (place int) {
	place = len(t.parents)
	above, isKnown := t.places[parent]
	if !isKnown {
		above = place - 1
	}
	t.parents = append(t.parents, above)
	t.name(id, place)
	return place
}

func (t *tree) name(id string, place int) {
	if t.places == nil {
		t.places = map[string]int{}
	}
	if id != "" {
		t.places[strings.Clone(id)] = place
	}
}

// branch tells, for each place, whether it leads to a leaf.
func (t *tree) branch(leaf int) []bool {
	isOn := make([]bool, len(t.parents))
	for place := leaf; place != root; place = t.parents[place] {
		isOn[place] = true
	}
	return isOn
}
