package web

import (
	"testing"

	logaction "nexus/internal/storage/action"
	"nexus/internal/text/lang"
)

func TestEachActionHasItsRussian(t *testing.T) {
	for _, name := range logaction.Names() {
		if wordFor(name, lang.Russian) == name {
			t.Errorf("%s has none", name)
		}
	}
}
