package host_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/host"
)

func TestMoments(t *testing.T) {
	t.Parallel()
	asInClaudeCode := map[string]host.Moment{
		"SessionStart":     host.SessionStart,
		"UserPromptSubmit": host.Prompt,
		"PreToolUse":       host.BeforeTool,
		"PostToolUse":      host.AfterTool,
		"Stop":             host.Stop,
		"pre_llm_call":     host.Unknown,
	}
	for h, moments := range map[*host.Host]map[string]host.Moment{
		host.ClaudeCode: asInClaudeCode,
		host.Codex:      asInClaudeCode,
		host.OpenCode:   asInClaudeCode,
		host.Gemini:     {"SessionStart": host.SessionStart, "BeforeAgent": host.Prompt, "AfterAgent": host.Stop},
		host.Hermes: {
			"pre_llm_call":   host.Prompt,
			"pre_verify":     host.Stop,
			"pre_tool_call":  host.BeforeTool,
			"post_tool_call": host.AfterTool,
			"Stop":           host.Unknown,
		},
	} {
		for event, want := range moments {
			expect.Equal(t, h.Name+" "+event, h.Hooks.MomentOf(event), want)
		}
	}
}

func TestReplies(t *testing.T) {
	t.Parallel()
	const (
		told   = `{"hookSpecificOutput":{"hookEventName":"E","additionalContext":"text"}}`
		denied = `{"hookSpecificOutput":{"hookEventName":"E",` +
			`"permissionDecision":"deny","permissionDecisionReason":"text"}}`
	)
	encode := func(reply host.Reply) string { return string(testvault.Must(json.Marshal(reply))) }
	for _, row := range []struct {
		host       *host.Host
		tell, deny string
	}{
		{host.ClaudeCode, told, denied},
		{host.Codex, told, denied},
		{host.Gemini, told, `{"decision":"deny","reason":"text"}`},
		{host.Hermes, `{"context":"text"}`, `{"decision":"block","reason":"text"}`},
	} {
		expect.Equal(t, row.host.Name+" is told", encode(row.host.Hooks.Tell("E", "text")), row.tell)
		expect.Equal(t, row.host.Name+" is denied", encode(row.host.Hooks.Deny("E", "text")), row.deny)
	}
}

// What a tool does to a file, where that is no text.
const (
	removed    = "(removed)"
	unforeseen = "(unforeseen)"
)

// outcomes holds the text that each file is left with.
type outcomes map[string]string

// foresee reads the event of a tool that is used in a folder where the file "a" has some text.
func foresee(t *testing.T, h *host.Host, tool, input, text string) outcomes {
	t.Helper()
	dir := t.TempDir()
	expect.Refusal(t, os.WriteFile(filepath.Join(dir, "a"), []byte(text), 0o666), "")
	var event host.Event
	sent := fmt.Sprintf(`{"cwd":%q,"tool_name":%q,"tool_input":%s}`, dir, tool, input)
	expect.Refusal(t, json.Unmarshal([]byte(sent), &event), "")
	got := outcomes{}
	for _, edit := range h.Hooks.Edits(&event) {
		file := testvault.Must(filepath.Rel(dir, edit.Path))
		old, _ := os.ReadFile(edit.Path) // a new file has none
		data, known := edit.Result(old)
		switch {
		case !known:
			got[file] = unforeseen
		case data == nil:
			got[file] = removed
		default:
			got[file] = string(data)
		}
	}
	return got
}

