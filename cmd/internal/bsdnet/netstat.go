package bsdnet

import (
	"context"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// Netstat is not implemented, so every command line goes to the system's tool.
func Netstat(context.Context, *cli.Env, []string) error { return cli.NotNative("netstat") }
