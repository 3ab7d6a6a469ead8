// Command style finds the lines that hold more than one thought, of the kinds that no linter knows,
// and the regular expressions that would slow the start or panic long after it.
//
//	go run ./tools/style [DIR…]
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	dirs := os.Args[1:]
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	found := 0
	for _, dir := range dirs {
		err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" {
				return err
			}
			faults, err := check(path, nil)
			for _, fault := range faults {
				fmt.Println(fault)
			}
			found += len(faults)
			return err
		})
		if err != nil {
			log.Fatal(err)
		}
	}
	if found > 0 {
		os.Exit(1)
	}
}

// check reads the file at path, unless it is given its source.
func check(path string, source any) (faults []string, err error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	report := func(node ast.Node, fault string) {
		faults = append(faults, fmt.Sprintf("%s:%d: %s", path, files.Position(node.Pos()).Line, fault))
	}
	for node := range ast.Preorder(file) {
		if fault := faultOf(node); fault != "" {
			report(node, fault)
		}
	}
	if !strings.HasSuffix(path, "_test.go") {
		for _, call := range eagerPatterns(file) {
			report(call, compiledAtStart)
		}
	}
	return faults, nil
}

const hiddenStatement = "the header hides a statement; give that a line of its own"

func faultOf(node ast.Node) string {
	switch node := node.(type) {
	case *ast.IfStmt:
		if node.Init != nil && !isTested(node.Init, node.Cond) {
			return hiddenStatement
		}
	case *ast.SwitchStmt:
		if node.Init != nil && !isTested(node.Init, node.Body) && !isTested(node.Init, node.Tag) {
			return hiddenStatement
		}
	case *ast.CallExpr:
		return faultOfLazyPattern(node)
	case *ast.IndexExpr:
		if isMapOfBool(node.X) {
			return "a map[bool] stands in for an if"
		}
	}
	return ""
}

// isTested reports whether a statement only names one value for the test that
// follows, or sets an error for it. Any other assignment outlives the header.
func isTested(statement ast.Stmt, test ast.Node) bool {
	assignment, assigns := statement.(*ast.AssignStmt)
	if !assigns || len(assignment.Rhs) > 1 || test == nil {
		return false
	}
	var names []string
	for _, target := range assignment.Lhs {
		names = append(names, types.ExprString(target))
	}
	_, isCall := assignment.Rhs[0].(*ast.CallExpr)
	if assignment.Tok != token.DEFINE && (!isCall || !slices.Contains(names, "err")) {
		return false
	}
	for node := range ast.Preorder(test) {
		if name, isName := node.(*ast.Ident); isName && slices.Contains(names, name.Name) {
			return true
		}
	}
	return false
}

func isMapOfBool(expression ast.Expr) bool {
	literal, isLiteral := expression.(*ast.CompositeLit)
	if !isLiteral {
		return false
	}
	kind, isMap := literal.Type.(*ast.MapType)
	return isMap && types.ExprString(kind.Key) == "bool"
}
