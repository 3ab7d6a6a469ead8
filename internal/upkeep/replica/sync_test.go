package replica_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/storage/store"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/outside"
)

var withRemote = outside.SyncRequest{Remote: true}

func sync(v *testvault.Vault) outside.SyncResult {
	return testvault.Must(v.As("").Sync(context.Background(), withRemote))
}

type files map[string]string

// gone stands for no file.
const gone = ""

func (f files) saveIn(v *testvault.Vault) {
	for file, text := range f {
		if text == gone {
			v.Check(os.Remove(filepath.Join(v.Root, file)))
		} else {
			v.Save(file, text)
		}
	}
}

// clones returns two clones of a vault that has some files, and whose remote is a folder.
func clones(t *testing.T, base files) (here, there *testvault.Vault) {
	here = testvault.English(t)
	base.saveIn(here)
	remote := t.TempDir()
	here.Git("init", "-q", "--bare", "-b", "main", remote)
	here.Git("remote", "add", "origin", remote)
	sync(here)
	there = &testvault.Vault{T: t, Root: testvault.Must(filepath.EvalSymlinks(t.TempDir())), Now: here.Now}
	there.Git("clone", "-q", remote, ".")
	return here, there
}

// The rows have files of their own, and share one merge.
func TestMerge(t *testing.T) {
	t.Parallel()
	cases := []struct {
		name               string
		base, ours, theirs files
		want               files
		warning            string
	}{
		{
			name:   "lines apart are joined",
			base:   files{"ops/apart.md": "1\n2\n"},
			ours:   files{"ops/apart.md": "one\n2\n"},
			theirs: files{"ops/apart.md": "1\ntwo\n"},
			want:   files{"ops/apart.md": "one\ntwo\n"},
		},
		{
			name:    "in a clash ours stays, and theirs goes beside it",
			base:    files{"ops/clash.md": "clash\n"},
			ours:    files{"ops/clash.md": "our line\n"},
			theirs:  files{"ops/clash.md": "their line\n"},
			want:    files{"ops/clash.md": "our line\n", copyOf("ops/clash.md", "their line\n"): "their line\n"},
			warning: "ops/clash.md:1: warning merge-conflict: both clones changed the same lines",
		},
		{
			name:   "an edit follows a move",
			base:   files{"ops/old.md": "moving\n"},
			ours:   files{"ops/old.md": "moving\nedited\n"},
			theirs: files{"ops/old.md": gone, "ops/new.md": "moving\n"},
			want:   files{"ops/old.md": gone, "ops/new.md": "moving\nedited\n"},
		},
		{
			name:    "of two moves ours holds",
			base:    files{"ops/start.md": "wanted twice\n"},
			ours:    files{"ops/start.md": gone, "ops/left.md": "wanted twice\n"},
			theirs:  files{"ops/start.md": gone, "ops/right.md": "wanted twice\n"},
			want:    files{"ops/left.md": "wanted twice\n", "ops/right.md": gone},
			warning: "the other clone moved it to ops/right.md; it stays here",
		},
		{
			name:   "a removal is taken",
			base:   files{"ops/unwanted.md": "unwanted\n"},
			theirs: files{"ops/unwanted.md": gone},
			want:   files{"ops/unwanted.md": gone},
		},
		{
			name:    "but not over our change",
			base:    files{"ops/stays.md": "stays\n"},
			ours:    files{"ops/stays.md": "stays changed\n"},
			theirs:  files{"ops/stays.md": gone},
			want:    files{"ops/stays.md": "stays changed\n"},
			warning: "the other clone removed it and this one changed it, so it stays",
		},
		{
			name:    "nor is ours over their change",
			base:    files{"ops/back.md": "back\n"},
			ours:    files{"ops/back.md": gone},
			theirs:  files{"ops/back.md": "back changed\n"},
			want:    files{"ops/back.md": "back changed\n"},
			warning: "this clone removed it and the other changed it, so it is back",
		},
		{
			name:    "a folder keeps a name that a file wants",
			ours:    files{"ops/shelf": "a file\n"},
			theirs:  files{"ops/shelf/cup.md": "cup\n"},
			want:    files{"ops/shelf/cup.md": "cup\n", copyOf("ops/shelf", "a file\n"): "a file\n"},
			warning: "one clone has a folder of this name and the other a file",
		},
	}
	base := files{}
	for _, c := range cases {
		maps.Copy(base, c.base)
	}
	here, there := clones(t, base)
	for _, c := range cases {
		c.ours.saveIn(here)
		c.theirs.saveIn(there)
	}
	sync(there)
	result := sync(here)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			for file, want := range c.want {
				expect.Equal(t, file, here.Read(file), want)
			}
			expect.Text(t, fmt.Sprint(result.Warnings), c.warning)
		})
	}
	expect.Equal(t, "pulled and pushed", result.Pulled && result.Pushed, true)
	expect.Equal(t, "what is uncommitted", here.Git("status", "--porcelain"), "")
	sync(there)
	expect.Equal(t, "the other clone's files", there.Files(), here.Files())
}

