package ifkit_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/ifkit/ifkit"

var files = token.NewFileSet()

// layerOf ranks a directory: it may import only its own rank and lower ones.
func layerOf(dir string) int {
	if slices.Contains([]string{"internal/row", "internal/setting", "internal/blocks", "internal/inplace"}, dir) {
		return -1 // the leaves that core itself needs
	}
	top, _, _ := strings.Cut(dir, "/")
	return map[string]int{"core": 0, "internal": 1, "backend_linux": 2, "backend_freebsd": 2, ".": 3, "cmd": 4, "ifkittest": 4, "examples": 4, "ci": 5}[top]
}

// eachProductFile visits the files of every system, whatever their build tags.
func eachProductFile(t *testing.T, visit func(name string, file *ast.File)) {
	visited := 0
	err := filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		name = filepath.ToSlash(name)
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "ci/") {
			return err
		}
		file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
		visited++
		if err == nil {
			visit(name, file)
		}
		return err
	})
	if err != nil || visited == 0 {
		t.Fatalf("%d files: %v", visited, err)
	}
}

func TestImportsPointOneWay(t *testing.T) {
	eachProductFile(t, func(name string, file *ast.File) {
		dir := path.Dir(name)
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if dir == "core" && (slices.Contains([]string{"os", "net", "syscall"}, imported) || strings.Contains(imported, ".") && !strings.HasPrefix(imported, module)) {
				t.Errorf("%s imports %s: core needs no system and no library", name, imported)
			}
			rest, ours := strings.CutPrefix(imported, module)
			if !ours {
				continue
			}
			target := path.Clean("." + rest)
			switch from, to := layerOf(dir), layerOf(target); {
			case to > from:
				t.Errorf("%s imports %s, which is above it", name, target)
			case from == 2 && to == 2 && dir[:len("backend_l")] != target[:len("backend_l")]:
				t.Errorf("%s imports the other backend", name)
			case from == 4 && to == 2 && !isTestTool(dir) && path.Base(target) != "behavior":
				t.Errorf("%s imports %s: a command reaches a kernel through the front door", name, target)
			}
		}
	})
}

// isTestTool is true of the packages that are not part of the product.
func isTestTool(dir string) bool {
	return strings.HasPrefix(dir, "internal/testkit/") || strings.HasPrefix(dir, "cmd/internal/tools/")
}

// importsOf returns, by directory, what each of the project's packages imports.
// The project's own packages are given by their directories.
func importsOf(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	eachProductFile(t, func(name string, file *ast.File) {
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if rest, ours := strings.CutPrefix(imported, module); ours {
				imported = path.Clean("." + rest)
			}
			imports[path.Dir(name)] = append(imports[path.Dir(name)], imported)
		}
	})
	return imports
}

func TestTheProductDoesNotImportTheTestKit(t *testing.T) {
	for dir, imported := range importsOf(t) {
		if at := slices.IndexFunc(imported, isTestTool); at >= 0 && !isTestTool(dir) {
			t.Errorf("%s imports %s", dir, imported[at])
		}
	}
}

func isForOtherSystems(name string) bool {
	return name == "open_other.go" || strings.HasPrefix(name, "internal/portable/")
}

// Each of these is a full dump, which is what makes other programs quadratic.
func TestNothingAsksPackageNetForInterfaces(t *testing.T) {
	dumps := []string{"Interfaces", "InterfaceAddrs", "InterfaceByIndex", "InterfaceByName"}
	eachProductFile(t, func(name string, file *ast.File) {
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok && slices.Contains(dumps, selector.Sel.Name) {
				if pkg, ok := selector.X.(*ast.Ident); ok && pkg.Name == "net" && !isForOtherSystems(name) {
					t.Errorf("%s uses net.%s", name, selector.Sel.Name)
				}
			}
		}
	})
}
