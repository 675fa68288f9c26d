package nettools

import (
	"context"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// Route is not implemented, so every command line goes to the system's tool.
func Route(context.Context, *cli.Env, []string) error { return cli.NotNative("route") }
