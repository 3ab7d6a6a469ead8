package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"nexus/internal/change"
	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/service"
)

// options are what every change that needs a zone takes.
type options struct {
	Message string `json:"message,omitempty" jsonschema:"why"`
	Propose bool   `json:"propose,omitempty" jsonschema:"ask for approval"`
}

func (o options) service() service.Options {
	return service.Options{Message: o.Message, Propose: o.Propose}
}

type writeArgs struct {
	Path    string   `json:"path"`
	Content string   `json:"content"`
	Set     []string `json:"set,omitempty" jsonschema:"fields, as key=value"`
	Base    string   `json:"base,omitempty" jsonschema:"the rev you read; needed to replace a page"`
	options
}

type editArgs struct {
	Page    string   `json:"page"`
	Replace *string  `json:"replace,omitempty"`
	With    *string  `json:"with,omitempty"`
	All     bool     `json:"all,omitempty"`
	Append  *string  `json:"append,omitempty"`
	Section string   `json:"section,omitempty"`
	Set     []string `json:"set,omitempty"`
	Unset   []string `json:"unset,omitempty"`
	Add     []string `json:"add,omitempty"`
	Remove  []string `json:"remove,omitempty"`
	Base    string   `json:"base,omitempty"`
	options
}

// operation is left to apply's own parser, whose errors name the cause.
type operation struct{ json.RawMessage }

type applyArgs struct {
	Ops []operation `json:"ops"`
	options
}

type ingestArgs struct {
	Source  string `json:"source,omitempty" jsonschema:"a URL, or a file's absolute path"`
	Content string `json:"content,omitempty" jsonschema:"or the text itself"`
	Name    string `json:"name,omitempty"`
	options
}

func (srv server) writers() {
	s := srv.s
	tool(srv, "write", overwrites, "Write a whole Markdown page. Give it a summary field, sources and [[links]].",
		func(_ context.Context, in writeArgs) (present.Text, error) {
			return changed(s.Write(change.Write{Path: in.Path, Content: in.Content, Base: in.Base, Set: in.Set}, in.service()))
		})
	tool(srv, "edit", overwrites, "Change part of a page: replace+with exact text; append, under section if given; section+with. "+
		"Fields: set key=value, unset key; for lists add and remove key=value.", func(_ context.Context, in editArgs) (present.Text, error) {
		return changed(s.Edit(change.Edit{Page: in.Page, Base: in.Base, Replace: in.Replace, With: in.With, Append: in.Append, Section: in.Section,
			All: in.All, Set: in.Set, Unset: in.Unset, Add: in.Add, Remove: in.Remove}, in.service()))
	})
	tool(srv, "apply", overwrites, `Several changes, all or none. Each is {"op":"write" or "edit", that tool's arguments}, `+
		`{"op":"mv","page","path"}, which mends links, or {"op":"rm","page"}.`, func(_ context.Context, in applyArgs) (present.Text, error) {
		ops, err := json.Marshal(in.Ops)
		if err != nil {
			return present.Text{}, err
		}
		return changed(s.Apply(string(ops), in.service()))
	})
	tool(srv, "ingest", fetches, "Store a source for good, and learn which pages to update from it.",
		func(ctx context.Context, in ingestArgs) (present.Text, error) {
			if (in.Source == "") == (in.Content == "") || in.Source == "-" {
				return present.Text{}, fault.New(fault.Usage, "give either source or content")
			}
			return words(present.Ingested)(s.Ingest(ctx, service.Ingest{Targets: []string{cmp.Or(in.Source, "-")},
				Input: strings.NewReader(in.Content), Name: in.Name}, in.service()))
		})
}
