// Package multicall is the ifkit program: it picks a dialect by the name that
// it was called by, or by its first argument. It is not public API, and is a
// package only so that the live test suite can carry the program inside it.
package multicall

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/native"
	"github.com/ifkit/ifkit/internal/tuning"
)

// Main runs the process's command line and exits.
func Main() {
	tuning.ForCommand()
	ctx, env := context.Background(), cli.NewEnv(os.Stdin, os.Stdout, os.Stderr)
	tool, linked := toolNamed(filepath.Base(os.Args[0]))
	if !linked {
		os.Exit(Run(ctx, env, os.Args[1:]))
	}
	os.Exit(runLink(ctx, env, tool, os.Args[1:]))
}

// Run runs "ifkit ARGS" and returns its exit status. It never hands over.
func Run(ctx context.Context, env *cli.Env, args []string) int {
	defer env.Close()
	if style := env.Getenv(cli.StyleVariable); style != "" {
		if err := env.SetStyle(style); err != nil {
			return finish(env, "ifkit", badStyle(style, err), "")
		}
	}
	const remedy = "use the system's tool, or a link made by \"ifkit install-links\""
	if len(args) > 0 {
		// A classic tool does not pay for building the native commands.
		if tool, ok := toolNamed(args[0]); ok {
			return finish(env, "ifkit "+tool.Name, tool.Run(ctx, env, args[1:]), remedy)
		}
	}
	tuning.ExpectMuch()
	return finish(env, "ifkit", native.Run(ctx, env, tools(), args), remedy)
}

// The statuses of ifkit's own failures.
const (
	statusFailed  = 1
	statusRefused = 2
)

// finish sends the last output and reports how the command ended. The remedy
// says how to get what ifkit refuses or does not show.
func finish(env *cli.Env, program string, err error, remedy string) int {
	_, refused := errors.AsType[*cli.NotNativeError](err)
	if refused && env.Untouched() {
		env.Out.Discard()
	}
	status := 0
	outErr := env.Out.Flush()
	if exit, ok := errors.AsType[*cli.ExitError](err); ok {
		env.Warnf("%s", exit.Message)
		status = exit.Status
	} else if err != nil && (outErr == nil || !errors.Is(err, outErr)) {
		env.Warnf("%s: %v\n", program, err)
		status = statusFailed
		if refused {
			env.Warnf("%s: %s; --help lists what is native\n", program, remedy)
			status = statusRefused
		}
	}
	for _, what := range env.Omitted() {
		env.Warnf("%s: not shown: %s\n", program, what)
		status = max(status, statusFailed)
	}
	if len(env.Omitted()) > 0 {
		env.Warnf("%s: to see it, %s\n", program, remedy)
	}
	if outErr != nil {
		if !errors.Is(outErr, syscall.EPIPE) {
			env.Warnf("%s: %v\n", program, outErr)
		}
		status = max(status, statusFailed)
	}
	return status
}
