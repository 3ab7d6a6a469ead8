package change_test

import (
	"strings"
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/text/note"
)

// credential is in two pieces, so that no scanner takes this file for a leak.
const credential = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"

func TestBaseMustBeTheFilesRev(t *testing.T) {
	t.Parallel()
	const page = "ops/page.md"
	v := vaultWith(t, files{page: "Now\n"})
	current := change.Rev([]byte("Now\n"))
	stale := change.Rev([]byte("Then\n"))
	from := func(file, base string) change.Stage {
		return func(p *change.Plan) error { return p.CheckBase(file, base) }
	}
	tryAll(t, v, []attempt{
		{"no base", "hermes", from(page, ""), "", ""},
		{"the whole rev", "hermes", from(page, current), "", ""},
		{"its start, in any case", "hermes", from(page, " "+strings.ToUpper(current[:7])), "", ""},
		{"after the plan's own change", "hermes", inOrder(put(page, "Next\n"), from(page, current)), "", ""},
		{"after a move", "hermes", inOrder(move(page, "ops/b.md"), from("ops/b.md", current)), "", ""},
		{"a stale rev", "hermes", from(page, stale), fault.Conflict, "has changed since you read it"},
		{"a file that is gone", "hermes", from("ops/gone.md", stale), fault.Conflict, "is gone since you read it"},
		{"too short", "hermes", from(page, current[:6]), fault.Usage, "is not a rev"},
		{"too long", "hermes", from(page, current+"0"), fault.Usage, "is not a rev"},
		{"not hexadecimal", "hermes", from(page, "abcxdef"), fault.Usage, "is not a rev"},
	})
}

func TestGuards(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, files{"ops/page.md": "Page\n", "ops/.gitignore": "private/\n", "ops/private/a.md": "A\n"})
	saying := func(text string) change.Stage {
		return func(p *change.Plan) error {
			p.Message = text
			return nil
		}
	}
	longest := strings.Repeat("a", change.MaxMessageBytes)
	tryAll(t, v, []attempt{
		{"the longest message", "hermes", saying(longest), "", ""},
		{"a longer message", "hermes", saying(longest + "a"), fault.Invalid, "over the limit of 16 KiB"},
		{"a credential in the message", "hermes", saying(credential), fault.Invalid, "the message holds"},
		{"a credential in a dot file", "owner", put(".keys", credential), fault.Invalid, ".keys:1: this line holds"},

		{"a name that Windows refuses", "hermes", put("ops/a:b.md", "x"), fault.Invalid, "This name would do: ops/"},
		{"a file under a file", "hermes", put("ops/page.md/a.md", "x"), fault.Invalid, "ops/page.md is a file"},

		{"a schema with no rules", "owner", put("SCHEMA.md", "# Schema\n"), fault.Invalid, "SCHEMA.md"},
		{"a broken policy", "owner", put(".agents/a.md", "---\nwrite: [\n---\n"), fault.Invalid, ".agents/a.md:"},

		{"a file that git ignores", "hermes", put("ops/private/b.md", "x"), fault.Invalid, "git ignores"},
		{"a move out of git", "hermes", move("ops/page.md", "ops/private/b.md"), fault.Invalid, "git ignores"},
		{"a move into git", "hermes", move("ops/private/a.md", "ops/a.md"), fault.Invalid, "keeps out of git"},
	})
}

func TestSizeLimits(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, nil)
	data := make([]byte, note.MaxSourceBytes+1)
	sized := func(file string, size int) change.Stage {
		return func(p *change.Plan) error { return p.Put(file, data[:size], change.Exact) }
	}
	tryAll(t, v, []attempt{
		{"a note", "hermes", sized("ops/a.md", note.MaxBytes+1), fault.Invalid, "16 MiB for a note"},
		{"any file", "hermes", sized("raw/a.bin", len(data)), fault.Invalid, "over the limit of 90 MiB"},
	})
}

func TestDestination(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, files{"ops/Page.md": "x", "ops/caf\u00e9.md": "x"})
	for _, row := range []struct {
		name, typed, file, clash string
		code                     fault.Code
	}{
		{name: "a note needs no extension", typed: "ops/new", file: "ops/new.md"},
		{name: "a dot is part of a name", typed: "ops/Node.js", file: "ops/Node.js.md"},
		{name: "a text type is meant", typed: "ops/data.csv", file: "ops/data.csv"},
		{name: "backslashes", typed: `ops\new`, file: "ops/new.md"},
		{name: "a file that is there", typed: "ops/Page", file: "ops/Page.md"},
		{name: "another case clashes", typed: "ops/page.md", file: "ops/Page.md", clash: "ops/Page.md"},
		{name: "another Unicode form does not", typed: "ops/cafe\u0301.md", file: "ops/caf\u00e9.md"},
		{name: "a new name is composed", typed: "ops/e\u0301.md", file: "ops/\u00e9.md"},
		{name: "a folder keeps its case", typed: "OPS/new.md", file: "ops/new.md"},
		{name: "so does one that is only planned", typed: "ops/drafts/b.md", file: "ops/Drafts/b.md"},
		{name: "a folder", typed: "ops/", code: fault.Usage},
		{name: "the vault", typed: ".", code: fault.Usage},
		{name: "outside the vault", typed: "../a.md", code: fault.Denied},
	} {
		t.Run(row.name, func(t *testing.T) {
			p := change.NewPlan(v.Snapshot(), "hermes", "", v.Now)
			expect.Refusal(t, put("ops/Drafts/a.md", "x")(p), "")
			file, clash, err := p.Destination(row.typed)
			expect.Refusal(t, err, row.code)
			expect.Equal(t, "file", file, row.file)
			expect.Equal(t, "clash", clash, row.clash)
		})
	}
	t.Run("a clash is refused with a free name", func(t *testing.T) {
		p := change.NewPlan(v.Snapshot(), "hermes", "", v.Now)
		err := p.CaseClash("ops/page", "ops/Page.md")
		expect.Refusal(t, err, fault.Invalid, "they are one file", "use this name: ops/page-2.md")
	})
}
