// Replay runs an ifkit command through the FreeBSD backend on a recording:
//
//	go run ./cmd/internal/tools/replay DIR ARGS…
package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/ifkit/ifkit"
	freebsd "github.com/ifkit/ifkit/backend_freebsd"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/cmd/multicall"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/testkit/bsdreplay"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: replay DIR ARGS…")
		os.Exit(2)
	}
	recording, err := bsdreplay.Load(os.Args[1])
	if err != nil {
		fmt.Fprintln(os.Stderr, "replay:", err)
		os.Exit(2)
	}
	args := os.Args[2:]
	env := cli.NewEnv(os.Stdin, os.Stdout, os.Stderr)
	env.FreeBSD = wordingOf(recording)
	os.Exit(run(env, recording.Kernel(recording.Find(args)), args))
}

// wordingOf is that of a drop-in link on the recorded release.
func wordingOf(recording *bsdreplay.Recording) profile.Profile {
	if recording.Info.Version < bsdkernel.Release14 {
		return profile.FreeBSD(profile.OldestFreeBSD)
	}
	return profile.FreeBSD(profile.Version(recording.Info.Version / 1000))
}

func run(env *cli.Env, kernel bsdkernel.Kernel, args []string) int {
	env.Options = []ifkit.Option{backend.Use(freebsd.New(kernel))}
	env.Now = func() time.Time { return kernel.Clock().Time() }
	return multicall.Run(context.Background(), env, args)
}
