package shortid_test

import (
	"testing"

	"nexus/internal/text/shortid"
)

// Each id is the start of the SHA-256 of the texts, joined by zero bytes.
func TestIDsNeverChange(t *testing.T) {
	for _, c := range []struct {
		texts []string
		want  string
	}{
		{nil, "e3b0c442"},
		{[]string{"abc"}, "ba7816bf"},
		{[]string{"ab", "c"}, "6c032e63"},
		{[]string{"a", "bc"}, "40bb547d"},
		{[]string{"abc", ""}, "dc1114cd"},
		{[]string{"Чай"}, "6618bddc"},
	} {
		if got := shortid.Of(c.texts...); got != c.want {
			t.Errorf("the id of %q is %s, want %s", c.texts, got, c.want)
		}
	}
}
