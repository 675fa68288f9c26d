package ip

import "github.com/ifkit/ifkit/cmd/internal/cli"

// parseAddress is not implemented, so the command goes to the system's tool.
func parseAddress(*args) (plan, error) { return plan{}, cli.NotNative("address") }
