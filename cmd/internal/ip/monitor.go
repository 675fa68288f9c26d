package ip

import "github.com/ifkit/ifkit/cmd/internal/cli"

// parseMonitor is not implemented, so the command goes to the system's tool.
func parseMonitor(*args) (plan, error) { return plan{}, cli.NotNative("monitor") }
