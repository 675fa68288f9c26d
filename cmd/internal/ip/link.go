package ip

import "github.com/ifkit/ifkit/cmd/internal/cli"

// parseLink is not implemented, so the command goes to the system's tool.
func parseLink(*args) (plan, error) { return plan{}, cli.NotNative("link") }
