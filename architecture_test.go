package ifkit_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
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

func TestPrintersCannotReachTheHost(t *testing.T) {
	imports := importsOf(t)
	leadsToAKernel := func(dir string) bool {
		return dir == "." || dir == "net" || dir == "internal/backend" || dir == "internal/bsdkernel" || strings.HasPrefix(dir, "backend_")
	}
	var follow func(chain []string)
	follow = func(chain []string) {
		for _, imported := range slices.Compact(slices.Sorted(slices.Values(imports[chain[len(chain)-1]]))) {
			if leadsToAKernel(imported) {
				t.Errorf("a printer reaches the host: %s", strings.Join(append(chain, imported), " imports "))
			} else {
				follow(append(slices.Clip(chain), imported))
			}
		}
	}
	dialects, err := os.ReadDir("cmd/internal/dialect")
	if err != nil || len(dialects) == 0 {
		t.Fatalf("%d dialects: %v", len(dialects), err)
	}
	for _, dialect := range dialects {
		printer := "cmd/internal/dialect/" + dialect.Name() + "/printer"
		if imports[printer] == nil {
			t.Errorf("there is no package %s", printer)
		}
		follow([]string{printer})
	}
}

// A package that serves both systems goes by backend.Behavior.
func TestNeutralPackagesDoNotAskWhichSystem(t *testing.T) {
	// These name a system as data: they declare one, check a file's word, or stand in for one.
	mayName := []string{"core/system.go", "internal/snapshotfile/", "internal/setting/", "internal/memory/", "internal/testkit/"}
	eachProductFile(t, func(name string, file *ast.File) {
		neutral := strings.HasPrefix(name, "core/") || strings.HasPrefix(name, "internal/") || strings.HasPrefix(name, "cmd/internal/dialect/iproute2/")
		if !neutral || slices.ContainsFunc(mayName, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return
		}
		for node := range ast.Preorder(file) {
			if id, ok := node.(*ast.Ident); ok && namesASystem(file, id) {
				t.Errorf("%s uses %s", name, id.Name)
			}
		}
	})
}

// namesASystem reports whether the identifier is core.Linux or core.FreeBSD.
func namesASystem(file *ast.File, id *ast.Ident) bool {
	if id.Name != "Linux" && id.Name != "FreeBSD" {
		return false
	}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok && selector.Sel == id {
			pkg, ok := selector.X.(*ast.Ident)
			return ok && pkg.Name == "core"
		}
	}
	return file.Name.Name == "core"
}

// An "if" may name a value or an error for its condition, but not slip a
// statement in front of it.
func TestNoEffectHidesInAnIfHeader(t *testing.T) {
	eachProductFile(t, func(name string, file *ast.File) {
		for node := range ast.Preorder(file) {
			statement, ok := node.(*ast.IfStmt)
			if !ok || statement.Init == nil {
				continue
			}
			if assignment, ok := statement.Init.(*ast.AssignStmt); !ok || assignment.Tok != token.DEFINE {
				t.Errorf("%v: an effect hides in the header", files.Position(statement.Pos()))
			}
		}
	})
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
