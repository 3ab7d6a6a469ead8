package mcp_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"nexus/internal/door/mcp"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/host"
)

// call runs a tool as an agent, and returns all the text of its answer.
func call(t *testing.T, v *testvault.Vault, agent, tool, arguments string) (text string, isError bool) {
	t.Helper()
	return callIn(t, open(t, v, agent, host.Client{}), tool, arguments)
}

func open(t *testing.T, v *testvault.Vault, agent string, client host.Client) *sdk.ClientSession {
	near, far := sdk.NewInMemoryTransports()
	testvault.Must(mcp.New(t.Context(), v.As(agent), "test", client).Connect(t.Context(), far, nil))
	session := testvault.Must(sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil))
	t.Cleanup(func() { session.Close() })
	return session
}

func callIn(t *testing.T, session *sdk.ClientSession, tool, arguments string) (text string, isError bool) {
	params := &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
	result := testvault.Must(session.CallTool(t.Context(), params))
	for _, content := range result.Content {
		text += content.(*sdk.TextContent).Text
	}
	return text, result.IsError
}

func teaVault(t *testing.T) *testvault.Vault {
	v := testvault.English(t)
	v.Page("hermes", "wiki/concepts/tea.md", "# Tea\n")
	return v
}

func TestArgumentsAsModelsSendThem(t *testing.T) {
	t.Parallel()
	v := teaVault(t)
	for _, c := range []struct{ name, tool, arguments, want string }{
		{"a line by its number", "read", `{"page": "tea", "lines": 1}`, "---\n"},
		{"a list in a string", "edit", `{"page": "tea", "add": "[\"tags=green\"]", "section": null}`, "changed"},
		{"a refactoring", "apply", `{"ops": [{"op": "rename", "kind": "tag", "old": "green", "new": "a"}]}`, "changed"},
		{"no arguments", "list", `null`, "wiki/concepts/tea.md"},
		{"null for the optional", "search", `{"query": "tea", "like": null, "limit": null}`, "tea.md"},
		{"null beside an edit", "edit", `{"page": "tea", "append": "Hot", "with": null, "set": null}`, "changed"},
		{"a list as a string", "edit", `{"page": "tea", "add": "[\"aliases=Cha\", \"aliases=Chai\"]"}`, "changed"},
		{"one item for a list", "edit", `{"page": "tea", "set": "status=draft"}`, "changed"},
		{
			"operations as a string", "apply",
			`{"ops": "[{\"op\": \"edit\", \"page\": \"tea\", \"append\": \"Green\", \"base\": null}]"}`, "changed",
		},
		{"a text that looks like a list", "edit", `{"page": "tea", "append": "[\"as text\"]"}`, "changed"},
	} {
		text, isError := call(t, v, "hermes", c.tool, c.arguments)
		expect.Equal(t, c.name+" is refused: "+text, isError, false)
		expect.Text(t, text, c.want)
	}
	expect.Text(t, v.Read("wiki/concepts/tea.md"), "Hot", "Cha", "Chai", "status: draft", "Green", `["as text"]`)
}

func TestTheLogEndsWithTheDayOfUntil(t *testing.T) {
	t.Parallel()
	v := teaVault(t)
	v.Now = v.Now.AddDate(0, 0, 1)
	v.Page("hermes", "wiki/concepts/coffee.md", "# Coffee\n")
	text, isError := call(t, v, "hermes", "log", `{"until": "2026-03-02"}`)
	expect.Equal(t, "refused: "+text, isError, false)
	expect.Text(t, text, "tea.md")
	expect.Equal(t, "the next day is shown", strings.Contains(text, "coffee"), false)
}

