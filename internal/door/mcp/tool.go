package mcp

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"nexus/internal/fault"
	"nexus/internal/service"
	"nexus/internal/text/arguments"
)

type effect int

const (
	reads effect = iota
	adds
	overwrites
	fetches
)

// tool is one verb, or several of which an argument picks one.
type tool struct {
	name, description string
	effect            effect
	verbs             []verb
	// selector is the argument that picks. A tool that only reads takes its first verb where it is left out.
	selector string
	// paged tools take an offset into a long result.
	paged bool

	describe sync.Once
	schema   *jsonschema.Schema
}

const offsetArgument = "offset"

func (t *tool) definition() *sdk.Tool {
	return &sdk.Tool{
		Name:        t.name,
		Description: t.description,
		InputSchema: t.inputSchema(),
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint:    t.effect == reads,
			DestructiveHint: new(t.effect == overwrites),
			OpenWorldHint:   new(t.effect == fetches),
		},
	}
}

// inputSchema joins the fields of the verbs' requests.
// It is made once, since over HTTP each request has a server of its own.
func (t *tool) inputSchema() *jsonschema.Schema {
	t.describe.Do(func() {
		t.schema = &jsonschema.Schema{
			Type:                 "object",
			Properties:           map[string]*jsonschema.Schema{},
			AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}, // none
		}
		if t.selector != "" {
			t.addSelector()
		}
		for _, v := range t.verbs {
			t.addFieldsOf(v)
		}
		if t.paged {
			t.addArgument(offsetArgument, &jsonschema.Schema{Type: "integer"})
		}
	})
	return t.schema
}

func (t *tool) addSelector() {
	choices := &jsonschema.Schema{Type: "string"}
	for _, v := range t.verbs {
		choices.Enum = append(choices.Enum, v.choice)
	}
	t.addArgument(t.selector, choices)
	if t.effect != reads {
		t.schema.Required = []string{t.selector}
	}
}

// shapes are those of the types that read more than they need to announce.
var shapes = map[reflect.Type]*jsonschema.Schema{
	reflect.TypeFor[arguments.Texts](): {Type: "string"},
	reflect.TypeFor[json.RawMessage](): {Type: "array", Items: &jsonschema.Schema{Type: "object"}},
}

func (t *tool) addFieldsOf(v verb) {
	request, err := jsonschema.ForType(v.request, &jsonschema.ForOptions{TypeSchemas: shapes})
	if err != nil {
		panic(err) // the types are fixed
	}
	for _, field := range arguments.Names(v.request) {
		property := request.Properties[field]
		if len(property.Types) > 0 { // some hosts reject a type that may be null
			property.Type, property.Types = property.Types[len(property.Types)-1], nil
		}
		t.addArgument(v.argumentFor(field), property)
	}
	if t.selector == "" {
		t.schema.Required = request.Required
	}
}

func (t *tool) addArgument(name string, property *jsonschema.Schema) {
	if name != "" && t.schema.Properties[name] == nil {
		t.schema.Properties[name] = property
		t.schema.PropertyOrder = append(t.schema.PropertyOrder, name)
	}
}

func (t *tool) takes(argument string) bool { return t.inputSchema().Properties[argument] != nil }

// read returns the arguments of a call, as far as they can be checked without its verb.
func (t *tool) read(object json.RawMessage) (map[string]json.RawMessage, error) {
	if len(object) == 0 || string(object) == "null" {
		object = json.RawMessage("{}")
	}
	schema := t.inputSchema()
	given, err := arguments.Given(object, t.name, schema.PropertyOrder)
	if err != nil {
		return nil, err
	}
	for _, name := range schema.Required {
		if given[name] == nil {
			return nil, fault.New(fault.Usage, "%s needs %q", t.name, name)
		}
	}
	for name, value := range given {
		if schema.Properties[name].Type == "array" {
			given[name] = arguments.UnwrapList(value)
		}
	}
	return given, nil
}

func (t *tool) choose(given map[string]json.RawMessage) (verb, error) {
	if given[t.selector] == nil {
		return t.verbs[0], nil
	}
	var choice string
	_ = json.Unmarshal(given[t.selector], &choice) // what is no text is no choice
	var choices []string
	for _, v := range t.verbs {
		if v.choice == choice {
			return v, nil
		}
		choices = append(choices, v.choice)
	}
	return verb{}, fault.New(fault.Usage, "%q is %s, and must be one of %s",
		t.selector, given[t.selector], strings.Join(choices, ", "))
}

// reply is a result, and what is said about it.
type reply struct{ result, remarks string }

// call runs the tool, and returns the page of its answer that was asked for.
func (t *tool) call(ctx context.Context, s *service.Service, object json.RawMessage) (reply, error) {
	given, err := t.read(object)
	if err != nil {
		return reply{}, err
	}
	var paging struct {
		Offset int `json:"offset"`
	}
	if given[offsetArgument] != nil {
		if err := arguments.Decode(object, &paging); err != nil {
			return reply{}, err
		}
	}
	v, err := t.choose(given)
	if err != nil {
		return reply{}, err
	}
	text, err := v.call(ctx, s, given)
	if err != nil {
		return reply{}, err
	}
	whole := text.Result.In(t.voice())
	result, more := cutShort(whole)
	if t.paged {
		result, more = pageAt(whole, paging.Offset)
	}
	remarks, _ := cutShort(text.Remarks.In(t.voice()))
	return reply{result, remarks + more}, nil
}
