// Package docs carries the JSON Schema into tests that run away from the source tree.
package docs

import _ "embed"

// Schema is schema.json.
//
//go:embed schema.json
var Schema string
