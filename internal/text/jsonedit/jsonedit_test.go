package jsonedit_test

import (
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/text/jsonedit"
)

func TestSetKeepsEveryOtherByteAndRemoveTakesItBack(t *testing.T) {
	t.Parallel()
	for _, row := range []struct{ name, text, path, want string }{
		{"an empty object", "{}\n", "", "{\n  \"k\": \"<v>\"\n}\n"},
		{"after the last member", "{\n  \"z\": 1.0\n}", "", "{\n  \"z\": 1.0,\n  \"k\": \"<v>\"\n}"},
		{"with the file's indent", "{\n\t\"z\": 1\n}", "", "{\n\t\"z\": 1,\n\t\"k\": \"<v>\"\n}"},
		{"with its line endings", "{\r\n  \"z\": 1\r\n}", "", "{\r\n  \"z\": 1,\r\n  \"k\": \"<v>\"\r\n}"},
		{"after leading space", "\n {\"z\":1}", "", "\n {\"z\":1,\n  \"k\": \"<v>\"}"},
		{"in an object that is there", `{"a":{"z":1}}`, "a", "{\"a\":{\"z\":1,\n    \"k\": \"<v>\"}}"},
		{"after a comment", "{\n  \"z\": 1 // a, b\n}", "", "{\n  \"z\": 1, // a, b\n  \"k\": \"<v>\"\n}"},
		{"after a trailing comma", "{\n  \"z\": 1,\n}", "", "{\n  \"z\": 1,\n  \"k\": \"<v>\",\n}"},
		{"beside only comments", "/* { */ {\n  // a\n}", "", "/* { */ {\n  // a\n  \"k\": \"<v>\"\n}"},
		{"under a key like a pattern", `{"*.a":{"z":1}}`, "*.a", "{\"*.a\":{\"z\":1,\n    \"k\": \"<v>\"}}"},
		{"in one that is not", `{"z":1}`, "a", "{\"z\":1,\n  \"a\": {\n    \"k\": \"<v>\"\n  }}"},
	} {
		t.Run(row.name, func(t *testing.T) {
			path := append(strings.Fields(row.path), "k")
			got := testvault.Must(jsonedit.Set(row.text, path, "old"))
			got = testvault.Must(jsonedit.Set(got, path, "<v>"))
			expect.Equal(t, "set", got, row.want)

			got = jsonedit.Remove(got, path)
			if row.text == "{}\n" { // which keeps the line break that Set gave it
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
		{"one between two", `{"a": 1, "b": 2, "c": 3}`, "b", `{"a": 1, "c": 3}`},
		{"but not a comment", `{"a":{/* x */"b":1}}`, "a b", `{"a":{/* x */}}`},
		{"nor the line break after one", "{\"a\":1, // x\n\"b\":2}", "b", "{\"a\":1 // x\n}"},
		{"what is not there", `{"z":1}`, "a b", `{"z":1}`},
	} {
		expect.Equal(t, row.name, jsonedit.Remove(row.text, strings.Fields(row.path)), row.want)
	}
}
