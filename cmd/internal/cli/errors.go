package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// ExitError ends a command with the real tool's own message and status. Any
// other error is printed after the tool's name, with status 1.
type ExitError struct {
	Status  int
	Message string // written to stderr as it is
}

func (e *ExitError) Error() string {
	return fmt.Sprintf("status %d: %s", e.Status, strings.TrimSpace(e.Message))
}

// Exit ends a command with a status and no message.
func Exit(status int) error { return &ExitError{Status: status} }

// Exitf ends a command with a status and a message. It adds no newline.
func Exitf(status int, format string, args ...any) error {
	return &ExitError{status, fmt.Sprintf(format, args...)}
}

// NotNativeError is a command line that ifkit does not fully understand. It is
// refused, or handed to the system's own tool.
type NotNativeError struct {
	Word string
	// Command is where the word stood, such as "ip link set", if that is known.
	Command string
}

func (e *NotNativeError) Error() string {
	if e.Command == "" {
		return fmt.Sprintf("%q is not supported", e.Word)
	}
	return fmt.Sprintf("%q is not supported in %q", e.Word, e.Command)
}

// NotNative names the word that is not understood. Return it, wrapped or not,
// before the first change or output.
func NotNative(word string) error { return &NotNativeError{Word: word} }

// SyntaxError is a command line that the real tool rejects, as far as ifkit
// knows. The system's tool may know better, so it is handed over if it can be.
// Otherwise Err ends the command.
type SyntaxError struct{ Err error }

func (e *SyntaxError) Error() string { return e.Err.Error() }
func (e *SyntaxError) Unwrap() error { return e.Err }

// Syntax marks err, usually from Exitf, as a SyntaxError. Nil stays nil.
func Syntax(err error) error {
	if err == nil {
		return nil
	}
	return &SyntaxError{err}
}

// Declined reports whether ifkit itself turned a command or a change down,
// before a kernel saw it.
func Declined(err error) bool {
	if _, notNative := errors.AsType[*NotNativeError](err); notNative {
		return true
	}
	_, fromLinux := errors.AsType[syscall.Errno](err)
	_, fromFreeBSD := errors.AsType[bsdkernel.Errno](err)
	return !fromLinux && !fromFreeBSD && (errors.Is(err, errors.ErrUnsupported) || errors.Is(err, fs.ErrInvalid))
}

// Strerror words the innermost cause of err as C's strerror does.
func Strerror(err error) string {
	for inner := err; inner != nil; inner = errors.Unwrap(inner) {
		err = inner
	}
	text := err.Error()
	if text == "" {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
