package live

import (
	"errors"
	"fmt"
	"testing"

	"golang.org/x/sys/unix"
)

func setTapType(name string, hardware int) error {
	fd, err := unix.Open("/dev/net/tun", unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	request, err := unix.NewIfreq(name)
	if err == nil {
		request.SetUint16(unix.IFF_TAP | unix.IFF_NO_PI)
		err = errors.Join(unix.IoctlIfreq(fd, unix.TUNSETIFF, request), unix.IoctlSetInt(fd, unix.TUNSETLINK, hardware))
	}
	return errors.Join(err, unix.Close(fd))
}

// A tap can claim to be any hardware, so no driver is needed.
func TestNettoolsHardwareTypes(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	for _, hardware := range []int{0, 1, 3, 6, 7, 24, 27, 32, 256, 257, 258, 259, 264, 270, 271, 280, 512, 513, 516, 768, 770, 772, 774, 776, 780, 782, 800, 801} {
		name := fmt.Sprint("hw", hardware)
		h.sh(t, "ip tuntap add "+name+" mode tap", "ip link set "+name+" address 88:98:62:82:84:86")
		h.do(t, func() error { return setTapType(name, hardware) })
		h.sameAfter(t, func(r result) result {
			r.stdout = nettoolsLeftovers.ReplaceAllString(r.stdout, "$1")
			return r
		}, "ifconfig", name)
	}
}

func TestNettoolsRareFlags(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.sh(t, "ip link add b0 type bridge")
	for _, flags := range []uint16{0, unix.IFF_DEBUG | unix.IFF_NOTRAILERS, unix.IFF_PORTSEL, unix.IFF_PORTSEL | unix.IFF_AUTOMEDIA} {
		h.do(t, func() error {
			fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
			if err != nil {
				return err
			}
			request, err := unix.NewIfreq("b0")
			if err == nil {
				request.SetUint16(flags)
				err = unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request)
			}
			return errors.Join(err, unix.Close(fd))
		})
		nettoolsSame(t, h, "ifconfig b0", "ifconfig -s b0")
	}
}
