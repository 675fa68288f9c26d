package ip

import "github.com/ifkit/ifkit/cmd/internal/cli"

// parseNeighbor is not implemented, so the command goes to the system's tool.
func parseNeighbor(*args) (plan, error) { return plan{}, cli.NotNative("neigh") }
