package systool

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// These calls fail only for a signal that could not have been inherited so.

func ignoreSignal(signal int) {
	action := [8]uintptr{ignore} // struct sigaction starts with its handler
	_, _, _ = unix.RawSyscall(unix.SYS_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&action)), 0)
}

func setSignalMask(mask *[8]uint64) {
	const setMask = 3 // SIG_SETMASK
	_, _, _ = unix.RawSyscall(unix.SYS_SIGPROCMASK, setMask, uintptr(unsafe.Pointer(mask)), 0)
}