func copyOf(file, text string) string {
	return store.ConflictCopy(file, note.ShortRev(note.Rev([]byte(text))))
}

func TestEachCitationKeepsItsSource(t *testing.T) {
	t.Parallel()
	here, there := clones(t, nil)
	files{"raw/talk.md": "our talk\n", "ops/ours.md": "[[raw/talk]]\n"}.saveIn(here)
	files{"raw/talk.md": "their talk\n"}.saveIn(there)
	sync(there)
	sync(here)
	aside := "raw/talk-" + there.Git("rev-parse", "HEAD")[:6]
	expect.Equal(t, "their source", here.Read("raw/talk.md"), "their talk\n")
	expect.Equal(t, "our source", here.Read(aside+".md"), "our talk\n")
	expect.Equal(t, "our link", here.Read("ops/ours.md"), "[["+aside+"]]\n")
}

func TestAPullPublishesNothingPrivate(t *testing.T) {
	t.Parallel()
	here, there := clones(t, files{"ops/.gitignore": "diary.md\ndraft.md\n"})
	files{"ops/diary.md": "my diary\n", "ops/draft.md": "my draft\n"}.saveIn(here)
	files{"ops/.gitignore": "# nothing\n", "ops/draft.md": "their draft\n"}.saveIn(there)
	sync(there)
	expect.Text(t, fmt.Sprint(sync(here).Warnings),
		"the remote dropped the rule that ignored ops/diary.md",
		"ops/draft.md:1: warning merge-conflict: the remote now has this name")

	aside := store.ConflictCopy("ops/draft.md", note.ShortRev(there.Git("rev-parse", "HEAD")))
	expect.Equal(t, "the file that made way", here.Read(aside), "my draft\n")
	expect.Equal(t, "what the next sync would commit", here.Git("status", "--porcelain"), "")
}

func TestAnUncommittedEditIsNotOverwritten(t *testing.T) {
	t.Parallel()
	here, there := clones(t, files{"ops/tea.md": "tea\n"})
	there.Save("ops/tea.md", "their tea\n")
	sync(there)
	withKey := "tea\nAKIA" + strings.Repeat("Q", 16) + "\n" // which keeps it out of git
	here.Save("ops/tea.md", withKey)
	_, err := here.As("").Sync(t.Context(), withRemote)
	expect.Refusal(t, err, fault.Busy, "the remote changed ops/tea.md", "Nothing was merged. nexus sync says")
	expect.Equal(t, "the file", here.Read("ops/tea.md"), withKey)
}

func TestACancelledFetchStopsTheSync(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	remote := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { cancel() }))
	defer remote.Close()
	v := testvault.English(t)
	v.Git("remote", "add", "origin", remote.URL)
	v.Git("config", "remote.origin.proxy", "") // whatever the environment says
	v.Save("ops/tea.md", "tea\n")

	result, err := v.As("").Sync(ctx, withRemote)
	expect.Equal(t, fmt.Sprintf("%v is context.Canceled", err), errors.Is(err, context.Canceled), true)
	expect.Equal(t, "entries made before that", len(result.Entries), 1)
}
