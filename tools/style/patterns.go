package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
)

const compiledAtStart = "every command would compile this as it starts; use lazy.Regexp"

// eagerPatterns finds the regular expressions that a package's variables compile.
func eagerPatterns(file *ast.File) (calls []ast.Node) {
	for _, declaration := range file.Decls {
		ast.Inspect(declaration, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl, *ast.FuncLit:
				return false
			case *ast.CallExpr:
				if types.ExprString(node.Fun) == "regexp.MustCompile" {
					calls = append(calls, node)
				}
			}
			return true
		})
	}
	return calls
}

// faultOfLazyPattern compiles an expression that is made of literals, since it would panic only when it is used.
func faultOfLazyPattern(call *ast.CallExpr) string {
	if types.ExprString(call.Fun) != "lazy.Regexp" || len(call.Args) != 1 {
		return ""
	}
	argument, err := types.Eval(token.NewFileSet(), nil, token.NoPos, types.ExprString(call.Args[0]))
	if err != nil || argument.Value == nil || argument.Value.Kind() != constant.String {
		return ""
	}
	if _, err := regexp.Compile(constant.StringVal(argument.Value)); err != nil {
		return err.Error()
	}
	return ""
}