func TestARefusalNamesArgumentsAndNoFlags(t *testing.T) {
	t.Parallel()
	v := teaVault(t)
	for _, c := range []struct{ agent, tool, arguments, want string }{
		{"codex", "edit", `{"page": "tea", "append": "Hot"}`, "Set propose"},
		{"hermes", "edit", `{"page": "tea", "replace": "Tea"}`, "replace needs with"},
		{"hermes", "edit", `{"page": null}`, `edit needs "page"`},
		{"hermes", "edit", `{"page": "tea", "agent": "owner"}`, `edit takes no "agent"`},
		{"hermes", "write", `{"path": "wiki/concepts/tea.md", "content": "T"}`, "pass its rev as base"},
		{"hermes", "write", `{"path": "wiki/concepts/tea.md", "content": "T"}`, "!force"},
		{"hermes", "write", `{"path": "a.md", "content": "T", "force": true}`, `write takes no "force"`},
		{"hermes", "task", `{"action": "finish"}`, "must be one of add, edit, claim"},
		{"hermes", "search", `{"query": "tea", "offset": "next"}`, `"offset" cannot be a JSON string`},
	} {
		text, isError := call(t, v, c.agent, c.tool, c.arguments)
		expect.Equal(t, c.arguments+" is refused", isError, true)
		expect.Text(t, text, c.want, "! --")
	}
}

func TestAnotherProgramsFlagsStayInAHint(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save(".git/MERGE_HEAD", "")
	text, _ := call(t, v, "hermes", "say", `{"text": "Hello"}`)
	expect.Text(t, text, "git merge --abort")
}

func TestALongResultComesInPagesThatMakeTheWhole(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	whole := strings.Repeat("я", 30_000)
	v.Save("long.md", whole)
	joined := ""
	for range 3 {
		text, _ := call(t, v, "hermes", "read", fmt.Sprintf(`{"page": "long", "offset": %d}`, len(joined)))
		page, remarks, _ := strings.Cut(text, "rev ")
		joined += page
		expect.Equal(t, "it says that there is more", strings.Contains(remarks, "offset"), joined != whole)
	}
	expect.Equal(t, "the bytes of three pages", len(joined), len(whole))
}

func TestALineThatIsNoMessageGetsAnErrorAndTheServerGoesOn(t *testing.T) {
	t.Parallel()
	server := mcp.New(t.Context(), testvault.English(t).As("hermes"), "test", host.Client{})
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	ended := make(chan error)
	go func() { ended <- mcp.Serve(t.Context(), server, in, out) }()
	replies := bufio.NewReader(fromServer)
	const ping = `{"jsonrpc": "2.0", "id": 7, "method": "ping"}`
	for _, c := range []struct{ line, want string }{
		{"Starting the server…", `"id":null,"error":{"code":-32700`},
		{`{"jsonrpc": "2.0", "id": 1,`, `"code":-32700`},
		{"42", `"code":-32600`},
		{"[]", `"code":-32600`},
		{`{"id": 1, "method": "ping"}`, `"code":-32600`},
		{ping, `"id":7,"result"`},
		{"\r\n\uFEFF" + strings.Replace(ping, "7", "8", 1) + "\r", `"id":8,"result"`},
	} {
		fmt.Fprintln(toServer, c.line)
		expect.Text(t, testvault.Must(replies.ReadString('\n')), c.want)
	}
	toServer.Close()
	expect.Refusal(t, <-ended, "")
}

func TestAClientIsAnsweredAsItNeeds(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	for _, c := range []struct {
		host                  *host.Host
		refusal, instructions string
	}{
		{host.ClaudeCode, "!This call failed", "Search first"},
		{host.Hermes, "This call failed", "Search first"},
		{host.Codex, "!This call failed", "!Search first"},
	} {
		session := open(t, v, c.host.Name, c.host.Client)
		text, isError := callIn(t, session, "read", `{"page": "missing"}`)
		expect.Equal(t, c.host.Name+" gets a tool error", isError, c.host != host.Hermes)
		expect.Text(t, text, "missing", c.refusal)
		expect.Text(t, session.InitializeResult().Instructions, c.instructions)
	}
}

func TestTheDistillPromptNamesTheConversationsThatWait(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	session := open(t, v, "hermes", host.Client{})
	prompt := func() string {
		result := testvault.Must(session.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "distill"}))
		return result.Messages[0].Content.(*sdk.TextContent).Text
	}
	v.Save("raw/chats/claude/a.md", "---\nchat_app: claude\nchat_id: a\n---\n> Oolong\n\n^a1\n")
	expect.Text(t, prompt(), "Still to do: 1.", "- raw/chats/claude/a.md")
	callIn(t, session, "remember", `{"text": "Oolong it is [[raw/chats/claude/a#^a1]]"}`)
	expect.Text(t, prompt(), "no imported conversation is left")
}
