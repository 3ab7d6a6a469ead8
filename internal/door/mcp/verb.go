package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"nexus/internal/door/present"
	"nexus/internal/service"
	"nexus/internal/text/arguments"
)

// verb is one verb of the service, as a tool offers it.
type verb struct {
	// command is its name on the command line, and choice its name in a tool of several.
	command, choice string
	request         reflect.Type
	// hidden fields of the request are no arguments.
	hidden []string
	// messageAs is the argument that gives the message, if not "message".
	messageAs string
	run       func(ctx context.Context, s *service.Service, object []byte) (present.Text, error)
}

// method is a verb as the service has it.
type method[R, A any] = func(*service.Service, context.Context, R) (A, error)

func offer[R, A any](command string, run method[R, A], words func(A) present.Text) verb {
	return custom(command, func(ctx context.Context, s *service.Service, r R) (present.Text, error) {
		return worded(words)(run(s, ctx, r))
	})
}

func custom[R any](command string, run func(context.Context, *service.Service, R) (present.Text, error)) verb {
	return verb{
		command: command,
		choice:  command[strings.LastIndexByte(command, ' ')+1:],
		request: reflect.TypeFor[R](),
		run: func(ctx context.Context, s *service.Service, object []byte) (present.Text, error) {
			var request R
			if err := arguments.Decode(object, &request); err != nil {
				return present.Text{}, err
			}
			return run(ctx, s, request)
		},
	}
}

// adjusted changes a request before its verb gets it.
func adjusted[R, A any](run method[R, A], adjust func(*service.Service, *R)) method[R, A] {
	return func(s *service.Service, ctx context.Context, r R) (A, error) {
		adjust(s, &r)
		return run(s, ctx, r)
	}
}

func worded[A any](words func(A) present.Text) func(A, error) (present.Text, error) {
	return func(answer A, err error) (present.Text, error) {
		if err != nil {
			return present.Text{}, err
		}
		return words(answer), nil
	}
}

func (v verb) as(choice string) verb {
	v.choice = choice
	return v
}

func (v verb) hiding(fields ...string) verb {
	v.hidden = fields
	return v
}

func (v verb) callingMessage(argument string) verb {
	v.messageAs = argument
	return v
}

// argumentFor returns the argument that fills a field of the request, or "" if none does.
func (v verb) argumentFor(field string) string {
	switch {
	case slices.Contains(v.hidden, field):
		return ""
	case field == "message" && v.messageAs != "":
		return v.messageAs
	}
	return field
}

// call runs the verb on those of a tool's arguments that are its own.
func (v verb) call(ctx context.Context, s *service.Service, given map[string]json.RawMessage) (present.Text, error) {
	fields := map[string]json.RawMessage{}
	for _, field := range arguments.Names(v.request) {
		if value, isGiven := given[v.argumentFor(field)]; isGiven {
			fields[field] = value
		}
	}
	var object bytes.Buffer
	encoder := json.NewEncoder(&object)
	encoder.SetEscapeHTML(false) // a refused batch is kept as it was written
	if err := encoder.Encode(fields); err != nil {
		return present.Text{}, err
	}
	return v.run(ctx, s, object.Bytes())
}
