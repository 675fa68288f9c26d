package bsdneigh

import (
	"context"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// ARP is not implemented, so every command line goes to the system's tool.
func ARP(context.Context, *cli.Env, []string) error { return cli.NotNative("arp") }
