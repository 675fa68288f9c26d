//go:build !linux

package systool

import "context"

// ColorsTerminal is false: only Linux has an iproute2 to ask.
func (t *Tool) ColorsTerminal(context.Context) (bool, error) { return false, nil }
