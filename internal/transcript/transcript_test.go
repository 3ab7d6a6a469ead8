package transcript_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/transcript"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sample(name string) []byte { return must(os.ReadFile(filepath.Join("testdata", name))) }

// outline has a line for a conversation, for each of its entries, and for each different thing that it spent.
func outline(c *transcript.Conversation) string {
	lines := []string{fmt.Sprintf("%s %s %q %s", c.Origin, c.ID, c.Title, c.Folder)}
	if c.IsHelper {
		lines[0] += "helper"
	}
	for _, e := range c.Entries {
		who := cmp.Or(e.Sender, "user")
		if e.IsAgents {
			who = "agent"
		}
		said := strings.ReplaceAll(e.Text, "\n\n", " ¶ ")
		if c := e.Call; c != nil {
			said = fmt.Sprintf("%s(%s) %v %v failed=%v", c.Tool, c.Subject, c.Files, c.Commits, c.HasFailed)
		}
		lines = append(lines, e.Time.UTC().Format("15:04 ")+who+": "+said)
	}
	last := map[string]int{}
	for i, s := range c.Spent {
		last[s.ID] = i
	}
	for i, s := range c.Spent {
		if last[s.ID] == i {
			lines = append(lines, fmt.Sprint(s.Model, " ", s.Amount))
		}
	}
	return strings.TrimSpace(lines[0]) + "\n" + strings.Join(lines[1:], "\n") + "\n"
}

// outlined reads with read, and ends with what was skipped.
func outlined(read func(*transcript.Reader) error) (text string, err error) {
	r := &transcript.Reader{Take: func(c *transcript.Conversation) error {
		text += outline(c)
		return nil
	}}
	err = read(r)
	return text + fmt.Sprintf("skipped %+v", r.Skipped), err
}

func readBytes(data []byte) (string, error) {
	return outlined(func(r *transcript.Reader) error {
		return r.Read(context.Background(), bytes.NewReader(data), int64(len(data)))
	})
}

var outlines = map[string]string{
	"chatgpt.json": `chatgpt c0ffee00-0001 "Кэш каталога"
09:01 user: 📎 image ¶ Какой кэш взять?
09:02 agent: python(import redis …) [] [] failed=false
09:05 agent: Берите Valkey.
skipped {Lines:0 Turns:1}`,
	"claude.json": `claude c0ffee00-0002 "Tiles"
09:01 user: Raster or vector? ¶ A pasted text ¶ 📎 map.pdf
09:03 agent: web_search(tile sizes) [] [] failed=false
09:03 agent: Raster.
skipped {Lines:0 Turns:1}`,
	"telegram.json": `telegram 42 "Дача"
09:01 Первый: Смета здесь (https://example.org/a)!
09:02 user2: ↪ Канал ¶ 📎 photo ¶ Крыша
09:02 Второй: ↩ Первый ¶ 📎 contact Кровельщик 01
skipped {Lines:0 Turns:1}`,
	"claude-code.jsonl": `claude-code c0ffee00-0003 "Tiles" /code/atlas
09:01 user: Fix the tiles
09:02 agent: Edit(/code/atlas/a.go) [/code/atlas/a.go] [] failed=true
09:02 agent: Bash(git commit -am 'Fix tiles' …) [] [1a2b3c4 Fix tiles] failed=false
09:04 user: /review tiles
09:05 user: And the labels
09:06 agent: Готово.
opus {10 3 7 2 0}
opus {10 3 0 0 0}
opus {10 3 0 0 0}
opus {0 0 0 0 0.5}
skipped {Lines:1 Turns:1}`,
	"codex.jsonl": `codex c0ffee00-0004 "" /code/atlas
09:01 user: Fix the tiles
09:02 agent: apply_patch(/code/atlas/a.go) [/code/atlas/a.go] [] failed=false
09:02 agent: shell(git commit -am x) [] [1a2b3c4 Fix tiles] failed=false
09:04 agent: Done.
gpt {10 3 7 0 0}
skipped {Lines:0 Turns:1}`,
	"codex-older.jsonl": `codex c0ffee00-0005 "" /code/atlas
09:01 user: Fix the tiles
09:02 agent: apply_patch(a.go) [a.go] [] failed=false
09:02 agent: shell(git commit -am x) [] [1a2b3c4 Fix tiles] failed=false
09:04 agent: Done.
gpt {10 3 7 0 0}
skipped {Lines:0 Turns:0}`,
	"gemini.jsonl": `gemini c0ffee00-0006 "Tiles"
09:01 user: Fix the tiles
09:02 agent: Looking.
09:02 agent: replace(a.go) [a.go] [] failed=false
09:04 agent: Done.
pro {10 3 7 0 0}
skipped {Lines:0 Turns:1}`,
}

