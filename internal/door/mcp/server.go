// Package mcp gives an agent the verbs as MCP tools. The agent's identity is
// fixed when the server is made, and no argument changes it.
package mcp

import (
	"context"
	"encoding/json"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"nexus/internal/door/present"
	"nexus/internal/host"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/service"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/transcript"
)

// New returns the server of one agent, for one kind of client.
func New(ctx context.Context, s *service.Service, version string, client host.Client) *sdk.Server {
	options := &sdk.ServerOptions{Instructions: "Nexus, your team's shared memory."}
	if !client.RepeatsInstructions {
		options.Instructions = instructions(ctx, s)
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "nexus", Version: version}, options)
	for _, t := range tools {
		server.AddTool(t.definition(), func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return t.answer(ctx, s, r.Params.Arguments, client), nil
		})
	}
	for _, p := range prompts {
		p.addTo(server, s)
	}
	return server
}

func instructions(ctx context.Context, s *service.Service) string {
	text := "Nexus is your team's shared memory, a Markdown vault. You are " + s.Agent + ". Call context first.\n"
	v, err := s.Open(ctx)
	if err != nil {
		return text + present.Refusal(err, message.Voice{Door: message.NoFlags{}})
	}
	for _, rule := range agentcontext.Rules(v.Schema) {
		text += "- " + note.Clip(rule, 330) + "\n"
	}
	if who, known := v.Team.Find(s.Agent); known {
		text += note.Clip(s.Agent+" "+who.Describe(s.Project), 300)
	}
	return text
}

// answer makes a refusal a tool error, or else says that it is one. Messages for the agent ride on any result.
func (t *tool) answer(
	ctx context.Context, s *service.Service, object json.RawMessage, client host.Client,
) *sdk.CallToolResult {
	r, err := t.call(ctx, s, object)
	if err != nil {
		r.result, r.remarks = cutShort(present.Refusal(err, t.voice()))
	}
	if err != nil && client.PausesOnErrors {
		r.result = transcript.FailureOpening + " " + r.result
	}
	messages, _ := s.Inbox(ctx, agentcontext.InboxRequest{}) // they wait for the next call
	for _, said := range messages {
		if t.name != "context" || !strings.Contains(r.result, said) {
			r.remarks += "Message for you, " + said + "\n"
		}
	}
	answer := &sdk.CallToolResult{IsError: err != nil && !client.PausesOnErrors, Content: []sdk.Content{}}
	for _, text := range []string{r.result, r.remarks} {
		if text != "" {
			answer.Content = append(answer.Content, &sdk.TextContent{Text: text})
		}
	}
	return answer
}
