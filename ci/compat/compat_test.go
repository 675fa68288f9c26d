package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	same       = "<nil>"
	compatible = "-update"
	breaking   = "incompatible"
)

type edit struct{ old, replacement, want string }

// tryEdits checks each edit of a file against the baseline of the original.
func tryEdits(t *testing.T, path, original string, list func() ([]string, error), edits []edit) {
	facts := func(text string) []string {
		write(t, path, text)
		all, err := list()
		if err != nil {
			t.Fatal(err)
		}
		return all
	}
	promised := facts(original)
	for _, e := range edits {
		if !strings.Contains(original, e.old) {
			t.Fatalf("no %q to edit", e.old)
		}
		baseline, edited := filepath.Join(t.TempDir(), "baseline"), facts(strings.Replace(original, e.old, e.replacement, 1))
		if err := compare(baseline, promised, true); err != nil {
			t.Fatal(err)
		}
		if err := compare(baseline, edited, false); !strings.Contains(fmt.Sprint(err), e.want) {
			t.Errorf("%q to %q: got %v, want %s", e.old, e.replacement, err, e.want)
		}
		updated, checked := compare(baseline, edited, true), compare(baseline, edited, false)
		if refuse := e.want == breaking; (updated != nil) != refuse || (checked != nil) != refuse {
			t.Errorf("%q to %q: the update gave %v, and the next check %v", e.old, e.replacement, updated, checked)
		}
	}
}

func write(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestAPI(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "go.mod"), "module sample\n\ngo 1.26\n")
	tryEdits(t, filepath.Join(dir, "sample.go"), `package sample
const Up = 1
var Limit int
func Open(name string, more ...int) {}
type Link struct { Name string "json:\"name\""; hidden int }
func (Link) Size() {}
type Box[T any] struct{ Link }
type Pair[T int | string | bool] struct{}
type Source interface { Read() }
`, func() ([]string, error) { return apiFacts(dir, ".") }, []edit{
		{"name string", "path string", same},
		{"hidden int", "other bool", same},
		{"hidden int", "hidden, MTU int", compatible},
		{"var Limit", "var Most, Limit", compatible},
		{"Up = 1", "Up = 2", breaking},
		{"Limit int", "Limit uint", breaking},
		{"func Open", "func open", breaking},
		{"...int", "[]int", breaking},
		{"Name string", "Name int", breaking},
		{`\"name`, `\"id`, breaking},
		{"hidden int", "hidden []int", breaking},
		{"(Link) Size", "(*Link) Size", breaking},
		{"T any", "T comparable", breaking},
		{"string | bool", "string | uint | bool", compatible},
		{"string | bool", "string", breaking},
		{"string | bool", "uint | bool", breaking},
		{"{ Link }", "{ Link Link }", breaking},
		{"Read()", "Read(); Close()", breaking},
	})
}

func TestSchema(t *testing.T) {
	path := filepath.Join(t.TempDir(), "schema.json")
	tryEdits(t, path, `{"oneOf": [{"$ref": "#/$defs/link"}], "$defs": {"link": {
	"description": "a link", "required": ["name", "state"],
	"properties": {
		"name": {"type": "string"}, "title": {}, "state": {"enum": ["up", "down"]},
		"mtus": {"items": {"type": ["integer", "null"]}}
	}}}}`, func() ([]string, error) { return schemaFacts(path) }, []edit{
		{"a link", "one link", same},
		{`"integer", "null"`, `"null", "integer"`, same},
		{`"title": {}`, `"title": {}, "alias": {}`, compatible},
		{`"up"`, `"dormant", "up"`, compatible},
		{`"title": {},`, ``, breaking},
		{`"string"`, `"integer"`, breaking},
		{`"null"`, `"null", "string"`, breaking},
		{`"up", `, ``, breaking},
		{`"name", "state"`, `"name"`, breaking},
		{`#/$defs/link`, `#`, breaking},
	})
}
