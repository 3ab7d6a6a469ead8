package message

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

const root = "../../.."

// translatedFolders are those whose messages can reach the dashboard or a briefing.
var translatedFolders = []string{
	"agents-policy", "briefing", "schema", "search", "vault",
	"internal/change", "internal/door/web", "internal/fault", "internal/model", "internal/reading",
	"internal/rhythm", "internal/service", "internal/storage", "internal/text",
	"internal/team/decision", "internal/team/opsnote", "internal/team/proposal", "internal/team/task",
	"internal/memory/record", "internal/memory/usage", "internal/team/roster",
	"internal/upkeep/batch", "internal/upkeep/edit", "internal/upkeep/indexpage", "internal/upkeep/ingest",
	"internal/upkeep/outside",
	"internal/upkeep/refactor", "internal/upkeep/remove", "internal/upkeep/undo",
}

func TestEachPhraseOfTheCodeHasItsRussian(t *testing.T) {
	var translated map[string]string
	if err := yaml.Unmarshal(russianFile, &translated); err != nil {
		t.Fatal(err)
	}
	code := readCode(t)
	for _, english := range slices.Sorted(maps.Keys(code.phrases)) {
		if translated[english] == "" && hasWords(english) {
			t.Errorf("%s: russian.yaml needs\n%q: \"\"", code.phrases[english], english)
		}
	}
	for english, russian := range translated {
		if !code.texts[english] {
			t.Errorf("no code says %q; take it out of russian.yaml", english)
		}
		got, want := verbsOf(russian), verbsOf(english)
		if !maps.Equal(got, want) {
			t.Errorf("%q takes the parts %v, want %v", russian, got, want)
		}
	}
}

func hasWords(format string) bool {
	return strings.ContainsAny(verb.ReplaceAllString(format, ""), "abcdefghijklmnopqrstuvwxyz")
}

// verbsOf returns how a format prints each of its parts, by the part's number.
func verbsOf(format string) map[int]string {
	verbs := map[int]string{}
	number := 1
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		if match[1] != "" {
			number, _ = strconv.Atoi(strings.Trim(match[1], "[]"))
		}
		verbs[number] = match[2]
		number++
	}
	return verbs
}

// code is what the sources say.
type code struct {
	positions *token.FileSet
	files     []*ast.File
	// formatAt holds the place of the format among the arguments of each function that takes one with its parts.
	formatAt map[string]int
	// phrases holds where each format stands.
	phrases map[string]string
	// texts is every constant text, since any may become a Stored one.
	texts map[string]bool
}

func readCode(t *testing.T) *code {
	c := &code{token.NewFileSet(), nil, map[string]int{}, map[string]string{}, map[string]bool{}}
	for _, folder := range translatedFolders {
		if err := filepath.WalkDir(filepath.Join(root, folder), c.parse); err != nil {
			t.Fatal(err)
		}
	}
	for _, file := range c.files {
		c.findFunctions(file)
	}
	for _, file := range c.files {
		for node := range ast.Preorder(file) {
			if err := c.findPhrase(node); err != nil {
				t.Error(err)
			}
		}
	}
	return c
}

func (c *code) parse(path string, _ fs.DirEntry, err error) error {
	if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
		return err
	}
	file, err := parser.ParseFile(c.positions, path, nil, parser.SkipObjectResolution)
	c.files = append(c.files, file)
	return err
}

// findFunctions knows such a function by the names of its parameters: format, and then parts.
func (c *code) findFunctions(file *ast.File) {
	for _, declaration := range file.Decls {
		function, isFunction := declaration.(*ast.FuncDecl)
		if !isFunction {
			continue
		}
		var names []string
		for _, group := range function.Type.Params.List {
			for _, name := range group.Names {
				names = append(names, name.Name)
			}
		}
		if at := slices.Index(names, "format"); at >= 0 && slices.Contains(names, "parts") {
			c.formatAt[file.Name.Name+"."+function.Name.Name] = at
			if function.Recv != nil || !function.Name.IsExported() {
				c.formatAt[function.Name.Name] = at
			}
		}
	}
}

func (c *code) findPhrase(node ast.Node) error {
	if text, isConstant := constantText(node); isConstant {
		c.texts[text] = true
	}
	if spec, isSpec := node.(*ast.ValueSpec); isSpec && spec.Names[0].Name == "format" && len(spec.Values) == 1 {
		return c.addPhrase(spec.Values[0])
	}
	call, isCall := node.(*ast.CallExpr)
	if !isCall {
		return nil
	}
	name := types.ExprString(call.Fun)
	at, takesFormat := c.formatAt[name]
	if !takesFormat {
		at, takesFormat = c.formatAt[name[strings.LastIndexByte(name, '.')+1:]]
	}
	if !takesFormat || at >= len(call.Args) || types.ExprString(call.Args[at]) == "format" {
		return nil
	}
	return c.addPhrase(call.Args[at])
}

func (c *code) addPhrase(node ast.Node) error {
	position := c.positions.Position(node.Pos()).String()
	format, isConstant := constantText(node)
	if !isConstant {
		return fmt.Errorf("%s: write the format out, so that it can be translated", position)
	}
	c.phrases[format] = position
	return nil
}

func constantText(node ast.Node) (text string, isConstant bool) {
	switch node := node.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(node.Value)
		return text, err == nil
	case *ast.BinaryExpr:
		left, isLeftConstant := constantText(node.X)
		right, isRightConstant := constantText(node.Y)
		return left + right, isLeftConstant && isRightConstant
	}
	return "", false
}
