package adopt_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/model/policyfile"
	"nexus/internal/storage/disk"
	"nexus/internal/upkeep/adopt"
)

type files map[string]string

// threeNotes returns as many as show a convention. A folder ends in a slash.
func threeNotes(folder, text string) files {
	return files{folder + "a.md": text, folder + "b.md": text, folder + "c.md": text}
}

func (f files) and(more files) files {
	maps.Copy(f, more)
	return f
}

// folderWith returns a folder that is no vault yet.
func folderWith(t *testing.T, all files) *testvault.Vault {
	v := &testvault.Vault{T: t, Root: t.TempDir(), Now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
	for file, text := range all {
		v.Save(file, text)
	}
	return v
}

func rehearse(t *testing.T, all files, request adopt.Request) (adopt.Result, error) {
	request.DryRun = true
	return folderWith(t, all).As("").Init(t.Context(), request)
}

func TestLayout(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name  string
		files files
		kind  adopt.Kind
		pages int
		want  []string // in the diff
	}{
		{"an empty folder", nil, adopt.NewVault, 0, []string{"!layout:", "+  due: date?\n", "+min_links: 2\n"}},
		{"too few notes for a convention", files{"a.md": "", "b.md": "", "README.md": ""}, adopt.NewVault, 0, nil},
		{
			"a wiki with its own folder, log and index",
			files{"Wiki/a.md": "", "Wiki/log.md": "", "Wiki/index.md": "", "_raw/s.md": "", "other/b.md": ""},
			adopt.LLMWiki, 1,
			[]string{"+  raw: [_raw]\n", "+  wiki: [Wiki]\n", "+  log: Wiki/log.md\n", "+  index: Wiki/index.md\n"},
		},
		{
			"a wiki kept by type", files{"concepts/a.md": ""},
			adopt.LLMWiki, 1,
			[]string{"+  wiki: [concepts, entities, projects, ", "+  projects: projects\n"},
		},
		{
			"notes in folders, and a stray one at the top",
			threeNotes("notes/", "").and(files{"more/d.md": "", "stray.md": ""}),
			adopt.Notes, 4,
			[]string{"+  wiki: [wiki, more, notes]\n", "+min_links: 0\n"},
		},
		{"notes at the top", threeNotes("", ""), adopt.Notes, 3, []string{"+  wiki: [wiki, .]\n"}},
		{
			"templates and daily notes are no pages",
			threeNotes("notes/", "").and(files{
				"Templates/t.md":             "",
				"days/1.md":                  "",
				".obsidian/daily-notes.json": `{"folder": "days/"}`,
			}),
			adopt.Notes, 3,
			[]string{"+  wiki: [wiki, notes]\n", "+  templates: [Templates]\n", "!concept-template", "!app.json"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			result := testvault.Must(rehearse(t, c.files, adopt.Request{}))
			expect.Equal(t, "kind", result.Found.Kind, c.kind)
			expect.Equal(t, "pages", result.Found.Pages, c.pages)
			expect.Text(t, result.Diff, c.want...)
		})
	}
}

func TestRulesFollowThePages(t *testing.T) {
	t.Parallel()
	pagesWith := func(fields string) files { return threeNotes("wiki/", "---\n"+fields+"\n---\n") }
	for _, c := range []struct {
		name  string
		files files
		want  string // in the diff
	}{
		{"a field that all have is required", pagesWith("created: 2025-01-01"), "+  created: date\n"},
		{"one that some lack is not", pagesWith("tags: [a]").and(files{"wiki/d.md": ""}), "+  tags: tags?\n"},
		{"nor is one that Nexus cannot fill in", pagesWith("mood: calm"), "+  mood: text?\n"},
		{"a nested one is left out", pagesWith("mood:\n  by: day"), "!mood"},
		{"another tool's name is kept", pagesWith("modified: 2025-01-01"), "+field_names:\n+  updated: modified\n"},
		{"a status in use goes first", pagesWith("status: Seed"), "+  status: [seed, active, draft, "},
		{"sources that are free text", pagesWith("sources: [a book]"), "+  sources: list\n"},
		{"a widely broken rule only warns", pagesWith("sources: [raw/x.md]"), "missing-source: warning"},
		{
			"a taxonomy is read from the old schema",
			pagesWith("tags: [tea]").and(files{
				"SCHEMA.md": "## Tag Taxonomy\n- **Drinks**: tea, coffee.\n- `ai` — models\n- ops: how we work\n",
			}),
			"+tags: [tea, coffee, ai, ops] ",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			expect.Text(t, testvault.Must(rehearse(t, c.files, adopt.Request{})).Diff, c.want)
		})
	}
}

