package native

import (
	"encoding"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ifkit/ifkit"
	freebsd "github.com/ifkit/ifkit/backend_freebsd"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/health"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/docs"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/modeljson"
	"github.com/ifkit/ifkit/internal/testkit/bsdreplay"
	"github.com/ifkit/ifkit/internal/testkit/schematest"
)

type schemaNode struct {
	Ref         string                 `json:"$ref"`
	Definitions map[string]*schemaNode `json:"$defs"`
	Properties  map[string]*schemaNode `json:"properties"`
	Items       *schemaNode            `json:"items"`
	Required    []string               `json:"required"`
}

func TestTheSchemaHasEveryFieldAndNoOther(t *testing.T) {
	var root schemaNode
	if err := json.Unmarshal([]byte(docs.Schema), &root); err != nil {
		t.Fatal(err)
	}
	fieldsOf := map[*schemaNode]map[string]bool{}
	var compare func(path string, typ reflect.Type, node *schemaNode)
	compare = func(path string, typ reflect.Type, node *schemaNode) {
		if node == nil {
			t.Errorf("docs/schema.json lacks %s", path)
			return
		}
		if node.Ref != "" {
			node = root.Definitions[strings.TrimPrefix(node.Ref, "#/$defs/")]
		}
		switch reflect.New(typ).Interface().(type) {
		case json.Marshaler, encoding.TextMarshaler:
			return
		}
		switch typ.Kind() {
		case reflect.Pointer:
			compare(path, typ.Elem(), node)
		case reflect.Slice:
			compare(path+"[]", typ.Elem(), node.Items)
		case reflect.Struct:
			if fieldsOf[node] == nil {
				fieldsOf[node] = map[string]bool{}
			}
			for _, field := range modeljson.Fields(typ) {
				fieldsOf[node][field.Name] = true
				compare(path+"."+field.Name, field.Type, node.Properties[field.Name])
				if slices.Contains(node.Required, field.Name) == field.OmitZero {
					t.Errorf("%s.%s must be required unless it is omitzero", path, field.Name)
				}
			}
		}
	}
	type storedSnapshot struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
		core.Snapshot
	}
	for name, typ := range map[string]reflect.Type{
		"link": reflect.TypeFor[linkRow](), "address": reflect.TypeFor[addressRow](), "neighbor": reflect.TypeFor[neighborRow](),
		"route": reflect.TypeFor[routeRow](), "event": reflect.TypeFor[eventRow](), "summary": reflect.TypeFor[summary](),
		"findings": reflect.TypeFor[findings](), "report": reflect.TypeFor[health.Report](), "snapshot": reflect.TypeFor[storedSnapshot](),
		"rule": reflect.TypeFor[ruleRow](), "nexthop": reflect.TypeFor[nextHopRow](), "forwarding_entry": reflect.TypeFor[forwardingRow](),
		"plan": reflect.TypeFor[planDocument](), "rate": reflect.TypeFor[rateRow](), "difference_count": reflect.TypeFor[differenceCount](),
	} {
		compare(name, typ, root.Definitions[name])
	}
	for node, fields := range fieldsOf {
		for name := range maps.Keys(node.Properties) {
			if !fields[name] {
				t.Errorf("docs/schema.json has a field %q that nothing prints", name)
			}
		}
	}
}

func TestOutputFitsTheSchema(t *testing.T) {
	recording, err := bsdreplay.Load(bsdreplay.Dir("mixed"))
	if err != nil {
		t.Fatal(err)
	}
	for name, host := range map[string]func() ifkit.Option{
		"replayed FreeBSD": func() ifkit.Option { return backend.Use(freebsd.New(recording.Kernel(recording.Find(nil)))) },
		"stored FreeBSD":   func() ifkit.Option { return ifkit.FromSnapshot(load(t, freebsdFile)) },
		"stored Linux":     func() ifkit.Option { return ifkit.FromSnapshot(load(t, linuxFile)) },
	} {
		t.Run(name, func(t *testing.T) {
			other := linuxFile
			if name == "stored Linux" {
				other = freebsdFile
			}
			for line, definition := range map[string]string{
				"--json": "summary", "links -asdj --vendor": "link", "addrs --jsonl": "address", "neighbors -rj --vendor": "neighbor",
				"routes --table all -j": "route", "find 127.0.0.1 -j": "findings", "check -j": "report", "snapshot": "snapshot",
				"diff --jsonl " + other: "event", "diff --summary --json " + other: "difference_count",
			} {
				got := runOn(t, host(), nil, strings.Fields(line)...)
				if err := schematest.Check(definition, got.stdout); err != nil {
					t.Errorf("%s: %v\n%s", line, err, got.stderr)
				}
			}
		})
	}
}

func TestTheSchemaRefusesWrongRows(t *testing.T) {
	row := run(t, "links eth0 --jsonl").stdout
	for _, wrong := range []string{"", "[]", strings.Replace(row, `"mtu":1500`, `"mtu":"1500"`, 1), strings.Replace(row, `"name"`, `"title"`, 1)} {
		if schematest.Check("link", wrong) == nil {
			t.Errorf("it accepts %q", wrong)
		}
	}
}
