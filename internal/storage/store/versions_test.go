package store_test

import (
	"errors"
	"testing"

	"nexus/internal/storage/gitstore"
	"nexus/internal/text/note"
)

func TestVersionsGiveBackWhatAFileHeld(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		rules texts
		old   string
	}{
		"a plain file":                     {nil, "Old\n"},
		"an empty file":                    {nil, ""},
		"a file that git ignores":          {texts{".gitignore": "a.md\n"}, "Old\n"},
		"a file that git stores with LF":   {texts{".gitattributes": "a.md text\n"}, "One\r\nTwo\r\n"},
		"a file with mixed line endings":   {texts{".gitattributes": "a.md text\n"}, "One\r\nTwo\n"},
		"a file that only git can convert": {texts{".gitattributes": "a.md ident\n"}, "$Id: lost in git $\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := vaultWith(t, c.rules)
			v.write(change(create("a.md", c.old)))
			id := v.write(change(remove("a.md", c.old)))

			got, err := v.Versions().Read(id, "a.md", note.ShortRev(rev(c.old)))
			if err != nil || string(got) != c.old {
				t.Errorf("under %q: got %q, %v; want %q", c.rules, got, err, c.old)
			}
		})
	}
}

func TestVersionsKnowAnEntryThatWaitsForItsCommit(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, texts{"a.md": "Old"})
	id := v.writeUncommitted(change(edit("a.md", "Old", "New")))
	v.save("a.md", "By hand")
	for _, want := range []string{"Old", "New"} {
		got, err := v.Versions().Read(id, "a.md", rev(want))
		if err != nil || string(got) != want {
			t.Errorf("at the rev of %q: got %q, %v", want, got, err)
		}
	}
}

func TestARevThatNobodyKeptIsNoVersion(t *testing.T) {
	t.Parallel()
	v := newVault(t)
	id := v.write(change(create("a.md", "A")))
	for _, unknown := range []string{rev("Never written"), "../lock"} {
		if got, err := v.Versions().Read(id, "a.md", unknown); !errors.Is(err, gitstore.ErrNoBlob) {
			t.Errorf("at %q: got %q, %v; want ErrNoBlob", unknown, got, err)
		}
	}
}

func TestAFileWasAtTheRevsOnEitherSideOfAnEntry(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, texts{"a.md": "First"})
	id := v.write(change(edit("a.md", "First", "Second")))
	v.write(change(edit("a.md", "Second", "Third")))
	versions := v.Versions()
	for _, c := range []struct {
		path, text string
		want       bool
	}{
		{"a.md", "First", true},
		{"a.md", "Second", true},
		{"a.md", "Third", false},
		{"b.md", "First", false},
	} {
		if got := versions.WasAt(id, c.path, rev(c.text)); got != c.want {
			t.Errorf("%s held %q: %v, want %v", c.path, c.text, got, c.want)
		}
	}
}
