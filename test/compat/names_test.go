package compat

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/testserver"
)

var addNames = flag.Bool("add-names", false, "add the exported names that names.txt lacks, and remove none")

// TestPublicNames holds the libraries to names.txt, which lists all that a
// program can be written against. A line is added there, and never changed.
func TestPublicNames(t *testing.T) {
	text, err := os.ReadFile("names.txt")
	testserver.Must(t, err)
	promised := strings.Split(strings.TrimSpace(string(text)), "\n")
	exported := slices.Concat(publicNames(t, "scripts/lua"), publicNames(t, "timeline"), publicNames(t, "trending"))
	if *addNames {
		promised = slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, exported))))
		testserver.Must(t, os.WriteFile("names.txt", []byte(strings.Join(promised, "\n")+"\n"), 0o644))
	}
	for _, name := range promised {
		if !slices.Contains(exported, name) {
			t.Errorf("programs may use this, so it must stay: %s", name)
		}
	}
	for _, name := range exported {
		if !slices.Contains(promised, name) {
			t.Errorf("unexport this, or promise it in names.txt: %s", name)
		}
	}
}

func publicNames(t *testing.T, pkg string) (names []string) {
	paths, err := filepath.Glob(filepath.Join(testserver.Root(), pkg, "*.go"))
	testserver.Must(t, err)
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		testserver.Must(t, err)
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			declared, isDeclaration := describe(node)
			for _, name := range declared {
				names = append(names, pkg+"."+name)
			}
			return !isDeclaration
		})
	}
	return names
}

func describe(node ast.Node) (names []string, isDeclaration bool) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		name := node.Name.Name
		if node.Recv != nil {
			name = strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*") + "." + name
		}
		// Over and OpenOutbox take a type that only this module can make.
		if ast.IsExported(name) && name != "Over" && name != "OpenOutbox" {
			names = append(names, name+typeList(node.Type.Params)+" "+typeList(node.Type.Results))
		}
	case *ast.ValueSpec:
		for i, name := range node.Names {
			value := ""
			if literal, ok := node.Values[i].(*ast.BasicLit); ok {
				value = " = " + literal.Value
			}
			names = append(names, name.Name+value)
		}
	case *ast.TypeSpec:
		fields, isStruct := node.Type.(*ast.StructType)
		if !isStruct {
			return []string{node.Name.Name + " " + types.ExprString(node.Type)}, true
		}
		names = append(names, node.Name.Name+" struct")
		for _, field := range fields.Fields.List {
			tag := ""
			if field.Tag != nil {
				tag = " " + field.Tag.Value
			}
			for _, name := range field.Names {
				names = append(names, node.Name.Name+"."+name.Name+" "+types.ExprString(field.Type)+tag)
			}
		}
	default:
		return nil, false
	}
	return names, true
}

// typeList leaves out parameters' names, which no caller depends on.
func typeList(fields *ast.FieldList) string {
	var list []string
	for i := 0; fields != nil && i < len(fields.List); i++ {
		field := fields.List[i]
		list = append(list, slices.Repeat([]string{types.ExprString(field.Type)}, max(1, len(field.Names)))...)
	}
	return "(" + strings.Join(list, ", ") + ")"
}
