//go:build linux

package linux

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
)

// refusal is the kernel's answer that a request failed.
type refusal struct {
	errno  unix.Errno
	reason string
	// request is the type of the message, on which a number's meaning depends.
	request uint16
}

func (r refusal) Error() string { return r.errno.Error() }

func (r refusal) Unwrap() error { return r.errno }

// Is adds what rtnetlink means by its numbers.
func (r refusal) Is(target error) bool {
	const operation, get = 3, 2 // the types come in fours: new, delete, get, set
	reading := r.request&operation == get
	switch target {
	case fs.ErrNotExist:
		return r.errno == unix.ENODEV || r.errno == unix.ESRCH || r.errno == unix.EADDRNOTAVAIL
	case fs.ErrInvalid:
		badHardwareAddr := r.errno == unix.EADDRNOTAVAIL && (r.request == unix.RTM_NEWLINK || r.request == unix.RTM_SETLINK)
		return badHardwareAddr || !reading && (r.errno == unix.EINVAL || r.errno == unix.ERANGE)
	case errors.ErrUnsupported:
		return r.errno == unix.EAFNOSUPPORT || r.errno == unix.EPFNOSUPPORT || r.errno == unix.EPROTONOSUPPORT
	}
	return false
}

// verdictOf reads an acknowledgement, or the end of a dump.
func verdictOf(m netlink.Message, request uint16) (warning string, err error) {
	errno, reason, err := netlink.NativeOrder().Status(m)
	if err != nil || errno == 0 {
		return reason, err
	}
	if unix.Errno(errno) == unix.EMSGSIZE && reason == "" && request == unix.RTM_GETROUTE {
		reason = "a route is too large for the kernel to list"
	}
	return "", refusal{unix.Errno(errno), reason, request}
}

// statusOf is verdictOf without the warning.
func statusOf(m netlink.Message, request uint16) error {
	_, err := verdictOf(m, request)
	return err
}

// describe says what was being done when err came.
func describe(op, object string, err error) error {
	if err == nil || err == core.ErrInterrupted {
		return err
	}
	refused, _ := errors.AsType[refusal](err)
	return &core.Error{Op: op, Object: object, Reason: refused.reason, Err: err}
}
