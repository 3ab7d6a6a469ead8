package edit_test

import (
	"cmp"
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/upkeep/edit"
)

const teaPath = "wiki/concepts/tea.md"

func teaVault(t *testing.T) *testvault.Vault {
	v := testvault.English(t)
	v.Page("hermes", teaPath, "# Tea\n\n## Kinds\n\ngreen leaf\nblack leaf\n\n## Water\n\nhot\n", "tags=[drink]")
	return v
}

var dryRun = change.ZonedOptions{Options: change.Options{DryRun: true}}

func TestEdit(t *testing.T) {
	t.Parallel()
	v := teaVault(t)
	for _, c := range []struct {
		name    string
		request edit.Request
		code    fault.Code
		want    []string // in the diff, or in the refusal
	}{
		{
			name:    "a text is replaced",
			request: edit.Request{Replace: new("green"), With: new("white")},
			want:    []string{"-green leaf\n", "+white leaf\n"},
		},
		{
			name:    "with all, each time that it occurs",
			request: edit.Request{Replace: new("leaf"), With: new("bud"), All: true},
			want:    []string{"+green bud\n", "+black bud\n"},
		},
		{
			name:    "a section is replaced, and may be named with its hashes",
			request: edit.Request{Section: "## Kinds", With: new("oolong")},
			want:    []string{"-green leaf\n", "+oolong\n", "!-hot", "!-## Kinds"},
		},
		{
			name:    "a text is appended to the page",
			request: edit.Request{Append: new("not boiling")},
			want:    []string{" hot\n", "+not boiling\n"},
		},
		{
			name:    "a text is appended to a section",
			request: edit.Request{Section: "Kinds", Append: new("oolong")},
			want:    []string{"+oolong\n \n ## Water"},
		},
		{
			name:    "a field is set",
			request: edit.Request{Set: []string{"status=draft"}},
			want:    []string{"-status: active\n", "+status: draft\n"},
		},
		{
			name:    "a tag is added once, whatever its case or its hash",
			request: edit.Request{Add: []string{"tags=#Drink", "tags=hot"}},
			want:    []string{"+tags: [drink, hot]\n"},
		},
		{
			name:    "a tag is removed",
			request: edit.Request{Remove: []string{"tags=drink"}},
			want:    []string{"+tags: []\n"},
		},
		{
			name:    "unset comes after set",
			request: edit.Request{Set: []string{"mood=calm", "cup=small"}, Unset: []string{"mood"}},
			want:    []string{"+cup: small\n", "!mood"},
		},
		{
			name:    "a field needs a value",
			request: edit.Request{Set: []string{"status"}},
			code:    fault.Usage,
			want:    []string{`"status" is not KEY=VALUE`},
		},
		{
			name:    "a base must be the page's rev",
			request: edit.Request{Base: "0000000", Append: new("x")},
			code:    fault.Conflict,
			want:    []string{"has changed since you read it"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.request.Page = "tea"
			c.request.ZonedOptions = dryRun
			result, err := v.As("hermes").Edit(t.Context(), c.request)
			expect.Refusal(t, err, c.code, c.want...)
			if err == nil {
				expect.Text(t, result.Diff, c.want...)
			}
		})
	}
}

func TestFlagsThatDoNotGoTogether(t *testing.T) {
	t.Parallel()
	text := new("x")
	for want, request := range map[string]edit.Request{
		"say what to change":                 {},
		"--replace needs --with":             {Replace: text},
		"so it takes no --section":           {Replace: text, With: text, Section: "Kinds"},
		"--with needs --replace or":          {With: text},
		"--section needs --append or --with": {Section: "Kinds"},
		"--all needs --replace":              {All: true, Append: text},
		"the text to append is empty":        {Append: new(" \n")},
	} {
		t.Run(want, func(t *testing.T) {
			// Such a request is refused before any file is looked at.
			expect.Refusal(t, request.Plan(nil), fault.Usage, want, "See nexus edit --help.")
		})
	}
}

func TestWrite(t *testing.T) {
	t.Parallel()
	v := teaVault(t)
	rev := v.Snapshot().File(teaPath).Rev
	const text = "---\nsummary: New\n---\n# Chai\n"
	for _, c := range []struct {
		name, agent string
		request     edit.WriteRequest
		code        fault.Code
		want        []string // in the diff, or in the refusal
	}{
		{
			name:    "a new page has its fields filled in",
			request: edit.WriteRequest{Path: "wiki/concepts/chai.md", Content: text, Set: []string{"tags=spice"}},
			want:    []string{"+title: Chai\n", "+created: 2026-03-02\n", "+type: concept\n", "+tags: [spice]\n"},
		},
		{
			name:    "a page is replaced by who has read it",
			request: edit.WriteRequest{Path: teaPath, Content: text, Base: rev},
			want:    []string{"-# Tea\n", "+# Chai\n"},
		},
		{
			name:    "or by force",
			request: edit.WriteRequest{Path: teaPath, Content: text, Force: true},
			want:    []string{"+# Chai\n"},
		},
		{
			name:    "the same text needs neither, and changes nothing",
			request: edit.WriteRequest{Path: teaPath, Content: v.Read(teaPath)},
			want:    []string{"!@@"},
		},
		{
			name:    "a page is not replaced unread",
			request: edit.WriteRequest{Path: teaPath, Content: text},
			code:    fault.Conflict,
			want:    []string{teaPath + " exists", "--base", "--force"},
		},
		{
			name:    "an empty text wipes no page, even by force",
			request: edit.WriteRequest{Path: teaPath, Content: "\n", Force: true},
			code:    fault.Usage,
			want:    []string{"would wipe " + teaPath},
		},
		{
			name:    "a name may not differ from another by case alone",
			request: edit.WriteRequest{Path: "wiki/concepts/Tea.md", Content: text},
			code:    fault.Invalid,
			want:    []string{"beside " + teaPath},
		},
		{
			name:    "an agent without the zone hears of that, and not of force",
			agent:   "codex",
			request: edit.WriteRequest{Path: teaPath, Content: text},
			code:    fault.Denied,
			want:    []string{"codex may not", "!--force"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.request.ZonedOptions = dryRun
			result, err := v.As(cmp.Or(c.agent, "hermes")).Write(t.Context(), c.request)
			expect.Refusal(t, err, c.code, c.want...)
			if err == nil {
				expect.Text(t, result.Diff, c.want...)
			}
		})
	}
}
