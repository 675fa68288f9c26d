package jail

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Attach moves the whole process into the jail with that name or number, for
// good. Its root directory becomes the jail's.
func Attach(name string) error {
	key, value := []byte("name\x00"), []byte(name+"\x00")
	if number, err := strconv.ParseUint(name, 10, 31); err == nil {
		key, value = []byte("jid\x00"), binary.NativeEndian.AppendUint32(nil, uint32(number))
	}
	query := [2]unix.Iovec{{Base: &key[0]}, {Base: &value[0]}}
	query[0].SetLen(len(key))
	query[1].SetLen(len(value))
	id, _, errno := unix.Syscall(unix.SYS_JAIL_GET, uintptr(unsafe.Pointer(&query[0])), uintptr(len(query)), 0)
	if errno == 0 {
		_, _, errno = unix.Syscall(unix.SYS_JAIL_ATTACH, id, 0, 0)
	}
	switch {
	case errno == 0:
		return unix.Chdir("/")
	case errors.Is(errno, unix.ENOENT):
		return fmt.Errorf("no jail %q", name)
	}
	return fmt.Errorf("enter jail %q: %w", name, errno)
}