func TestFileTools(t *testing.T) {
	t.Parallel()
	claude, hermes := host.ClaudeCode, host.Hermes
	const replace = `"old_string":"x","new_string":"z"`
	for _, row := range []struct {
		name        string
		host        *host.Host
		tool, input string
		want        outcomes
	}{
		{"a write", claude, "Write", `{"file_path":"b","content":"new"}`, outcomes{"b": "new"}},
		{"an empty write is no removal", claude, "Write", `{"file_path":"a","content":""}`, outcomes{"a": ""}},
		{"an edit", claude, "Edit", `{"file_path":"a",` + replace + `}`, outcomes{"a": "z\r\nx y"}},
		{"of all", claude, "Edit", `{"file_path":"a","replace_all":true,` + replace + `}`, outcomes{"a": "z\r\nz y"}},
		{
			"across line endings", claude, "Edit",
			`{"file_path":"a","old_string":"x\nx","new_string":"1\n2"}`, outcomes{"a": "1\r\n2 y"},
		},
		{"an edit that does not fit", claude, "Edit", `{"file_path":"a","old_string":"q"}`, outcomes{"a": unforeseen}},
		{
			"edits in turn", claude, "MultiEdit",
			`{"file_path":"a","edits":[{` + replace + `},{` + replace + `}]}`, outcomes{"a": "z\r\nz y"},
		},
		{"a notebook", claude, "NotebookEdit", `{"notebook_path":"b"}`, outcomes{"b": unforeseen}},
		{"a tool that only reads", claude, "Read", `{"file_path":"a"}`, outcomes{}},
		{"input of another shape", claude, "Write", `"a"`, outcomes{}},

		{"a write", hermes, "write_file", `{"path":"sub/../b","content":"new"}`, outcomes{"b": "new"}},
		{"a replacement", hermes, "patch", `{"path":"a",` + replace + `}`, outcomes{"a": "z\r\nx y"}},
		{"a patch", hermes, "patch", `{"patch":"*** Delete File: a"}`, outcomes{"a": removed}},
		{
			"a switch as a text", hermes, "patch",
			`{"path":"a","replace_all":"true",` + replace + `}`, outcomes{"a": "z\r\nz y"},
		},
		{"a number for a text", hermes, "write_file", `{"path":7,"content":8}`, outcomes{"7": "8"}},
		{
			"a replacement beside a patch", hermes, "patch",
			`{"path":"a","patch":"*** Delete File: b",` + replace + `}`, outcomes{"a": "z\r\nx y", "b": removed},
		},
		{"a patch with no space", hermes, "patch", `{"patch":"***Delete File: a"}`, outcomes{"a": removed}},
		{"nor after the colon", hermes, "patch", `{"patch":"*** Delete File:a"}`, outcomes{"a": removed}},
		{
			"of all", host.Gemini, "replace",
			`{"file_path":"a","allow_multiple":true,` + replace + `}`, outcomes{"a": "z\r\nz y"},
		},
		{"another host's tool", hermes, "Write", `{"file_path":"b","content":"new"}`, outcomes{}},
	} {
		t.Run(row.host.Name+": "+row.name, func(t *testing.T) {
			expect.Equal(t, "files", foresee(t, row.host, row.tool, row.input, "x\r\nx y"), row.want)
		})
	}
}

func TestCodexPatches(t *testing.T) {
	t.Parallel()
	const text, update = "x\ny\n\nx\n", "*** Update File: a\n"
	for _, row := range []struct {
		name, patch string
		want        outcomes
	}{
		{"a new file", "*** Add File: b\n+1\n+2", outcomes{"b": "1\n2\n"}},
		{"a removal", "*** Delete File: a", outcomes{"a": removed}},
		{"the first place that fits", update + "@@\n-x\n+z", outcomes{"a": "z\ny\n\nx\n"}},
		{"after an anchor", update + "@@ y\n-x\n+z", outcomes{"a": "x\ny\n\nz\n"}},
		{"after context with an empty line", update + " y\n\n-x\n+z", outcomes{"a": "x\ny\n\nz\n"}},
		{"two hunks", update + "@@\n-x\n+1\n@@\n-x\n+2", outcomes{"a": "1\ny\n\n2\n"}},
		{"with no context, at the end", update + "@@\n+z", outcomes{"a": text + "z\n"}},
		{"a hunk that does not fit", update + "-q", outcomes{"a": unforeseen}},
		{"context that looks like a header", update + " *** Delete File: b", outcomes{"a": unforeseen}},
		{"a move with a change", update + "*** Move to: b\n-y", outcomes{"a": removed, "b": "x\n\nx\n"}},
		{"a move on one line", "*** Move File: a -> b", outcomes{"a": removed, "b": text}},
		{"two files", "*** Delete File: a\n*** Add File: b\n+1", outcomes{"a": removed, "b": "1\n"}},
	} {
		t.Run(row.name, func(t *testing.T) {
			input := fmt.Sprintf(`{"command":%q}`, "*** Begin Patch\n"+row.patch+"\n*** End Patch\n")
			expect.Equal(t, "files", foresee(t, host.Codex, "apply_patch", input, text), row.want)
		})
	}
}
