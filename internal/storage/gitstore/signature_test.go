package gitstore

import (
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing/object"
)

func TestASignatureIsReadAsGoGitReadsIt(t *testing.T) {
	for _, line := range []string{
		"Ada Lovelace <ada@example.org> 1772431200 +0300",
		"Ада <ada@example.org> 1772431200 -0330",
		" a <b> c  <ada@example.org> 0 +0000",
		"<> 1772431200 +0545",
		"Ada <ada@example.org> 1772431200",
		"Ada <ada@example.org> 1772431200 +03",
		"Ada <ada@example.org> 1772431200 +03xx",
		"Ada <ada@example.org> soon +0300",
		"Ada <ada@example.org>",
		"Ada >ada@example.org< 1772431200 +0300",
		"Ada",
		"",
	} {
		var want object.Signature
		want.Decode([]byte(line))
		got := parseSignature(line)
		sameTime := got.when.Format(time.RFC3339) == want.When.Format(time.RFC3339)
		if got.name != want.Name || got.email != want.Email || !sameTime {
			t.Errorf("%q: got %v, want %q, %q, %v", line, got, want.Name, want.Email, want.When)
		}
	}
}