func zipped(members ...string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for i := 0; i < len(members); i += 2 {
		must(must(archive.Create(members[i])).Write([]byte(members[i+1])))
	}
	must(0, archive.Close())
	return data.Bytes()
}

func TestEachFormatAsPeopleSaveIt(t *testing.T) {
	for name, want := range outlines {
		data := sample(name)
		for form, saved := range map[string][]byte{
			"as written": data,
			"on Windows": append([]byte("\uFEFF"), bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))...),
			"in UTF-16":  must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(data)),
			"in a zip":   zipped("user.json", `{"id": "a"}`, "__MACOSX/._a.json", "\x00", "export/"+name, string(data)),
		} {
			expect.Equal(t, name+" "+form, must(readBytes(saved)), want)
		}
	}
}

func TestOtherShapesOfExport(t *testing.T) {
	const message = `{"id": 1, "type": "message", "date": "", "date_unixtime": "1772442000", "from": "A", "text": "Hi"}`
	const gemini = `"sessionId": "1", "projectHash": "", "messages": [{"id": "1", "type": "user", "content": "Hi"}]`
	chatGPT := string(sample("chatgpt.json"))
	for _, c := range []struct{ data, want string }{
		{`{"name": "One", "type": "personal_chat", "id": 7, "messages": [` + message + `]}`, `telegram 7 "One"`},
		{strings.Trim(chatGPT, "[]\n"), "Берите Valkey."},
		{strings.Replace(chatGPT, `"current_node": "a3",`, "", 1), "Берите Valkey."},
		{`[{"mapping": {"a": {"parent": "a", "children": []}}, "current_node": "a"}]`, "chatgpt"},
		{`{"conversations": ` + string(sample("claude.json")) + "}", "Raster."},
		{"{\n" + gemini + "}", "user: Hi"},
	} {
		expect.Text(t, must(readBytes([]byte(c.data))), c.want)
	}
}

func TestACodexSessionThatOutlivedAnUpgradeHasBothHalves(t *testing.T) {
	later := bytes.ReplaceAll(sample("codex.jsonl"), []byte("T09:"), []byte("T10:"))
	text := must(readBytes(append(sample("codex-older.jsonl"), later...)))
	expect.Text(t, text, "09:04 agent: Done.\n10:01 user: Fix the tiles")
	expect.Equal(t, "replies", strings.Count(text, "gpt {"), 2)
}

func TestClaudeCodeKeepsWhatTheUserChoseAndNotWhatTheyTookBack(t *testing.T) {
	text := must(readBytes([]byte(`{"type":"user","uuid":"1","parentUuid":null,"message":{"content":"Taken back"}}
{"type":"assistant","uuid":"2","parentUuid":"1","message":{"content":"Gone too"}}
{"type":"user","uuid":"3","parentUuid":null,"message":{"content":"Pick a store"}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":"AskUserQuestion",` +
		`"input":{"questions":[{"question":"Which?"}]}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t",` +
		`"content":"User has answered your questions: \"Which?\"=\"Postgres\". You can now continue."}]}}`)))
	expect.Text(t, text, "Pick a store", "AskUserQuestion(Which?)", "user: Postgres\n", "!Taken back", "!Gone")
}

func TestALongTelegramChatComesInStretches(t *testing.T) {
	const message = `{"id": 1, "type": "message", "date": "2026-03-02T12:00:00", "text": %q}`
	long := fmt.Sprintf(message, strings.Repeat("a", 3<<20))
	text := must(readBytes([]byte(`{"id": 7, "messages": [` + strings.Repeat(long+",", 2) + long + "]}")))
	expect.Equal(t, "stretches", strings.Count(text, "telegram 7"), 2)
	expect.Equal(t, "messages", strings.Count(text, "user: a"), 3)
}

