package ip

import "github.com/ifkit/ifkit/cmd/internal/cli"

// parseRoute is not implemented, so the command goes to the system's tool.
func parseRoute(*args) (plan, error) { return plan{}, cli.NotNative("route") }
