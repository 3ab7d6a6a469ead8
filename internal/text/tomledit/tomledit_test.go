package tomledit_test

import (
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/text/tomledit"
)

func TestSetKeepsEveryOtherByteAndRemoveTakesItBack(t *testing.T) {
	t.Parallel()
	path := []string{"a", "b", "k"}
	for _, row := range []struct{ name, text, want string }{
		{"an empty file", "", "[a.b]\nk = 'v'\n"},
		{"a new table", "z = 1 # mine\n", "z = 1 # mine\n\n[a.b]\nk = 'v'\n"},
		{"CRLF", "z = 1\r\n", "z = 1\r\n\r\n[a.b]\r\nk = 'v'\r\n"},
		{"under its header", "[a.b]\nz = 1 # mine\n\n[c]\nz = 2\n", "[a.b]\nz = 1 # mine\nk = 'v'\n\n[c]\nz = 2\n"},
		{"with no last line break", "[a . 'b']\nz = 1", "[a . 'b']\nz = 1\nk = 'v'"},
		{"above a deeper table", "[a.b]\nz = 1\n[a.b.c]\nz = 2\n", "[a.b]\nz = 1\nk = 'v'\n[a.b.c]\nz = 2\n"},
		{"below a shallower one", "[a]\nz = 1\n", "[a]\nz = 1\n\n[a.b]\nk = 'v'\n"},
		{"among dotted keys", "[a]\nb.z = 1\n", "[a]\nb.z = 1\nb.k = 'v'\n"},
		{"in an inline table", "[a]\nb = { z = 1 }\n", "[a]\nb = { k = 'v', z = 1 }\n"},
		{"deep in one", "a = {z = 1}\n", "a = { b.k = 'v',z = 1}\n"},
		{"past a text that looks like a header", "z = '''\n[a.b]\n'''\n", "z = '''\n[a.b]\n'''\n\n[a.b]\nk = 'v'\n"},
	} {
		t.Run(row.name, func(t *testing.T) {
			got := testvault.Must(tomledit.Set(row.text, path, "old"))
			got = testvault.Must(tomledit.Set(got, path, "v"))
			expect.Equal(t, "set", got, row.want)
			expect.Equal(t, "read back", tomledit.Get(got, path).Str, "v")
			expect.Equal(t, "removed", tomledit.Remove(got, path), row.text)
		})
	}
}

func TestAppendAndRemoveAnItem(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"":                                  "[a]\nk = ['v']\n",
		"[a]\nk = [\"z\"]\n":                "[a]\nk = ['v', \"z\"]\n",
		"[a]\nk = [\n  'z', # mine\n]\n":    "[a]\nk = ['v', \n  'z', # mine\n]\n",
		"a = { k = ['z'], other = true }\n": "a = { k = ['v', 'z'], other = true }\n",
	} {
		got := testvault.Must(tomledit.Append(text, []string{"a", "k"}, "v"))
		expect.Equal(t, "appended", got, want)
		expect.Equal(t, "removed", tomledit.Remove(got, []string{"a", "k", "0"}), text)
	}
}

func TestRemove(t *testing.T) {
	t.Parallel()
	for _, row := range []struct{ name, text, path, want string }{
		{"a table with those below it", "z = 1\n\n[a]\nk = {y = 1}\n\n[a.b]\nk = 2\n[c]\n", "a", "z = 1\n[c]\n"},
		{"but not a comment", "[a] # one\nk = 1 # two\n# three\n", "a", "# one\n# two\n# three\n"},
		{"the last item", "k = ['y', 'z']\n", "k 1", "k = ['y']\n"},
		{"the last key of an inline table", "a = { y = 1, z = 2 }\n", "a z", "a = { y = 1 }\n"},
		{"what is not there", "[a]\n", "a k", "[a]\n"},
	} {
		expect.Equal(t, row.name, tomledit.Remove(row.text, strings.Fields(row.path)), row.want)
	}
}

func TestAValueOfAnotherShapeIsRefused(t *testing.T) {
	t.Parallel()
	_, err := tomledit.Set("a = 1\n", []string{"a", "k"}, "v")
	expect.Refusal(t, err, fault.Invalid, "it cannot take a.k")
	_, err = tomledit.Append("a = 1\n", []string{"a"}, "v")
	expect.Refusal(t, err, fault.Invalid, "its a does not start with [")
}
