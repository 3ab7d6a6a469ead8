// Package mcp gives an agent the verbs as MCP tools. The agent's identity is
// fixed when the server is made, and no argument changes it.
package mcp

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/service"
	"nexus/internal/text/note"
)

// maxResult bounds a result in bytes. It is well under what hosts cut at.
const maxResult = 24_000

type server struct {
	*sdk.Server
	s *service.Service
}

// schemas spares each request over HTTP the work of resolving them again.
var schemas = sdk.NewSchemaCache()

// New returns the server of one agent.
func New(s *service.Service, version string) *sdk.Server {
	srv := server{sdk.NewServer(&sdk.Implementation{Name: "nexus", Version: version}, &sdk.ServerOptions{Instructions: instructions(s), SchemaCache: schemas}), s}
	srv.readers()
	srv.writers()
	srv.team()
	srv.prompts()
	return srv.Server
}

func instructions(s *service.Service) string {
	text := fmt.Sprintf("Nexus is your team's shared memory, a Markdown vault. You are %s. Call context first.\n", s.Agent)
	v, err := s.Open()
	if err != nil {
		return text + present.Refusal(err)
	}
	for _, rule := range agentcontext.Rules(v.Schema) {
		text += "- " + note.Clip(rule, 330) + "\n"
	}
	if who, known := v.Team.Find(s.Agent); known {
		text += note.Clip(s.Agent+" "+who.Describe(s.Project), 300)
	}
	return text
}

type effect int

const (
	reads effect = iota
	adds
	overwrites
	fetches
)

var inputSchemas sync.Map // by reflect.Type

// schemaOf describes a tool's arguments without nullable types, which some hosts reject.
func schemaOf[In any]() *jsonschema.Schema {
	if known, ok := inputSchemas.Load(reflect.TypeFor[In]()); ok {
		return known.(*jsonschema.Schema)
	}
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[operation](): {Type: "object"}}})
	if err != nil {
		panic(err) // the types are fixed
	}
	for _, property := range schema.Properties {
		if len(property.Types) > 0 {
			property.Type, property.Types = property.Types[len(property.Types)-1], nil
		}
		if choices, listed := strings.CutPrefix(property.Description, "enum "); listed {
			for choice := range strings.FieldsSeq(choices) {
				property.Enum, property.Description = append(property.Enum, choice), ""
			}
		}
	}
	inputSchemas.Store(reflect.TypeFor[In](), schema)
	return schema
}

// flagsAsArguments turns a hint for the command line into one that an agent here can follow.
var flagsAsArguments = strings.NewReplacer(" --force replaces it unread.", "", "See nexus edit --help.", "", "Add --propose", "Set propose",
	"nexus edit", "edit", "nexus read", "read", " --", " ")

// paged is embedded by the arguments of a tool whose result can be long.
type paged struct {
	Offset int `json:"offset,omitempty"`
}

func (p paged) start() int { return p.Offset }

// tool adds one tool. A refusal becomes a tool error, and messages for the agent ride on any result.
func tool[In any](srv server, name string, e effect, description string, run func(context.Context, In) (present.Text, error)) {
	t := &sdk.Tool{Name: name, Description: description, InputSchema: schemaOf[In](),
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: e == reads, DestructiveHint: new(e == overwrites), OpenWorldHint: new(e == fetches)}}
	sdk.AddTool(srv.Server, t, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		answer, err := run(ctx, in)
		start := -1
		if p, pages := any(in).(interface{ start() int }); pages {
			start = max(p.start(), 0)
		}
		if err != nil {
			refusal := *fault.From(err)
			refusal.Hint = flagsAsArguments.Replace(refusal.Hint)
			answer, start = present.Text{Result: present.Refusal(&refusal)}, -1
		}
		page, more := cut(answer.Result, start)
		result := &sdk.CallToolResult{IsError: err != nil}
		messages, _ := srv.s.Messages() // they wait for the next call
		for _, message := range messages {
			if name != "context" || !strings.Contains(page, message) {
				more += "Message for you, " + message + "\n"
			}
		}
		remarks, _ := cut(answer.Remarks, -1)
		for _, text := range []string{page, remarks + more} {
			if text != "" {
				result.Content = append(result.Content, &sdk.TextContent{Text: text})
			}
		}
		return result, nil, nil
	})
}

// cut returns the page of a text at an offset, and how to get the next. A negative offset means that there is no way.
func cut(text string, offset int) (page, more string) {
	start := min(max(offset, 0), len(text))
	for start > 0 && start < len(text) && !utf8.RuneStart(text[start]) {
		start--
	}
	end := min(start+maxResult, len(text))
	if end == len(text) {
		return text[start:], ""
	}
	if line := strings.LastIndexByte(text[start:end], '\n'); line > maxResult/2 {
		end = start + line + 1
	}
	for end > start+1 && !utf8.RuneStart(text[end]) {
		end--
	}
	if offset < 0 {
		return text[:end], "The result was cut here.\n"
	}
	return text[start:end], fmt.Sprintf("Cut at byte %d of %d. For the rest, call again with offset %d.\n", end, len(text), end)
}

// words turns a verb's answer into text.
func words[T any](text func(T) present.Text) func(T, error) (present.Text, error) {
	return func(answer T, err error) (present.Text, error) {
		if err != nil {
			return present.Text{}, err
		}
		return text(answer), nil
	}
}

var changed = words(present.Change)

func some(text string) []string {
	if text == "" {
		return nil
	}
	return []string{text}
}

// limit turns a count that was left out into its default.
func limit(n, usual int) int {
	if n <= 0 {
		return usual
	}
	return min(n, 1000)
}