func TestOtherFilesAreUnknown(t *testing.T) {
	for _, data := range []string{
		"", "[]", "{}", "null", "Words", "[1, 2]", `{"name": "a", "version": "1"}`, `[{"a": 1}]`,
		`{"mapping": {"a": 1}}`,
		`{"messages": [{"role": "user", "content": "Hi"}]}`, `{"type": "user", "name": "a"}` + "\n{}", `{"a": `,
		string(zipped("a.txt", "Words")), strings.Repeat("[", 1<<20),
	} {
		if _, err := readBytes([]byte(data)); !errors.Is(err, transcript.ErrUnknown) {
			t.Errorf("%.40q: got %v, want ErrUnknown", data, err)
		}
	}
}

func TestADamagedExportGivesWhatItCan(t *testing.T) {
	whole := strings.TrimSuffix(strings.TrimSpace(string(sample("claude.json"))), "]")
	for ending, cause := range map[string]string{
		`, {"uuid": "2", "chat_messages": [{"te`:             "cut off",
		`, nonsense]`:                                        "damaged after byte",
		`, {"name": "` + strings.Repeat("a", 34<<20) + `"}]`: "over the limit of 32 MiB",
	} {
		text, err := readBytes([]byte(whole + ending))
		expect.Refusal(t, err, fault.Invalid, cause)
		expect.Text(t, text, "Raster.")
	}
}

func TestAZipIsRefusedBeforeItIsUnpacked(t *testing.T) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	must(must(archive.Create("conversations-000.json")).Write(sample("chatgpt.json")))
	must(archive.CreateRaw(&zip.FileHeader{Name: "conversations-001.json", UncompressedSize64: 5 << 30}))
	must(0, archive.Close())
	text, err := readBytes(data.Bytes())
	expect.Refusal(t, err, fault.Invalid, "limit of 4 GiB")
	expect.Text(t, text, "!chatgpt")

	_, err = readBytes(data.Bytes()[:100])
	expect.Refusal(t, err, fault.Invalid, "damaged or cut off")
	altered := zipped("a.json", string(sample("claude.json")))
	altered[100]++
	_, err = readBytes(altered)
	expect.Refusal(t, err, fault.Invalid, "damaged or cut off")
}

// database makes one as a host does, and leaves it open.
func database(t *testing.T, script string) (file string, db *sql.DB) {
	file = filepath.Join(t.TempDir(), "a b#c%.db")
	db = must(sql.Open("sqlite", file))
	t.Cleanup(func() { db.Close() })
	must(db.Exec("PRAGMA journal_mode = WAL; " + script))
	return file, db
}

func readFile(t *testing.T, file string) (string, error) {
	return outlined(func(r *transcript.Reader) error { return r.ReadFile(t.Context(), file) })
}

func TestDatabasesAreReadWhileTheirHostWrites(t *testing.T) {
	for name, c := range map[string]struct{ unfinished, want string }{
		"hermes.sql": {"UPDATE sessions SET title = 'Not committed'", `hermes s1 "Tiles"
09:01 user: Fix the tiles
09:02 agent: mcp__nexus__handoff() [] [] failed=true
09:03 agent: Done.
09:04 user: Go on
09:05 agent: Done.
nous {10 3 7 0 0.5}
hermes s2 "" helper
09:02 user: A task
nous {1 1 0 0 0}
skipped {Lines:0 Turns:1}`},
		"opencode.sql": {"UPDATE session SET title = 'Not committed'", `opencode s1 "Tiles" /code/atlas
09:01 user: Fix the tiles
09:02 agent: edit(a.go) [a.go] [] failed=false
09:02 agent: Done.
zen {10 3 7 2 0.5}
skipped {Lines:0 Turns:1}`},
	} {
		file, db := database(t, string(sample(name)))
		writing := must(db.Begin())
		must(writing.Exec(c.unfinished))
		before := must(os.ReadFile(file))
		expect.Equal(t, name, must(readFile(t, file)), c.want)
		expect.Equal(t, "the file is as it was", bytes.Equal(must(os.ReadFile(file)), before), true)
		must(0, writing.Commit())
	}
}

func TestOtherDatabases(t *testing.T) {
	file, _ := database(t, "CREATE TABLE sessions (id TEXT)")
	if _, err := readFile(t, file); !errors.Is(err, transcript.ErrUnknown) {
		t.Errorf("got %v, want ErrUnknown", err)
	}
	damaged := filepath.Join(t.TempDir(), "state.db")
	must(0, os.WriteFile(damaged, []byte("SQLite format 3\x00"+strings.Repeat("?", 5000)), 0o666))
	_, err := readFile(t, damaged)
	expect.Refusal(t, err, fault.Invalid, "the database cannot be read")
}

