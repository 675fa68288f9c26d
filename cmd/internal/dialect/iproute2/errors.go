package iproute2

import (
	"errors"
	"fmt"
	"strings"
	"syscall"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

// The statuses of ip.
const (
	statusFailed  = 1
	statusRefused = 2 // by the kernel
	statusUsage   = 255
)

// commandFailure ends one command: a batch names its line, and goes on under
// -force. A bare cli.ExitError ends the whole batch at once, as in ip.
type commandFailure struct{ exit cli.ExitError }

func (f *commandFailure) Error() string { return f.exit.Error() }
func (f *commandFailure) Unwrap() error { return &f.exit }

func failf(status int, format string, values ...any) error {
	return &commandFailure{cli.ExitError{Status: status, Message: fmt.Sprintf(format, values...)}}
}

func wrongArgument(word, why string) error {
	return cli.Exitf(statusUsage, "Error: argument \"%s\" is wrong: %s\n", word, why)
}

func noDevice(name string) error {
	return failf(statusFailed, "Cannot find device \"%s\"\n", name)
}

// kernelError words a kernel's refusal as ip does. Any other error, or nil, is
// returned as it is.
func kernelError(err error) error {
	errno, refused := errors.AsType[syscall.Errno](err)
	if !refused {
		return err
	}
	if described, ok := errors.AsType[*core.Error](err); ok && described.Reason != "" {
		return failf(statusRefused, "Error: %s.\n", strings.TrimSuffix(described.Reason, "."))
	}
	return failf(statusRefused, "RTNETLINK answers: %s\n", cli.Strerror(errno))
}
