// Package schematest holds output to docs/schema.json, for tests.
package schematest

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/ifkit/ifkit/docs"
)

// Check validates an object, an array or JSON lines against the schema as a
// whole, and each row against one of its definitions. There must be a row.
func Check(definition, output string) error {
	const name = "urn:ifkit:schema"
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(docs.Schema))
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := errors.Join(err, compiler.AddResource(name, document)); err != nil {
		return err
	}
	whole, wholeErr := compiler.Compile(name)
	one, oneErr := compiler.Compile(name + "#/$defs/" + definition)
	if err := errors.Join(wholeErr, oneErr); err != nil {
		return err
	}
	decoder, checked := json.NewDecoder(strings.NewReader(output)), 0
	for decoder.UseNumber(); decoder.More(); {
		var value any
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		rows, isArray := value.([]any)
		if !isArray {
			rows = []any{value}
		}
		for _, row := range rows {
			if err := one.Validate(row); err != nil {
				return err
			}
			checked++
		}
		if err := whole.Validate(value); err != nil {
			return err
		}
	}
	if checked == 0 {
		return errors.New("there is no row to check")
	}
	return nil
}
