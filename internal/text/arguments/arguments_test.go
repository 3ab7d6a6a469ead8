package arguments_test

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/text/arguments"
)

type Common struct {
	Count  int  `json:"count,omitempty"`
	DryRun bool `json:"-"`
}

type request struct {
	Did arguments.Texts `json:"did,omitempty"`
	Set arguments.Pairs `json:"set,omitempty"`
	Common
}

func TestNamesIncludeTheEmbeddedAndNotTheHidden(t *testing.T) {
	expect.Equal(t, "the names", arguments.Names(reflect.TypeFor[request]()), []string{"did", "set", "count"})
}

func TestDecode(t *testing.T) {
	for object, want := range map[string]request{
		`{"did": "a, b"}`:                           {Did: []string{"a, b"}},
		`{"did": ["a", "b"]}`:                       {Did: []string{"a", "b"}},
		`{"did": "[\"a\", \"b\"]"}`:                 {Did: []string{"a", "b"}},
		`{"did": "[[a]]"}`:                          {Did: []string{"[[a]]"}},
		`{"did": "[1]"}`:                            {Did: []string{"[1]"}},
		`{"did": ""}`:                               {},
		`{"did": null, "set": null, "count": null}`: {},
		`{"DryRun": true}`:                          {},
		`{"set": "k=v"}`:                            {Set: []string{"k=v"}},
		`{"set": ["k=v", "l=w"]}`:                   {Set: []string{"k=v", "l=w"}},
		`{"set": {"z": 1, "a": true, "n": null}}`:   {Set: []string{"z=1", "a=true", "n="}},
		`{"set": {"tags": ["a", 2]}}`:               {Set: []string{`tags=[a, "2"]`}},
	} {
		var got request
		expect.Refusal(t, arguments.Decode([]byte(object), &got), "")
		expect.Equal(t, object, got, want)
	}
}

func TestDecodeNamesWhatIsWrong(t *testing.T) {
	for object, want := range map[string]string{
		`[]`:                 "not a JSON object",
		`{"count": "three"}`: `"count" cannot be a JSON string`,
		`{"did": 3}`:         `"did" cannot be a JSON number`,
		`{"set": {"k": {}}}`: "cannot be a JSON object",
	} {
		expect.Refusal(t, arguments.Decode([]byte(object), new(request)), fault.Usage, want)
	}
}

func TestGiven(t *testing.T) {
	for _, c := range []struct {
		object, refusal string
		want            []string
	}{
		{object: `{"Page": "a", "base": null, "other": null}`, want: []string{"page"}},
		{object: `{"page": "a", "PAGE": "b"}`, refusal: `"page" is given twice`},
		{object: `{"pgae": "a"}`, refusal: `edit takes no "pgae"; it takes page, base`},
		{object: `"page"`, refusal: "not a JSON object"},
	} {
		given, err := arguments.Given([]byte(c.object), "edit", []string{"page", "base"})
		if c.refusal != "" {
			expect.Refusal(t, err, fault.Usage, c.refusal)
			continue
		}
		expect.Refusal(t, err, "")
		expect.Equal(t, c.object, slices.Sorted(maps.Keys(given)), c.want)
	}
}
