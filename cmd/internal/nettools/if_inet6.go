package nettools

import (
	"context"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// IfInet6 is not implemented, so every command line goes to the system's tool.
func IfInet6(context.Context, *cli.Env, []string) error { return cli.NotNative("if_inet6") }
