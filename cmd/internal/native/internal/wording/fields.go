package wording

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/internal/escape"
)

// describeFields returns such as "mtu 1500 -> 9000, flags +up". It goes by the
// rows' JSON, so that it uses the schema's names and no field can be forgotten.
func describeFields(fields []string, oldJSON, newJSON []byte) string {
	before, after := members(oldJSON), members(newJSON)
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
			port := cmp.Or(old[path].port, now[path].port)
			portCameOrWent := port != "" && old[port].isPort != now[port].isPort
			if !portCameOrWent && !slices.Equal(old[path].items, now[path].items) {
				parts = append(parts, path+" "+difference(old[path], now[path]))
			}
		}
	}
	return cmp.Or(strings.Join(parts, ", "), strings.Join(fields, ", ")+" changed")
}

func members(row []byte) map[string]any {
	decoder := json.NewDecoder(bytes.NewReader(row))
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
	// isPort marks the path of a bridge's or a lagg's member, and port is that
	// path on each of the member's settings.
	isPort bool
	port   string
}

// The lists whose items are worded whole.
const (
	portsPath = "details.members"
	vlansPath = "details.vlans"
	groupPath = "group"
)

func (v values) add(path string, node any) {
	switch node := node.(type) {
	case nil:
	case map[string]any:
		v.addObject(path, node)
	case []any:
		for i, item := range node {
			object, isObject := item.(map[string]any)
			switch {
			case !isObject:
				v.addToSet(path, fmt.Sprint(item))
			case path == vlansPath:
				v.addToSet(path, fmt.Sprint(object["first"])+when(object["last"] != object["first"], fmt.Sprint("-", object["last"]))+
					when(object["default"] != nil, "/default")+when(object["untagged"] != nil, "/untagged"))
			case path == groupPath:
				v.addToSet(path, fmt.Sprint(object["id"])+when(object["weight"] != json.Number("1"), fmt.Sprint(",", object["weight"])))
			case path == portsPath:
				v.addPort(object)
			case object["name"] == nil:
				v.add(fmt.Sprintf("%s[%d]", path, i), object)
			default:
				v.add(path, object)
			}
		}
	default:
		v[path] = value{items: append(v[path].items, escape.Decode(fmt.Sprint(node)))}
	}
}

func (v values) addObject(path string, object map[string]any) {
	if name, isSetting := object["name"].(string); isSetting {
		path += "." + escape.Decode(name)
		if len(object) == 1 {
			v.add(path, "0")
		}
	}
	for key, member := range object {
		switch key {
		case "name":
		case "number", "text", "settings":
			v.add(path, member)
		default:
			v.add(path+"."+key, member)
		}
	}
}

func (v values) addPort(port map[string]any) {
	name := fmt.Sprint(port["name"])
	path := portsPath + "." + escape.Decode(name)
	v.addToSet(portsPath, name)
	settings := values{}
	settings.add(path, port["settings"])
	for settingPath, setting := range settings {
		setting.port = path
		v[settingPath] = setting
	}
	v[path] = value{isPort: true}
}

func (v values) addToSet(path, item string) {
	v[path] = value{items: append(v[path].items, escape.Decode(item)), isSet: true}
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
