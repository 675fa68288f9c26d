package bsdnet

import (
	"context"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// Ifconfig is not implemented, so every command line goes to the system's tool.
func Ifconfig(context.Context, *cli.Env, []string) error { return cli.NotNative("ifconfig") }
