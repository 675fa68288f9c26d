package exporter

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/core"
)

// ethtoolCommand is struct ethtool_cmd. Its successor takes two calls, and tells
// no more of speed and duplex.
type ethtoolCommand struct {
	command   uint32
	_         [2]uint32
	speedLow  uint16
	duplex    uint8
	_         [13]uint8
	speedHigh uint16
	_         [14]uint8
}

// ethtoolRequest is struct ifreq, with its union as a pointer.
type ethtoolRequest struct {
	name [unix.IFNAMSIZ]byte
	data *ethtoolCommand
	_    [24]byte
}

// ReadModes asks the driver of each link that is switched on, as sysfs does.
// Routing netlink does not carry these two.
func ReadModes(namespace *namespaces.Namespace, links []*core.Link) map[int]Mode {
	socket, err := namespace.Socket()
	if err != nil {
		return nil // like a driver that does not tell
	}
	defer func() { _ = unix.Close(socket) }()
	modes := make(map[int]Mode, len(links))
	answer, request := new(ethtoolCommand), new(ethtoolRequest)
	for _, link := range links {
		if link.Flags&core.LinkUp == 0 {
			continue
		}
		*answer, *request = ethtoolCommand{command: unix.ETHTOOL_GSET}, ethtoolRequest{data: answer}
		copy(request.name[:unix.IFNAMSIZ-1], link.Name)
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(socket), unix.SIOCETHTOOL, uintptr(unsafe.Pointer(request)))
		if errno == 0 {
			modes[link.Index] = Mode{int32(answer.speedHigh)<<16 | int32(answer.speedLow), duplexWord(answer.duplex)}
		}
	}
	return modes
}

func duplexWord(duplex uint8) string {
	const half, full = 0, 1 // DUPLEX_HALF, DUPLEX_FULL
	switch duplex {
	case half:
		return "half"
	case full:
		return "full"
	}
	return "unknown"
}
