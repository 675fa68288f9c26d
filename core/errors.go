package core

import "errors"

// ErrInterrupted ends a listing during which the table changed. All that the
// kernel sent has been delivered, but a row may be missing or repeated.
var ErrInterrupted = errors.New("dump was interrupted and may be inconsistent")

// Error is a failed request to a kernel. With [errors.Is] it matches the
// system's error number, and fs.ErrNotExist, fs.ErrExist, fs.ErrPermission or
// [errors.ErrUnsupported] where that number means so.
type Error struct {
	Op     string // such as "list links"
	Object string // what the request was about; may be empty
	Reason string // the kernel's own explanation; may be empty
	Err    error
}

func (e *Error) Error() string {
	text := e.Op
	if e.Object != "" {
		text += " " + e.Object
	}
	text += ": " + e.Err.Error()
	if e.Reason != "" {
		text += " (" + e.Reason + ")"
	}
	return text
}

func (e *Error) Unwrap() error { return e.Err }

// ChangeError says which of several changes failed.
type ChangeError struct {
	Position int // in the list of changes, from 0
	Err      error
}

func (e *ChangeError) Error() string { return e.Err.Error() }

func (e *ChangeError) Unwrap() error { return e.Err }
