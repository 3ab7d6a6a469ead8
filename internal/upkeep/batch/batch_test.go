package batch_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/service"
	"nexus/internal/storage/disk"
	"nexus/internal/upkeep/batch"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
)

func TestParseTakesOtherNamesForAFile(t *testing.T) {
	t.Parallel()
	move := batch.Move(refactor.MoveRequest{Page: "a", To: "b"})
	for _, c := range []struct {
		name, object string
		want         batch.Operation
	}{
		{"mv with page and to", `{"op": "mv", "page": "a", "to": "b"}`, move},
		{"mv with page and path", `{"op": "mv", "page": "a", "path": "b"}`, move},
		{"mv with path and to", `{"op": "mv", "path": "a", "to": "b"}`, move},
		{"mv with from and path", `{"op": "mv", "from": "a", "path": "b"}`, move},
		{"rm with path, in any case", `{"op": " RM", "Path": "a"}`, batch.Remove(remove.Request{Page: "a"})},
		{
			"edit with path, and a null for what is left out",
			`{"op": "edit", "path": "a", "append": "x", "content": null}`,
			batch.Edit(edit.Request{Page: "a", Append: new("x")}),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := batch.Parse([]byte("[" + c.object + "]"))
			expect.Refusal(t, err, "")
			expect.Equal(t, "operations", got, []batch.Operation{c.want})
		})
	}
}

func TestParseNamesTheLineAndTheOperation(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, second, want string }{
		{"no object", `7`, "it is not a JSON object"},
		{"an unknown verb", `{"op": "cp"}`, `"op" is "cp", and must be write, edit, mv, rm, merge, rename or archive`},
		{"write with no content", `{"op": "write", "path": "a"}`, `write needs "content"`},
		{"write with no path", `{"op": "write", "content": ""}`, `write needs "path"`},
		{"edit with no page", `{"op": "edit"}`, `edit needs "page"`},
		{"mv with one end", `{"op": "mv", "page": "a"}`, `mv needs "page" and "path"`},
		{"rm with no page, over several lines", "{\n\"op\": \"rm\"\n}", `rm needs "page"`},
		{"an option of the whole batch", `{"op": "rm", "page": "a", "message": "x"}`, `rm takes no "message"`},
		{"a key given twice", `{"op": "rm", "page": "a", "page": "b"}`, `"page" is given twice`},
		{"a value of another type", `{"op": "rm", "page": 1}`, `"page" cannot be a JSON number`},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := batch.Parse([]byte("[\n" + `{"op": "rm", "page": "first"},` + "\n" + c.second + "\n]"))
			expect.Refusal(t, err, fault.Usage, "line 3: operation 2: "+c.want, "Give a JSON array such as")
		})
	}
}

func TestParseRefusesTheWhole(t *testing.T) {
	t.Parallel()
	const one = `{"op": "rm", "page": "a"}`
	arrayOf := func(count int) string { return "[" + strings.Repeat(one+",", count-1) + one + "]" }
	for _, c := range []struct {
		name, text string
		code       fault.Code
		want       string
	}{
		{"nothing", "", fault.Usage, "line 1: not valid JSON"},
		{"a stray comma", "[\n" + one + ",\n]", fault.Usage, "line 3: not valid JSON"},
		{"an operation by itself", one, fault.Usage, "line 1: the input is not a JSON array"},
		{"as many as the limit", arrayOf(batch.MaxOperations), "", ""},
		{"one more", arrayOf(batch.MaxOperations + 1), fault.Invalid, "over 1,000 operations"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := batch.Parse([]byte(c.text))
			expect.Refusal(t, err, c.code, c.want)
		})
	}
}

func TestValuesAreKeptAsJSONThatParseReads(t *testing.T) {
	t.Parallel()
	ignored := change.ZonedOptions{Options: change.Options{Message: "why"}, Propose: true}
	operations := []batch.Operation{
		batch.Write(edit.WriteRequest{Path: "a.md", Content: "\"чай\" <b>\n", Set: []string{"k=v"}, Force: true}),
		batch.Write(edit.WriteRequest{Path: "empty.md", ZonedOptions: ignored}),
		batch.Edit(edit.Request{Page: "a", Replace: new("x"), With: new(""), All: true, Unset: []string{"k"}}),
		batch.Move(refactor.MoveRequest{Page: "a", To: "b/", Base: "1234567", ZonedOptions: ignored}),
		batch.Remove(remove.Request{Page: "b/a", Force: true}),
	}
	text := testvault.Must(json.Marshal(operations))
	got, err := batch.Parse(text)
	expect.Refusal(t, err, "")
	expect.Equal(t, "operations read from "+string(text), got, operations)
	kept := batch.Request{Operations: operations}.Unsaved()
	expect.Equal(t, "the text of a refused batch", kept.Content, string(text))
}

func TestAllOrNothing(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	apply := func(operations ...batch.Operation) (service.Result, error) {
		return v.As("hermes").Apply(t.Context(), batch.Request{Operations: operations})
	}
	write := batch.Write(edit.WriteRequest{Path: "wiki/concepts/a.md", Content: "# A\n", Set: []string{"summary=A"}})
	move := batch.Move(refactor.MoveRequest{Page: "a", To: "b"})
	appendTo := func(page string) batch.Operation { return batch.Edit(edit.Request{Page: page, Append: new("more")}) }

	before := v.Files()
	_, err := apply(write, move, appendTo("nowhere"))
	expect.Refusal(t, err, fault.NotFound, "operation 3 (edit): ", "Your text is kept in")
	expect.Equal(t, "files after a refusal", v.Files(), before)

	_, err = apply(write, move, appendTo("b"))
	expect.Refusal(t, err, "")
	expect.Text(t, v.Read("wiki/concepts/b.md"), "# A\n", "more\n")
	expect.Equal(t, "entries of apply", strings.Count(v.Read("log.md"), "] apply"), 1)
}

func TestAMovedFolderLeavesNoEmptyOne(t *testing.T) {
	t.Parallel()
	request := refactor.MoveRequest{Page: "wiki/old", To: "wiki/new"}
	for verb, move := range map[string]func(*service.Service) (service.Result, error){
		"mv": func(s *service.Service) (service.Result, error) { return s.Move(t.Context(), request) },
		"apply": func(s *service.Service) (service.Result, error) {
			return s.Apply(t.Context(), batch.Request{Operations: []batch.Operation{batch.Move(request)}})
		},
	} {
		t.Run(verb, func(t *testing.T) {
			t.Parallel()
			v := testvault.English(t)
			v.Page("hermes", "wiki/old/deep/a.md", "# A\n", "type=concept")
			v.Check(os.Mkdir(filepath.Join(v.Root, "wiki/old/empty"), 0o777))
			_, err := move(v.As("hermes"))
			expect.Refusal(t, err, "")
			exists := map[string]bool{"wiki/old": false, "wiki/new/deep/a.md": true, "wiki/new/empty": true}
			for file, want := range exists {
				expect.Equal(t, file+" exists", disk.Exists(filepath.Join(v.Root, file)), want)
			}
		})
	}
}

func TestWhatABatchCanSay(t *testing.T) {
	t.Parallel()
	for verb, want := range map[string]bool{"write": true, "edit": true, "mv": true, "rm": true, "undo": false} {
		expect.Equal(t, "a batch holds "+verb, batch.HoldsVerb(verb), want)
	}
	for argument, want := range map[string]bool{"content": true, "to": true, "message": false, "propose": false} {
		expect.Equal(t, "an operation takes "+argument, batch.TakesArgument(argument), want)
	}
}
