package refactor_test

import (
	"fmt"
	"strings"
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/upkeep/refactor"
)

var dryRun = change.ZonedOptions{Options: change.Options{DryRun: true}}

// vaultWith keeps the files outside the wiki, where a note needs no fields.
func vaultWith(t *testing.T, files map[string]string) *testvault.Vault {
	v := testvault.English(t)
	for file, text := range files {
		v.Save(file, text)
	}
	v.Sync()
	return v
}

func TestWhereAMoveLeads(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, map[string]string{
		"ops/tea.md":         "tea\n",
		"ops/atlas.md":       "atlas\n",
		"ops/atlas/notes.md": "notes\n",
		"ops/shelf/cup.png":  "cup",
	})
	for _, c := range []struct{ name, from, to, want string }{
		{"a bare name renames in place", "tea", "chai", "ops/tea.md>ops/chai.md"},
		{"a path may lack the extension", "tea", "ops/new/chai", "ops/tea.md>ops/new/chai.md"},
		{"a name with the extension is a path", "tea", "chai.md", "ops/tea.md>chai.md"},
		{"a dot in a note's name is no extension", "tea", "v1.2", "ops/tea.md>ops/v1.2.md"},
		{"an attachment may take another type", "cup.png", "ops/cup.jpg", "ops/shelf/cup.png>ops/cup.jpg"},
		{"into a folder that is there", "tea", "ops/shelf", "ops/tea.md>ops/shelf/tea.md"},
		{"into a new folder, with a slash", "tea", "ops/new/", "ops/tea.md>ops/new/tea.md"},
		{"backslashes", "tea", `ops\new\`, "ops/tea.md>ops/new/tea.md"},
		{"case alone", "tea", "Tea", "ops/tea.md>ops/Tea.md"},
		{"to where it is", "tea", "ops/tea.md", ""},
		{"a page goes before its folder", "ops/atlas", "map", "ops/atlas.md>ops/map.md"},
		{"a slash means the folder", "ops/atlas/", "ops/map", "ops/atlas/notes.md>ops/map/notes.md"},
		{"a folder into a folder", "ops/shelf", "ops/atlas", "ops/shelf/cup.png>ops/atlas/shelf/cup.png"},
	} {
		t.Run(c.name, func(t *testing.T) {
			request := refactor.MoveRequest{Page: c.from, To: c.to, ZonedOptions: dryRun}
			result, err := v.As("owner").Move(t.Context(), request)
			expect.Refusal(t, err, "")
			var moves []string
			for _, changed := range result.Changes {
				moves = append(moves, changed.From+">"+changed.Path)
			}
			expect.Equal(t, "moves", strings.Join(moves, " "), c.want)
		})
	}
}

func TestRefusedMoves(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, map[string]string{"ops/tea.md": "tea\n", "ops/shelf/cup.md": "cup\n", "raw/leaf.md": "leaf\n"})
	for _, c := range []struct {
		name, from, to, base string
		code                 fault.Code
		want                 string
	}{
		{"nothing to move", "nowhere", "x", "", fault.NotFound, "nowhere"},
		{"onto a file", "tea", "ops/shelf/cup.md", "", fault.Conflict, "ops/shelf/cup.md exists"},
		{"onto a file in another case", "tea", "ops/shelf/CUP.md", "", fault.Invalid, "beside ops/shelf/cup.md"},
		{"a folder onto a file", "ops/shelf", "ops/tea.md", "", fault.Conflict, "exists, and is a file"},
		{"a folder into itself", "ops/shelf", "ops/shelf/low", "", fault.Usage, "cannot move ops/shelf into itself"},
		{"a file that has changed", "tea", "chai", "0000000", fault.Conflict, "has changed since you read it"},
		{"to outside the zones", "tea", "elsewhere/", "", fault.Denied, "hermes may not"},
		{"a source", "leaf", "ops/", "", fault.Denied, "raw/leaf.md"},
	} {
		t.Run(c.name, func(t *testing.T) {
			request := refactor.MoveRequest{Page: c.from, To: c.to, Base: c.base, ZonedOptions: dryRun}
			_, err := v.As("hermes").Move(t.Context(), request)
			expect.Refusal(t, err, c.code, c.want)
		})
	}
}

func TestLinksKeepTheirStyle(t *testing.T) {
	t.Parallel()
	fields := func(text string) string { return "---\n" + text + "\n---\n" }
	canvas := func(file string) string { return `{"nodes":[{"id":"1","type":"file","file":"` + file + `"}]}` }
	cases := []struct{ name, file, before, after string }{
		{"a bare name", "ops/1.md", "[[tea]]", "[[chai]]"},
		{"with an anchor and a label", "ops/2.md", "![[tea#Kinds|leaf]]", "![[chai#Kinds|leaf]]"},
		{"with the extension", "ops/3.md", "[[tea.md]]", "[[chai.md]]"},
		{"the end of a path", "ops/4.md", "[[old/tea]]", "[[new/chai]]"},
		{"a full path", "ops/5.md", "[[ops/old/tea]]", "[[ops/new/chai]]"},
		{"from the root", "ops/6.md", "[t](/ops/old/tea.md)", "[t](/ops/new/chai.md)"},
		{"relative", "ops/7.md", "[t](./old/tea.md)", "[t](./new/chai.md)"},
		{"relative, upwards", "ops/far/8.md", "[t](../old/tea.md)", "[t](../new/chai.md)"},
		{"a sources entry", "ops/9.md", fields("sources: [ops/old/tea.md]"), fields("sources: [ops/new/chai.md]")},
		{"a dependency", "ops/10.md", fields("depends_on: [tea]"), fields("depends_on: [chai]")},
		{"a card of a canvas", "ops/11.canvas", canvas("ops/old/tea.md"), canvas("ops/new/chai.md")},
		{"code is no link", "ops/12.md", "`[[tea]]`", "`[[tea]]`"},
		{"a source is never edited", "raw/13.md", "[[tea]]", "[[tea]]"},
	}
	files := map[string]string{"ops/old/tea.md": "# Kinds\n[c](./cup.md)\n", "ops/old/cup.md": "cup\n"}
	for _, c := range cases {
		files[c.file] = c.before
	}
	v := vaultWith(t, files)
	result := testvault.Must(v.As("hermes").Move(t.Context(), refactor.MoveRequest{Page: "tea", To: "ops/new/chai"}))
	for _, c := range cases {
		expect.Equal(t, c.name, v.Read(c.file), c.after)
	}
	expect.Text(t, v.Read("ops/new/chai.md"), "[c](../old/cup.md)")
	expect.Text(t, fmt.Sprint(result.Warnings), "links in raw/13.md were left as they are")
}

func TestAMoveTakesNoLinkFromAnotherPage(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, map[string]string{"ops/far/tea.md": "tea\n", "ops/cup.md": "cup\n", "ops/list.md": "[[tea]]\n"})
	testvault.Must(v.As("hermes").Move(t.Context(), refactor.MoveRequest{Page: "cup", To: "tea"}))
	expect.Equal(t, "the link", v.Read("ops/list.md"), "[[ops/far/tea]]\n")
}
