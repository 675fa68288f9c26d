//go:build linux || freebsd

package systool

import (
	"runtime"
	_ "unsafe" // for go:linkname
)

// A program inherits which signals are ignored and blocked. Go's runtime changes
// both before main starts, so the tool would get neither, and no API tells what
// they were. The runtime does keep them, in two variables without initial data.
// Defining those names here, with data and room to spare, makes the linker share
// them. If a later Go renames them, these keep their zeros, which mean "as by
// default", and TestHandoverKeepsSignalsAndDescriptors fails.

// inheritedHandlers has the handler of each signal, by its number.
//
//go:linkname inheritedHandlers runtime.fwdSig
var inheritedHandlers = [256]uintptr{255: 1}

// inheritedMask starts with the kernel's sigset_t.
//
//go:linkname inheritedMask runtime.initSigmask
var inheritedMask = [8]uint64{7: 1}

// ignore is SIG_IGN.
const ignore = 1

// restoreSignals leaves the calling thread as the process started, ready to exec.
func restoreSignals() {
	const mostSignals = 128
	for signal, handler := range inheritedHandlers[:mostSignals+1] {
		if handler == ignore {
			ignoreSignal(signal)
		}
	}
	// The runtime blocks nothing of its own accord, and locking starts a thread.
	if inheritedMask[0]|inheritedMask[1] != 0 {
		runtime.LockOSThread() // the mask is the thread's
		setSignalMask(&inheritedMask)
	}
}
