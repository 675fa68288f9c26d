package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// schemaFacts lists what a reader of the JSON can rely on: that each field
// exists, and each keyword that constrains it.
func schemaFacts(path string) ([]string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var schema any
	if err := json.Unmarshal(text, &schema); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return factsAt("#", schema), nil
}

func factsAt(pointer string, schema any) []string {
	keywords, ok := schema.(map[string]any)
	if !ok {
		return []string{pointer + " is " + compact(schema)}
	}
	facts := []string{pointer + " exists"}
	for keyword, value := range keywords {
		inner := pointer + "/" + keyword
		members, _ := value.(map[string]any)
		elements, _ := value.([]any)
		switch keyword {
		case "title", "description", "examples", "deprecated", "$comment":
		case "properties", "patternProperties", "$defs":
			for name, member := range members {
				facts = append(facts, factsAt(inner+"/"+name, member)...)
			}
		case "items", "additionalProperties", "propertyNames", "if", "then", "else":
			facts = append(facts, factsAt(inner, value)...)
		case "allOf", "anyOf", "oneOf", "prefixItems": // By position: add at the end.
			for i, element := range elements {
				facts = append(facts, factsAt(inner+"/"+strconv.Itoa(i), element)...)
			}
		case "enum", "required":
			for _, element := range elements {
				facts = append(facts, inner+" has "+compact(element))
			}
		default: // One fact, so that a type can neither widen nor narrow.
			if keyword == "type" {
				slices.SortFunc(elements, func(a, b any) int { return strings.Compare(compact(a), compact(b)) })
			}
			facts = append(facts, inner+" is "+compact(value))
		}
	}
	return facts
}

func compact(value any) string {
	text, _ := json.Marshal(value) // It came from JSON.
	return string(text)
}
