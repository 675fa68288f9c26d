package ifkittest

import (
	"errors"
	"io/fs"
	"syscall"

	"github.com/ifkit/ifkit/core"
)

// refusal is an error as ifkit gives it on Linux: it matches the error number,
// and the portable error that the number means.
type refusal struct {
	number syscall.Errno
	means  error
	reason string
}

func (r refusal) Error() string { return r.number.Error() }

func (r refusal) Unwrap() error { return r.number }

func (r refusal) Is(target error) bool { return target == r.means }

func (r refusal) because(reason string) refusal {
	r.reason = reason
	return r
}

var (
	errExists      = refusal{number: syscall.EEXIST, means: fs.ErrExist}
	errNoEntry     = refusal{number: syscall.ENOENT, means: fs.ErrNotExist}
	errNoDevice    = refusal{number: syscall.ENODEV, means: fs.ErrNotExist}
	errNoRoute     = refusal{number: syscall.ESRCH, means: fs.ErrNotExist}
	errNoAddress   = refusal{number: syscall.EADDRNOTAVAIL, means: fs.ErrNotExist}
	errInvalid     = refusal{number: syscall.EINVAL, means: fs.ErrInvalid}
	errUnsupported = refusal{number: syscall.EOPNOTSUPP, means: errors.ErrUnsupported}
	errUnreachable = refusal{number: syscall.ENETUNREACH}
	errNoHost      = refusal{number: syscall.EHOSTUNREACH}
	errLinkDown    = refusal{number: syscall.ENETDOWN}
	errLoop        = refusal{number: syscall.ELOOP}
	errRange       = refusal{number: syscall.ERANGE}
)

// checkMode holds a write to its mode.
func checkMode(mode core.PutMode, exists bool) error {
	switch {
	case mode == core.Create && exists:
		return errExists
	case mode == core.Update && !exists:
		return errNoEntry
	}
	return nil
}
