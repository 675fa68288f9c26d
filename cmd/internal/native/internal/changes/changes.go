// Package changes is the former name of package wording.
package changes

import "github.com/ifkit/ifkit/cmd/internal/native/internal/wording"

// Describer is wording.Describer.
type Describer = wording.Describer
