package vault_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nexus/vault"
)

// go doc shows no members of an alias of an internal type, so its comment has to list them.
func TestTheCommentOfAnAliasListsEveryMember(t *testing.T) {
	t.Parallel()
	aliases := []reflect.Type{
		reflect.TypeFor[vault.Entry](),
		reflect.TypeFor[vault.Note](),
		reflect.TypeFor[vault.Head](),
		reflect.TypeFor[vault.Link](),
	}
	comments := aliasComments(t)
	if len(comments) != len(aliases) {
		t.Errorf("the package has %d aliases, and this test knows %d", len(comments), len(aliases))
	}
	for _, alias := range aliases {
		listed := listedMembers(comments[alias.Name()])
		for _, held := range typesHeldBy(alias, aliases) {
			for _, member := range membersOf(held) {
				isIt := func(line string) bool { return strings.HasPrefix(line, member) }
				if !slices.ContainsFunc(listed[held.Name()], isIt) {
					t.Errorf("the comment of %s lacks %q under %s", alias.Name(), member, held.Name())
				}
			}
		}
	}
}

// aliasComments returns the doc comment of each exported alias in the package.
func aliasComments(t *testing.T) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(".")
	check(t, err)
	comments := map[string]string{}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") || strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), entry.Name(), nil, parser.ParseComments)
		check(t, err)
		for _, declaration := range file.Decls {
			group, ok := declaration.(*ast.GenDecl)
			if !ok {
				continue
			}
			for _, spec := range group.Specs {
				if named, ok := spec.(*ast.TypeSpec); ok && named.Assign.IsValid() && named.Name.IsExported() {
					comments[named.Name.Name] = group.Doc.Text() + named.Doc.Text()
				}
			}
		}
	}
	return comments
}

// listedMembers reads a comment's indented block: the name of a type, and further in a line for each member.
func listedMembers(comment string) map[string][]string {
	listed := map[string][]string{}
	owner := ""
	for line := range strings.Lines(comment) {
		switch {
		case strings.HasPrefix(line, "\t "):
			listed[owner] = append(listed[owner], strings.Join(strings.Fields(line), " "))
		case strings.HasPrefix(line, "\t"):
			owner = strings.TrimSpace(line)
		}
	}
	return listed
}

// typesHeldBy returns a type and those of Nexus's that it holds, but for the ones with a comment of their own.
func typesHeldBy(outer reflect.Type, documented []reflect.Type) []reflect.Type {
	var found, inner []reflect.Type
	if strings.HasPrefix(outer.PkgPath(), "nexus/") {
		found = append(found, outer)
	}
	switch outer.Kind() {
	case reflect.Slice, reflect.Array, reflect.Pointer, reflect.Map:
		inner = append(inner, outer.Elem())
	case reflect.Struct:
		for field := range outer.Fields() {
			if field.IsExported() {
				inner = append(inner, field.Type)
			}
		}
	}
	for _, held := range inner {
		if !slices.Contains(documented, held) {
			found = append(found, typesHeldBy(held, documented)...)
		}
	}
	return found
}

var internalPackage = regexp.MustCompile(`\b(note|logfile)\.`)

// membersOf returns how the line of each exported field and method must start.
func membersOf(owner reflect.Type) (starts []string) {
	if owner.Kind() == reflect.Struct {
		for field := range owner.Fields() {
			if field.IsExported() {
				typeName := internalPackage.ReplaceAllString(field.Type.String(), "")
				starts = append(starts, field.Name+" "+typeName+" ")
			}
		}
	}
	for method := range reflect.PointerTo(owner).Methods() {
		starts = append(starts, method.Name+"(")
	}
	return starts
}
