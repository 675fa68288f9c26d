package applylock

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// identify tells apart jails that share a root directory. A process cannot learn
// the number of its own jail, but each jail has a processor set of its own.
func identify(string) uint64 {
	const levelRoot, whichProcess, self = 1, 2, ^uintptr(0) // CPU_LEVEL_ROOT, CPU_WHICH_PID, -1
	var set uint32
	// The ID has 64 bits, and so may take two arguments. If the call fails, all jails share one lock.
	if unsafe.Sizeof(self) == 4 {
		_, _, _ = unix.Syscall6(unix.SYS_CPUSET_GETID, levelRoot, whichProcess, self, self, uintptr(unsafe.Pointer(&set)), 0)
	} else {
		_, _, _ = unix.Syscall6(unix.SYS_CPUSET_GETID, levelRoot, whichProcess, self, uintptr(unsafe.Pointer(&set)), 0, 0)
	}
	return uint64(set)
}