func save(file, text string) string {
	must(0, os.MkdirAll(filepath.Dir(file), 0o777))
	must(0, os.WriteFile(file, []byte(text), 0o666))
	return file
}

func TestASessionComesWithItsHelpers(t *testing.T) {
	dir := t.TempDir()
	hermes, _ := database(t, string(sample("hermes.sql")))
	save(dir+"/claude/s/subagents/agent-1.jsonl", `{"type":"user","isSidechain":true,"message":{"content":"A task"}}`)
	save(dir+"/codex/2026/03/03/rollout-2-h.jsonl",
		`{"type":"session_meta","payload":{"id":"h","parent_thread_id":"s"}}`)
	save(dir+"/gemini/c0ffee00-0006/h.jsonl", `{"sessionId":"h","projectHash":"","kind":"subagent"}`)
	const started = `{"type":"event_msg","payload":{"type":"item_completed",` +
		`"item":{"type":"SubAgentActivity","agent_thread_id":"h"}}}`
	for _, file := range []string{
		hermes,
		save(dir+"/claude/s.jsonl", string(sample("claude-code.jsonl"))),
		save(dir+"/codex/2026/03/02/rollout-1-s.jsonl", string(sample("codex.jsonl"))+started),
		save(dir+"/gemini/s.jsonl", string(sample("gemini.jsonl"))),
	} {
		s := must(transcript.ReadSession(t.Context(), file, "s1"))
		expect.Equal(t, file, fmt.Sprint(s.Entries[0].Text, ", helpers: ", len(s.Helpers)), "Fix the tiles, helpers: 1")
	}
}

func TestAHostsMemoryComesAsItems(t *testing.T) {
	dir := t.TempDir()
	save(dir+"/p/s.jsonl", string(sample("claude-code.jsonl")))
	for _, c := range []struct{ file, text, want string }{
		{"memories/USER.md", "One\r\n\r\nand more\r\n§\r\nTwo", `["One\n\nand more" "Two"]`},
		{"p/memory/a.md", "---\nname: a\n---\nUse tabs.\n\nWhy: gofmt", `/code/atlas["Use tabs.\n\nWhy: gofmt"]`},
		{
			"p/memory/MEMORY.md", "# Memory\n- [A](a.md) — tabs\n## Build\n- make\n  all\n\nNo cgo",
			`/code/atlas["Build: make\n  all" "Build: No cgo"]`,
		},
	} {
		m := must(transcript.ReadMemory(t.Context(), save(filepath.Join(dir, c.file), c.text)))
		expect.Equal(t, c.file, fmt.Sprintf("%s%q", m.Folder, m.Items), c.want)
	}
	expect.Equal(t, "files", len(transcript.MemoryFiles(dir)), 3)
}

func FuzzRead(f *testing.F) {
	for name := range outlines {
		f.Add(sample(name))
	}
	f.Add(zipped("a.json", string(sample("claude.json"))))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := readBytes(data)
		if again, _ := readBytes(data); strings.Count(again, "\n") != strings.Count(first, "\n") {
			t.Errorf("two readings differ:\n%s\n%s", first, again)
		}
		if err != nil && !errors.Is(err, transcript.ErrUnknown) && !fault.Is(err, fault.Invalid) {
			t.Errorf("the error names no cause: %v", err)
		}
	})
}

// FuzzDatabaseRows puts any text where the hosts keep JSON and messages.
func FuzzDatabaseRows(f *testing.F) {
	f.Add(`{"type":"tool","role":"assistant","state":{"input":{"command":["a"]}}}`, "\x00json:[{}]")
	f.Add(`[{"id":"c","function":{"name":"patch","arguments":"{\"patch\":\"*** Add File: a\"}"}}]`,
		"[PRIOR CONTEXT — ] a")
	f.Fuzz(func(t *testing.T, data, content string) {
		for name, change := range map[string]string{
			"hermes.sql": "UPDATE messages SET tool_calls = ?1, content = ?2 WHERE id % 2 = 0",
			"opencode.sql": "UPDATE part SET data = iif(id < 'p4', ?1, ?2); " +
				"UPDATE message SET data = ?1 WHERE id = 'm3'",
		} {
			file, db := database(t, "PRAGMA synchronous = OFF; "+string(sample(name)))
			must(db.Exec(change, data, content))
			expect.Text(t, must(readFile(t, file)), `s1 "Tiles"`)
		}
	})
}
