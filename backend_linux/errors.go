//go:build linux

package linux

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
)

// refusal is the kernel's answer that a request failed.
type refusal struct {
	errno  unix.Errno
	reason string
}

func (r refusal) Error() string { return r.errno.Error() }

func (r refusal) Unwrap() error { return r.errno }

// Is adds the numbers by which rtnetlink says that there is no such link,
// route or address.
func (r refusal) Is(target error) bool {
	return target == fs.ErrNotExist && (r.errno == unix.ENODEV || r.errno == unix.ESRCH || r.errno == unix.EADDRNOTAVAIL)
}

// statusOf is nil for an acknowledgement, and for the end of a whole dump.
func statusOf(m wire.Message) error {
	errno, reason, err := wire.NativeOrder().Status(m)
	if err != nil || errno == 0 {
		return err
	}
	return refusal{unix.Errno(errno), reason}
}

// describe says what was being done when err came.
func describe(op, object string, err error) error {
	if err == nil || err == core.ErrInterrupted {
		return err
	}
	refused, _ := errors.AsType[refusal](err)
	return &core.Error{Op: op, Object: object, Reason: refused.reason, Err: err}
}
