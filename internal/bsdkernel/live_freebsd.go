package bsdkernel

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/cpu"
	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/internal/tuning"
)

type live struct {
	abi ABI

	mu      sync.RWMutex
	sockets map[int]int // by family
}

// Open returns the running kernel.
func Open() (Kernel, error) {
	const pointerSize = int(unsafe.Sizeof(uintptr(0)))
	k := &live{abi: ABI{WordSize: pointerSize, PointerSize: pointerSize, BigEndian: cpu.IsBigEndian}}
	if pointerSize == 4 {
		// hw.machine_arch tells a 32-bit process what it wants to hear. This
		// list starts with the kernel's own architecture.
		architectures, err := unix.Sysctl("kern.supported_archs")
		if err != nil {
			return nil, fmt.Errorf("read kern.supported_archs: %w", asErrno(err))
		}
		if native, _, _ := strings.Cut(architectures, " "); strings.Contains(native, "64") {
			k.abi.WordSize = 8
		}
	}
	return k, nil
}

func asErrno(err error) error {
	if number, ok := errors.AsType[unix.Errno](err); ok {
		return verdict(number)
	}
	return err
}

func verdict(number unix.Errno) error {
	if number == 0 {
		return nil
	}
	return Errno(number)
}

func (k *live) ABI() ABI { return k.abi }

func (*live) Clock() Clock {
	var uptime unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &uptime) // fails only for an unknown clock
	seconds, _ := uptime.Unix()
	return Clock{Uptime: seconds, Unix: time.Now().Unix()}
}

func (*live) Sysctl(mib []int32, into []byte) (int, error) { return sysctl(mib, into, nil) }

func (*live) SysctlByName(name string, into []byte) (int, error) {
	return sysctlByName(name, into, nil)
}

func (*live) SetSysctl(name string, value []byte) error {
	_, err := sysctlByName(name, nil, value)
	return err
}

func sysctlByName(name string, into, value []byte) (int, error) {
	var mib [unix.CTL_MAXNAME + 2]int32
	nameToMIB := []int32{0, 3}
	n, err := sysctl(nameToMIB, unsafe.Slice((*byte)(unsafe.Pointer(&mib)), 4*unix.CTL_MAXNAME), []byte(name))
	if err != nil {
		return 0, err
	}
	return sysctl(mib[:n/4], into, value)
}

func sysctl(mib []int32, into, value []byte) (int, error) {
	length := uintptr(len(into))
	_, _, errno := unix.Syscall6(unix.SYS___SYSCTL,
		uintptr(unsafe.Pointer(unsafe.SliceData(mib))), uintptr(len(mib)),
		uintptr(unsafe.Pointer(unsafe.SliceData(into))), uintptr(unsafe.Pointer(&length)),
		uintptr(unsafe.Pointer(unsafe.SliceData(value))), uintptr(len(value)))
	return int(length), verdict(errno)
}

func (k *live) Ioctl(call Ioctl) error {
	if size := int(call.Request >> 16 & 0x1fff); len(call.Arg) != size || size == 0 {
		return fmt.Errorf("ioctl %#x takes %d bytes, not %d", call.Request, size, len(call.Arg))
	}
	family := max(call.Family, AFLocal)
	if err := k.openSocket(family); err != nil {
		return err
	}
	k.mu.RLock()
	defer k.mu.RUnlock()
	socket, open := k.sockets[family]
	if !open {
		return EBADF
	}
	if len(call.Buffer) > 0 {
		var pinner runtime.Pinner
		pinner.Pin(&call.Buffer[0])
		defer pinner.Unpin()
		pointer := call.Arg[call.PointerAt:][:k.abi.PointerSize]
		k.abi.PutUint(pointer, len(pointer), uint64(uintptr(unsafe.Pointer(&call.Buffer[0]))))
		defer clear(pointer)
		if call.InnerOffset != 0 {
			inner := call.Buffer[call.InnerAt:][:k.abi.WordSize]
			k.abi.PutUint(inner, len(inner), uint64(uintptr(unsafe.Pointer(&call.Buffer[0])))+uint64(call.InnerOffset))
			defer clear(inner)
		}
	}
	return ioctl(socket, call)
}

// ioctl keeps its processor during a command's brief request. The scheduler would
// take it away during many of them, and getting it back costs two thread switches.
func ioctl(socket int, call Ioctl) error {
	var errno unix.Errno
	if call.Brief && tuning.OwnsProcess() {
		_, _, errno = unix.RawSyscall(unix.SYS_IOCTL, uintptr(socket), uintptr(call.Request), uintptr(unsafe.Pointer(&call.Arg[0])))
	} else {
		_, _, errno = unix.Syscall(unix.SYS_IOCTL, uintptr(socket), uintptr(call.Request), uintptr(unsafe.Pointer(&call.Arg[0])))
	}
	return verdict(errno)
}

func (k *live) openSocket(family int) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if _, open := k.sockets[family]; open {
		return nil
	}
	socket, err := unix.Socket(family, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return asErrno(err)
	}
	if k.sockets == nil {
		k.sockets = map[int]int{}
	}
	k.sockets[family] = socket
	return nil
}

func (k *live) Close() error {
	k.mu.Lock()
	defer k.mu.Unlock()
	var err error
	for _, socket := range k.sockets {
		err = errors.Join(err, asErrno(unix.Close(socket)))
	}
	k.sockets = nil
	return err
}
