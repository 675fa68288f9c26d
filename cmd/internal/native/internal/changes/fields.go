package changes

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
	"github.com/ifkit/ifkit/internal/modeljson"
)

// fieldDiffer words what changed in a row. It goes by the row's JSON, so that
// it uses the schema's names and no field can be forgotten.
type fieldDiffer[T core.Link | core.Address | core.Neighbor | core.Route] struct {
	encoder *modeljson.Encoder[T]
}

// describe returns such as "mtu 1500 -> 9000, flags +up".
func (f *fieldDiffer[T]) describe(delta core.Delta[T]) string {
	fields := delta.Fields()
	if len(fields) == 0 {
		return ""
	}
	before, after := f.members(delta.Old), f.members(delta.New)
	var parts []string
	for _, field := range fields {
		// An index says nothing more than the name beside it.
		if named, isIndex := strings.CutSuffix(field, "_index"); isIndex && slices.Contains(fields, named) {
			continue
		}
		old, now := values{}, values{}
		old.add(field, before[field])
		now.add(field, after[field])
		paths := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(now))
		slices.Sort(paths)
		for _, path := range slices.Compact(paths) {
			if !slices.Equal(old[path].items, now[path].items) && !strings.HasSuffix(path, "_timer") {
				parts = append(parts, path+" "+difference(old[path], now[path]))
			}
		}
	}
	return cmp.Or(strings.Join(parts, ", "), strings.Join(fields, ", ")+" changed")
}

func (f *fieldDiffer[T]) members(row *T) map[string]any {
	if f.encoder == nil {
		f.encoder = new(modeljson.NewEncoder[T]())
	}
	decoder := json.NewDecoder(bytes.NewReader(f.encoder.Append(nil, row)))
	decoder.UseNumber()
	var members map[string]any
	_ = decoder.Decode(&members) // it was just encoded
	return members
}

// values holds the leaves of a JSON value by their paths, such as "details.kind.stp_state".
type values map[string]value

type value struct {
	items []string
	isSet bool
}

func (v values) add(path string, node any) {
	switch node := node.(type) {
	case nil:
	case map[string]any:
		if name, named := node["name"].(string); named { // a setting, or a port with settings
			path += "." + escape.Decode(name)
			if len(node) == 1 {
				v.add(path, "0")
			}
		}
		for key, member := range node {
			switch key {
			case "name":
			case "number", "text", "settings":
				v.add(path, member)
			default:
				v.add(path+"."+key, member)
			}
		}
	case []any:
		for i, item := range node {
			switch item := item.(type) {
			case map[string]any:
				if item["name"] == nil {
					v.add(fmt.Sprintf("%s[%d]", path, i), item)
				} else {
					v.add(path, item)
				}
			default:
				v[path] = value{append(v[path].items, escape.Decode(fmt.Sprint(item))), true}
			}
		}
	default:
		v[path] = value{items: append(v[path].items, escape.Decode(fmt.Sprint(node)))}
	}
}

func difference(old, now value) string {
	if old.isSet || now.isSet {
		if moves := append(absent("+", now.items, old.items), absent("-", old.items, now.items)...); len(moves) > 0 {
			return strings.Join(moves, " ")
		}
	}
	return cmp.Or(strings.Join(old.items, ","), "none") + " -> " + cmp.Or(strings.Join(now.items, ","), "none")
}

// absent marks the items that others lacks.
func absent(mark string, items, others []string) []string {
	others = slices.Sorted(slices.Values(others))
	var marked []string
	for _, item := range items {
		if _, found := slices.BinarySearch(others, item); !found {
			marked = append(marked, mark+item)
		}
	}
	return marked
}
