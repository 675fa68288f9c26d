// Package native is ifkit's own commands.
package native

import (
	"context"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// Run is not implemented.
func Run(context.Context, *cli.Env, []cli.Tool, []string) error { return cli.NotNative("ifkit") }
