package check_test

import (
	"fmt"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/memory/handoff"
	"nexus/internal/reading/check"
	"nexus/internal/upkeep/edit"
)

func TestWhatAChangeIntroduces(t *testing.T) {
	t.Parallel()
	const path = "wiki/a.md"
	const malformed = "---\nsummary: [\n---\n"
	snap := vaultWith(t, map[string]string{"wiki/twin.md": page("[[a]]", "title: Twin")}).Snapshot()
	for _, c := range []struct {
		name, before, after, rule string
		want                      []string
	}{
		{"a new fault", page(""), page("[[zzz]]"), "broken-link", []string{"zzz"}},
		{"an old fault on another line", page("[[zzz]]"), page("\n\n[[zzz]]"), "broken-link", nil},
		{"an old fault once more", page("[[zzz]]"), page("[[zzz]]\n[[zzz]]"), "broken-link", []string{"5: [[zzz]]"}},
		{"a field that is wrong in a new way", page("", "due: soon"), page("", "due: later"), "frontmatter", []string{
			"later",
		}},
		{"a field taken out", page(""), "---\ndue: 2026-03-02\n---\n", "frontmatter", []string{"summary is missing"}},
		{"still no frontmatter", "One.\n", "Two.\n", "frontmatter", nil},
		{"a first field, with others lacking", "One.\n", "---\ndue: 2026-03-02\n---\n", "frontmatter", nil},
		{"a first field that is wrong", "One.\n", page("", "due: soon"), "frontmatter", []string{"soon"}},
		{"a value that reads like a lack", "One.\n", page("", "due: it is missing; sorry"), "frontmatter", []string{
			"due",
		}},
		{"a malformed frontmatter where there was none", "One.\n", malformed, "frontmatter", []string{"YAML"}},
		{"still malformed", malformed, malformed + "Two.\n", "frontmatter", nil},
		{"what a malformed one hid", "---\ndue: soon\nsummary: [\n---\n", page("", "due: soon"), "frontmatter", nil},
		{"an old credential", page(token), page("\n" + token), "secret", nil},
		{"another of its kind", page(token), page(strings.ReplaceAll(token, "aB", "cD")), "secret", []string{"holds"}},
		{"a title that is taken", page(""), page("", "title: Twin"), "duplicate", []string{"twin"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := snap.Draft()
			before.Put(path, []byte(c.before))
			after := snap.Draft()
			after.Put(path, []byte(c.after))
			findings := check.Introduced(before.Snapshot, after.Snapshot, map[string]string{path: path})
			expectSaid(t, said(findings, c.rule, path), c.want)
		})
	}
}

func TestGuard(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, nil)
	var manyTags string
	for i := range 21 {
		manyTags += fmt.Sprintf("#cooking%d\n", i)
	}
	for _, c := range []struct {
		name, text string
		code       fault.Code
		words      []string
	}{
		{"one error", page("#cooking\n"), fault.Invalid, []string{
			`wiki/a.md:4: error unknown-tag: the tag "cooking"`, "Nothing was written", "!bring in",
		}},
		{"two", page("#cooking #baking\n"), fault.Invalid, []string{"would bring in 2 errors:\n  wiki/a.md:4", "!…"}},
		{"too many to list", page(manyTags), fault.Invalid, []string{"21 errors", "\n  …"}},
		{"a credential is not repeated", page(token), fault.Invalid, []string{"error secret", "!" + token}},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := v.As("hermes").Write(t.Context(), edit.WriteRequest{Path: "wiki/a.md", Content: c.text})
			expect.Refusal(t, err, c.code, c.words...)
			expect.Equal(t, "the page", v.Read("wiki/a.md"), "")
		})
	}
	t.Run("a warning is passed on", func(t *testing.T) {
		result, err := v.As("hermes").Write(t.Context(), edit.WriteRequest{Path: "wiki/b.md", Content: page("[[zzz]]")})
		expect.Refusal(t, err, "")
		expectSaid(t, said(result.Warnings, "broken-link", "wiki/b.md"), []string{"zzz"})
	})
	t.Run("a hand-off is only warned of a field that it cannot fill", func(t *testing.T) {
		v.Save("SCHEMA.md", strings.Replace(smallSchema, "{summary: text,", "{summary: text, budget: number,", 1))
		request := handoff.Request{Lines: handoff.Lines{Did: []string{"Work"}}}
		result, err := v.As("claude-code@atlas").Handoff(t.Context(), request)
		expect.Refusal(t, err, "")
		expect.Text(t, fmt.Sprint(result.Warnings), "budget is missing")
	})
}
