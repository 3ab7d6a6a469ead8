// Package arguments reads a verb's request from a JSON object, as apply and MCP are given it.
package arguments

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"nexus/internal/fault"
)

// Names returns the JSON keys of a request, with those of the structs that it embeds.
func Names(request reflect.Type) (names []string) {
	for _, field := range reflect.VisibleFields(request) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			names = append(names, name)
		}
	}
	return names
}

// Decode fills a request. A null stands for an argument that was left out.
func Decode(object []byte, request any) error {
	err := json.Unmarshal(object, request)
	wrong, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !isWrongType:
		return err
	case wrong.Field == "":
		return fault.New(fault.Usage, "it is not a JSON object")
	}
	name := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:] // without the structs that it is embedded in
	return fault.New(fault.Usage, "%q cannot be a JSON %s", name, wrong.Value)
}

// Given returns the arguments of a valid JSON object that are not null, by their names in lower case.
// It refuses one that is given twice, or that the verb does not take.
func Given(object []byte, verb string, takes []string) (map[string]json.RawMessage, error) {
	given := map[string]json.RawMessage{}
	seen := map[string]bool{}
	return given, members(object, func(key string, value json.RawMessage) error {
		key = strings.ToLower(key)
		if seen[key] {
			return fault.New(fault.Usage, "%q is given twice", key)
		}
		seen[key] = true
		if string(value) == "null" {
			return nil
		}
		if !slices.Contains(takes, key) {
			return fault.New(fault.Usage, "%s takes no %q; it takes %s", verb, key, strings.Join(takes, ", "))
		}
		given[key] = value
		return nil
	})
}

// members visits a valid JSON object in the order written.
func members(object []byte, visit func(key string, value json.RawMessage) error) error {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return fault.New(fault.Usage, "it is not a JSON object")
	}
	for decoder.More() {
		key, _ := decoder.Token()
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		if err := visit(fmt.Sprint(key), value); err != nil {
			return err
		}
	}
	return nil
}
