package web

import "testing"

func TestLayoutKeepsNeighboursNear(t *testing.T) {
	var edges [][2]int
	for i := range 60 { // two rings of thirty, and ten pages with no link
		edges = append(edges, [2]int{i, i/30*30 + (i+1)%30}, [2]int{i, i/30*30 + (i+7)%30})
	}
	places := arrange(70, edges)
	var linked, unlinked float64
	for i := range 30 {
		linked += places[i].minus(places[(i+1)%30]).length()
		unlinked += places[i].minus(places[i+30]).length()
	}
	if isNear := linked < unlinked/1.5; !isNear {
		t.Errorf("linked pages are %.1f apart in all, want well under the others' %.1f", linked, unlinked)
	}
	if radius := places[69].length(); radius < 0.9 {
		t.Errorf("a page with no link is %.2f from the centre, want it on the rim", radius)
	}
}
