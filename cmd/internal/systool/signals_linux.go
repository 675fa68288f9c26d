package systool

import (
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// signalLayout is the size of sigset_t, and the word of struct sigaction that
// holds the handler.
func signalLayout() (setSize uintptr, handlerAt int) {
	if strings.HasPrefix(runtime.GOARCH, "mips") {
		return 16, 1
	}
	return 8, 0
}

// These calls fail only for a signal that could not have been inherited so.

func ignoreSignal(signal int) {
	setSize, handlerAt := signalLayout()
	var action [8]uintptr
	action[handlerAt] = ignore
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&action)), 0, setSize, 0, 0)
}

func setSignalMask(mask *[8]uint64) {
	setSize, _ := signalLayout()
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGPROCMASK, unix.SIG_SETMASK, uintptr(unsafe.Pointer(mask)), 0, setSize, 0, 0)
}
