package change_test

import (
	"fmt"
	"strings"
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
)

func TestAPlanComesToItsNetEffect(t *testing.T) {
	t.Parallel()
	const a, b, c = "ops/a.md", "ops/b.md", "ops/c.md"
	v := vaultWith(t, files{a: "A\n", b: "B\n", "ops/d/p.png": "P", "ops/d/.keep": "", "ops/e/p.png": "Q"})
	for _, row := range []struct {
		name string
		plan change.Stage
		want []string
	}{
		{"the same bytes", put(a, "A\n"), nil},
		{"made and removed", inOrder(put(c, "C\n"), remove(c)), nil},
		{"there and back", inOrder(move(a, c), move(c, a)), nil},
		{"made and moved", inOrder(put(c, "C\n"), move(c, "ops/z.md")), []string{"created ops/z.md"}},
		{"moved twice", inOrder(move(a, c), move(c, "ops/z.md")), []string{"moved ops/a.md ops/z.md"}},
		{"moved and removed", inOrder(move(a, c), remove(c)), []string{"removed ops/a.md"}},
		{"a change of case", move(a, "ops/A.md"), []string{"moved ops/a.md ops/A.md"}},
		{"made where one left", inOrder(move(a, c), put(a, "New\n")), []string{
			"created ops/a.md", "moved ops/a.md ops/c.md",
		}},
		{"moved where one was removed", inOrder(remove(b), move(a, b)), []string{
			"removed ops/b.md", "moved ops/a.md ops/b.md",
		}},
		{"a swap", inOrder(move(a, c), move(b, a), move(c, b)), []string{
			"moved ops/b.md ops/a.md", "moved ops/a.md ops/b.md",
		}},
		{"moved unread and then changed", inOrder(move("ops/d/p.png", "ops/p.png"), put("ops/p.png", "R")), []string{
			"moved ops/d/p.png ops/p.png",
		}},
		{"a folder takes its hidden files", moveFolder("ops/d", "ops/f"), []string{
			"moved ops/d/.keep ops/f/.keep", "moved ops/d/p.png ops/f/p.png",
		}},
	} {
		t.Run(row.name, func(t *testing.T) {
			expect.Equal(t, "changes", changesIn(testvault.Must(try(v, "hermes", row.plan))), row.want)
		})
	}
	tryAll(t, v, []attempt{
		{"a folder overwrites no file", "hermes", moveFolder("ops/d", "ops/e"), fault.Conflict, "ops/e/p.png exists"},
	})
}

// changesIn returns "KIND [FROM] PATH" for each file.
func changesIn(result change.Result) []string {
	var changes []string
	for _, c := range result.Changes {
		words := strings.Fields(fmt.Sprintln(c.Kind, c.From, c.Path))
		changes = append(changes, strings.Join(words, " "))
	}
	return changes
}

func TestWhatGitIgnoredStaysOutWhenItsFolderMoves(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, files{"ops/.gitignore": "d/diary.md\n", "ops/d/diary.md": "Mine\n", "ops/d/a.md": "A\n"})
	result := testvault.Must(write(t.Context(), v, moveFolder("ops/d", "ops/e")))
	expect.Text(t, fmt.Sprint(result.Warnings), "ops/e/diary.md stays out of git")
	expect.Equal(t, "the moved file", v.Read("ops/e/diary.md"), "Mine\n")
	expect.Text(t, v.Git("ls-files"), "ops/e/a.md", "!diary")
	expect.Equal(t, "git status", v.Git("status", "--porcelain"), "")
}