func TestARefusalLeavesTheFolderUntouched(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name    string
		files   files
		request adopt.Request
		code    fault.Code
		want    string
	}{
		{"a language", nil, adopt.Request{Language: "fr"}, fault.Usage, `"fr" is neither en nor ru`},
		{"a time zone", nil, adopt.Request{Timezone: "Local"}, fault.Usage, `"Local" is not a time zone`},
		{"an open fence", files{"SCHEMA.md": "````\n"}, adopt.Request{}, fault.Invalid, "ends inside a code block"},
		{
			"a guide that is not text", files{"AGENTS.md": "\xff\x00"}, adopt.Request{},
			fault.Invalid, "Nexus has to add to this file.",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			v := folderWith(t, c.files)
			_, err := v.As("").Init(t.Context(), c.request)
			expect.Refusal(t, err, c.code, c.want)
			expect.Equal(t, "names in the folder", disk.List(v.Root), disk.List(folderWith(t, c.files).Root))
		})
	}
}

func TestAFolderThatAnotherRepositoryTracksIsRefused(t *testing.T) {
	t.Parallel()
	outer := folderWith(t, files{"notes/a.md": "a\n"})
	outer.Git("init", "-q")
	outer.Git("add", ".")
	inner := &testvault.Vault{T: t, Root: filepath.Join(outer.Root, "notes")}
	_, err := inner.As("").Init(t.Context(), adopt.Request{})
	expect.Refusal(t, err, fault.Conflict, "a vault must be the root of its own")
}

func TestAPersonsHomeIsRefused(t *testing.T) {
	home := folderWith(t, files{".ssh/config": ""})
	t.Setenv("HOME", home.Root)
	t.Setenv("USERPROFILE", home.Root)
	_, err := home.As("").Init(t.Context(), adopt.Request{})
	expect.Refusal(t, err, fault.Usage, "would put all that is there into git", "nexus init DIR.")
}

func TestEachLanguageHasItsTexts(t *testing.T) {
	t.Parallel()
	for language, want := range map[string][]string{
		"en": {"+# Log\n", "+## Open questions\n", "Incubates ideas"},
		"RU": {"+# Лог\n", "+## Открытые вопросы\n", "Вынашивает идеи"},
	} {
		diff := testvault.Must(rehearse(t, nil, adopt.Request{Language: language})).Diff
		expect.Text(t, diff, want...)
		// A template that fails is cut short, and these stand in the last lines of the two.
		expect.Text(t, diff, "`nexus accept SCHEMA.md`", "`--propose`", "`raw/`", "!{{.")
	}
}

func TestAdoptionOnlyAppends(t *testing.T) {
	t.Parallel()
	own := threeNotes("wiki/", "# Page\n").and(files{
		"raw/talk.md": "talk\n",
		"AGENTS.md":   "# Guide\nAlways update index.md.\nBe kind.\nAppend to the log.\n",
		".gitignore":  "drafts/\n",
	})
	v := folderWith(t, own)
	result := testvault.Must(v.As("").Init(t.Context(), adopt.Request{}))
	for file, text := range own {
		expect.Equal(t, file+" starts as it did", strings.HasPrefix(v.Read(file), text), true)
	}
	expect.Text(t, v.Read("AGENTS.md"), "\n## Working in this vault with Nexus\n")
	expect.Text(t, v.Read("log.md"), "Adopt 3 pages and 1 source", "accepted")
	expect.Text(t, fmt.Sprint(result.Warnings), `AGENTS.md:2: warning old-instructions: "Always update`, "(line 2, 4)")
	expect.Equal(t, "what is uncommitted", v.Git("status", "--porcelain"), "")
}

func TestASecondInitOnlyRestores(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	for _, file := range []string{"AGENTS.md", policyfile.Path("codex"), "ops/templates/query-template.md"} {
		v.Check(os.Remove(filepath.Join(v.Root, file)))
	}
	result := testvault.Must(v.As("").Init(t.Context(), adopt.Request{Language: "ru"}))
	var changed []string
	for _, c := range result.Changes {
		changed = append(changed, c.Path)
	}
	expect.Equal(t, "files", changed, []string{"AGENTS.md"})
	expect.Equal(t, "survey", result.Found, nil)
	expect.Text(t, fmt.Sprint(result.Warnings), "the vault keeps its time zone and language")
}
