package indexpage_test

import (
	"fmt"
	"strings"
	"testing"

	"nexus/internal/fixture/testvault"
	"nexus/internal/upkeep/remove"
)

func TestPagesThatPeopleListAreNotRepeated(t *testing.T) {
	v := testvault.English(t)
	v.Page("hermes", "wiki/concepts/tea.md", "# Tea\n")
	v.Page("hermes", "wiki/entities/kettle.md", "# Kettle <!-- nexus:end --> ]]\n")
	v.Append("owner", "index", "Start with [[tea]].")
	if index := v.Read("index.md"); strings.Count(index, "tea") != 1 || !strings.Contains(index, "## Entities\n- [[wiki/entities/kettle|") || strings.Count(index, "<!-- nexus:end -->") != 1 {
		t.Fatal(index)
	}
}

func TestLargeIndexBecomesCatalogues(t *testing.T) {
	v := testvault.English(t)
	for i := range 900 {
		v.Save(fmt.Sprintf("wiki/concepts/p%d.md", i), "---\ntype: concept\nsummary: "+strings.Repeat("слово ", 30)+"\n---\n")
	}
	v.Sync()
	v.Page("hermes", "wiki/concepts/p450a.md", "# New\n")
	testvault.Must(v.As("hermes").Remove(t.Context(), remove.Request{Page: "p7"}))
	listed := ""
	for path, text := range v.Files() {
		if strings.HasPrefix(path, "mocs/") {
			if listed += text; len(text) > 64<<10 || !strings.Contains(v.Read("index.md"), strings.TrimSuffix(path, ".md")) {
				t.Errorf("%s has %d bytes, or the index does not point to it", path, len(text))
			}
		}
	}
	if n := strings.Count(listed, "[[wiki/concepts/"); n != 900 || !strings.Contains(listed, "p450a") {
		t.Errorf("the catalogues list %d pages", n)
	}
}
