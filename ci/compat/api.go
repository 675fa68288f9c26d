package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// apiFacts lists what callers of the packages can rely on. A fact that does not
// hold on every system names those where it does.
func apiFacts(dir string, patterns ...string) (facts []string, err error) {
	systems := []string{"linux", "freebsd"}
	holdsOn := map[string][]string{}
	for _, system := range systems {
		packages, err := load(dir, system, patterns)
		if err != nil {
			return nil, err
		}
		for _, fact := range describe(packages) {
			holdsOn[fact] = append(holdsOn[fact], system)
		}
	}
	for fact, where := range holdsOn {
		if len(where) < len(systems) {
			fact += fmt.Sprint(" ", where)
		}
		facts = append(facts, fact)
	}
	return facts, nil
}

// load reads the packages' types from the compiler's export data.
func load(dir, system string, patterns []string) (packages []*types.Package, err error) {
	list := exec.Command("go", append([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, patterns...)...)
	list.Dir, list.Env, list.Stderr = dir, append(os.Environ(), "GOOS="+system, "GOARCH=amd64", "CGO_ENABLED=0"), os.Stderr
	listing, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list for %s: %w", system, err)
	}
	var exportData string
	reader := importer.ForCompiler(token.NewFileSet(), "gc", func(string) (io.ReadCloser, error) { return os.Open(exportData) })
	for line := range strings.Lines(string(listing)) {
		var path string
		path, exportData, _ = strings.Cut(strings.TrimSpace(line), " ")
		p, err := reader.Import(path)
		if err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// A describer turns declarations into facts, worded so that a compatible change
// only adds some, and an incompatible one takes one away.
type describer struct {
	public []*types.Package
	facts  []string
	seen   map[*types.TypeName]bool
}

func describe(packages []*types.Package) []string {
	d := &describer{public: packages, seen: map[*types.TypeName]bool{}}
	for _, p := range packages {
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() {
				d.object(object)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(d.facts)))
}

func (d *describer) add(subject, format string, args ...any) {
	d.facts = append(d.facts, subject+" "+fmt.Sprintf(format, args...))
}

func (d *describer) qualifier(p *types.Package) string {
	if slices.Contains(d.public, p) {
		return p.Name()
	}
	return p.Path()
}

func (d *describer) name(o types.Object) string { return d.qualifier(o.Pkg()) + "." + o.Name() }

func (d *describer) object(object types.Object) {
	switch o := object.(type) {
	case *types.Const:
		d.add(d.name(o), "const %s = %s", d.text(o.Type()), o.Val().ExactString())
	case *types.Var:
		d.add(d.name(o), "var %s", d.text(o.Type()))
	case *types.Func:
		d.add(d.name(o), "%s", d.text(o.Type()))
	case *types.TypeName:
		if !o.IsAlias() {
			d.namedType(o)
			return
		}
		target := types.Unalias(o.Type())
		d.add(d.name(o), "= %s", d.text(target))
		if named, ok := target.(*types.Named); ok && strings.Contains(named.String(), "/internal/") {
			d.namedType(named.Obj()) // The alias makes it public.
		}
	}
}

func (d *describer) namedType(o *types.TypeName) {
	if d.seen[o] {
		return
	}
	d.seen[o] = true
	name, named := d.name(o), o.Type().(*types.Named)
	kind := "struct"
	if structure, ok := named.Underlying().(*types.Struct); ok {
		d.fields(name, structure)
	} else {
		kind = d.text(named.Underlying())
	}
	d.add(name, "type%s %s", d.typeParameters(named.TypeParams()), kind)
	if types.Comparable(named) {
		d.add(name, "is comparable")
	}
	// A value's methods are a pointer's too, so moving one to the value only adds.
	for receiver, t := range map[string]types.Type{"value": named, "pointer": types.NewPointer(named)} {
		for method := range types.NewMethodSet(t).Methods() {
			if method.Obj().Exported() {
				d.add(name+"."+method.Obj().Name(), "%s method %s", receiver, d.text(method.Type()))
			}
		}
	}
}

func (d *describer) fields(owner string, structure *types.Struct) {
	for i := range structure.NumFields() {
		field := structure.Field(i)
		if field.Exported() {
			d.add(owner+"."+field.Name(), "field %s", d.text(field.Type()))
		}
		if field.Exported() && structure.Tag(i) != "" {
			d.add(owner+"."+field.Name(), "tag %s", structure.Tag(i))
		}
		if inner, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() {
			d.fields(owner, inner) // Its fields are promoted.
		}
	}
}

// text writes a type without the names of parameters, which may change freely.
func (d *describer) text(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, d.qualifier)
	}
	list := func(tuple *types.Tuple) string {
		var parts []string
		for v := range tuple.Variables() {
			parts = append(parts, d.text(v.Type()))
		}
		return strings.Join(parts, ", ")
	}
	parameters := list(signature.Params())
	if signature.Variadic() {
		parameters += "..."
	}
	return fmt.Sprintf("func%s(%s) (%s)", d.typeParameters(signature.TypeParams()), parameters, list(signature.Results()))
}

func (d *describer) typeParameters(list *types.TypeParamList) (text string) {
	for p := range list.TypeParams() {
		constraint := p.Constraint()
		// A union is the same constraint whether or not it has a name.
		if inner, ok := constraint.Underlying().(*types.Interface); ok && inner.NumEmbeddeds() == 1 && inner.NumMethods() == 0 {
			constraint = inner.EmbeddedType(0)
		}
		text += fmt.Sprintf("[%s %s]", p, d.text(constraint))
	}
	return text
}
