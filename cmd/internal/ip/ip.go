package ip

import (
	"context"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// Run is not implemented, so every command line goes to the system's tool.
func Run(context.Context, *cli.Env, []string) error { return cli.NotNative("ip") }
