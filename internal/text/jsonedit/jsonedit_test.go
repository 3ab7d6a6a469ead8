package jsonedit_test

import (
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/text/jsonedit"
)

func TestPutKeepsEveryOtherByteAndRemoveTakesItBack(t *testing.T) {
	t.Parallel()
	for _, row := range []struct{ name, text, path, want string }{
		{"an empty object", "{}\n", "", "{\n  \"k\": \"<v>\"\n}\n"},
		{"after the last member", "{\n  \"z\": 1.0\n}", "", "{\n  \"z\": 1.0,\n  \"k\": \"<v>\"\n}"},
		{"with the file's indent", "{\n\t\"z\": 1\n}", "", "{\n\t\"z\": 1,\n\t\"k\": \"<v>\"\n}"},
		{"with its line endings", "{\r\n  \"z\": 1\r\n}", "", "{\r\n  \"z\": 1,\r\n  \"k\": \"<v>\"\r\n}"},
		{"after leading space", "\n {\"z\":1}", "", "\n {\"z\":1,\n  \"k\": \"<v>\"}"},
		{"in an object that is there", `{"a":{"z":1}}`, "a", "{\"a\":{\"z\":1,\n    \"k\": \"<v>\"}}"},
		{"in one that is not", `{"z":1}`, "a", "{\"z\":1,\n  \"a\": {\n    \"k\": \"<v>\"\n  }}"},
	} {
		t.Run(row.name, func(t *testing.T) {
			path := strings.Fields(row.path)
			got, err := jsonedit.Put(row.text, path, "k", "<v>")
			expect.Refusal(t, err, "")
			expect.Equal(t, "put", got, row.want)

			got, err = jsonedit.Remove(got, append(path, "k")...)
			expect.Refusal(t, err, "")
			if row.text == "{}\n" { // which keeps the line break that Put gave it
				got = strings.Replace(got, "\n", "", 1)
			}
			expect.Equal(t, "removed", got, row.text)
		})
	}
}

func TestAppend(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		name, text, want string
		code             fault.Code
	}{
		{"after the last item", `{"a":[1]}`, "{\"a\":[1,\n    2]}", ""},
		{"to an empty array", `{"a":[ ]}`, "{\"a\":[\n    2\n  ]}", ""},
		{"to one that is not there", `{}`, "{\n  \"a\": [\n    2\n  ]\n}", ""},
		{"not to an object", `{"a":{}}`, "", fault.Invalid},
		{"nor to null", `{"a":null}`, "", fault.Invalid},
	} {
		t.Run(row.name, func(t *testing.T) {
			got, err := jsonedit.Append(row.text, []string{"a"}, 2)
			expect.Refusal(t, err, row.code, "its a does not start with [")
			expect.Equal(t, "text", got, row.want)
		})
	}
}

func TestRemove(t *testing.T) {
	t.Parallel()
	for _, row := range []struct{ name, text, path, want string }{
		{"one item of two", `{"a":[1,2]}`, "a 0", `{"a":[2]}`},
		{"each container that is left empty", `{"z":1,"a":{"b":[1]}}`, "a b 0", `{"z":1}`},
		{"what is not there", `{"z":1}`, "a b", `{"z":1}`},
	} {
		got, err := jsonedit.Remove(row.text, strings.Fields(row.path)...)
		expect.Refusal(t, err, "")
		expect.Equal(t, row.name, got, row.want)
	}
}
