package bsdneigh

import (
	"context"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// NDP is not implemented, so every command line goes to the system's tool.
func NDP(context.Context, *cli.Env, []string) error { return cli.NotNative("ndp") }
