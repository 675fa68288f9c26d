package lab

import (
	"encoding/binary"
	"fmt"
	"math"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The shapes of a FreeBSD lab.
const (
	VLANs     Shape = "vlans"
	VLANs6    Shape = "vlans6"
	Firewall  Shape = "firewall"
	Addresses Shape = "addresses"
	Small     Shape = "small"
)

const (
	vlansPerTrunk = 4000
	maxVLANs      = math.MaxInt16 // The largest unit number.
)

var plans = map[Shape]plan{
	VLANs:     {"VLANs vlan0… on epairs, each with an IPv4 address, hence an ARP entry", maxVLANs, true, vlans(only4, false)},
	VLANs6:    {"the same with an IPv6 address, hence an NDP entry", maxVLANs, true, vlans(only6, false)},
	Firewall:  {"the same with an IPv4 and a link-local IPv6 address", maxVLANs, true, vlans(only4, true)},
	Addresses: {"SIZE IPv4 aliases on epair0a", 1 << 22, false, aliases},
	Small:     {"lo0, epair0a and epair0b, with addresses; SIZE is 3", 3, false, small},
}

func vlans(f families, linkLocal bool) func(from, to int) error {
	return func(from, to int) error {
		return withIoctls(func(c *ioctls) {
			for i := from; i < to; i++ {
				trunk, name := fmt.Sprint("epair", i/vlansPerTrunk), fmt.Sprint("vlan", i)
				if i%vlansPerTrunk == 0 {
					c.create(trunk, nil)
				}
				c.create(name, &vlanRequest{parent: interfaceName(trunk + "a"), tag: uint16(1 + i%vlansPerTrunk)})
				c.furnish(name, i, f)
				if linkLocal {
					c.address6(name, netip.MustParsePrefix("fe80::1/64"))
				}
			}
		})
	}
}

func aliases(from, to int) error {
	return withIoctls(func(c *ioctls) {
		if from == 0 {
			c.create("epair0", nil)
		}
		for i := from; i < to; i++ {
			c.address4("epair0a", netip.PrefixFrom(offset4(100, 1<<22+i), 32))
		}
	})
}

func small(from, _ int) error {
	if from > 0 {
		return nil
	}
	return withIoctls(func(c *ioctls) {
		c.create("epair0", nil)
		c.furnish("epair0a", 0, dual)
		c.furnish("epair0b", 1, dual)
	})
}

// ioctls configures interfaces directly, since each run of ifconfig lists them
// all. It keeps the first error.
type ioctls struct {
	inet, inet6 int
	err         error
}

func withIoctls(configure func(*ioctls)) (err error) {
	if out, err := exec.Command("/sbin/sysctl", "net.inet6.ip6.auto_linklocal=0", "net.inet6.ip6.dad_count=0").CombinedOutput(); err != nil {
		return fmt.Errorf("sysctl: %w: %s", err, out)
	}
	var c ioctls
	c.inet, err = unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return os.NewSyscallError("socket", err)
	}
	defer func() { _ = unix.Close(c.inet) }()
	c.inet6, err = unix.Socket(unix.AF_INET6, unix.SOCK_DGRAM, 0)
	if err != nil {
		return os.NewSyscallError("socket", err)
	}
	defer func() { _ = unix.Close(c.inet6) }()
	configure(&c)
	return c.err
}

func (c *ioctls) call(what string, socket int, request uintptr, argument unsafe.Pointer) {
	if c.err != nil {
		return
	}
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(socket), request, uintptr(argument)); errno != 0 {
		c.err = fmt.Errorf("%s: %w", what, errno)
	}
}

// vlanRequest is struct vlanreq. Its last field is the protocol, where 0 means 802.1Q.
type vlanRequest struct {
	parent [unix.IFNAMSIZ]byte
	tag, _ uint16
}

func (c *ioctls) create(name string, vlan *vlanRequest) {
	request := struct { // struct ifreq
		name [unix.IFNAMSIZ]byte
		data *vlanRequest
		_    [16 - unsafe.Sizeof(vlan)]byte
	}{name: interfaceName(name), data: vlan}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	if vlan != nil {
		pinner.Pin(vlan)
	}
	c.call("create "+name, c.inet, unix.SIOCIFCREATE2, unsafe.Pointer(&request))
}

func (c *ioctls) furnish(name string, i int, f families) {
	if f.v4 {
		c.address4(name, subnet4(i, 1))
	}
	if f.v6 {
		c.address6(name, subnet6(i))
	}
}

func (c *ioctls) address4(name string, p netip.Prefix) {
	const addAddress = 0x8044692b // SIOCAIFADDR; x/sys has the obsolete one.
	var request [68]byte          // struct in_aliasreq
	copy(request[:], name)
	for offset, addr := range map[int][]byte{16: p.Addr().AsSlice(), 48: net.CIDRMask(p.Bits(), 32)} {
		request[offset], request[offset+1] = unix.SizeofSockaddrInet4, unix.AF_INET
		copy(request[offset+4:], addr)
	}
	c.call(fmt.Sprintf("add %s to %s", p, name), c.inet, addAddress, unsafe.Pointer(&request))
}

func (c *ioctls) address6(name string, p netip.Prefix) {
	const addAddress = 0x8088691b // SIOCAIFADDR_IN6 of a 64-bit kernel.
	var request [136]byte         // struct in6_aliasreq
	copy(request[:], name)
	for offset, addr := range map[int][]byte{16: p.Addr().AsSlice(), 72: net.CIDRMask(p.Bits(), 128)} {
		request[offset], request[offset+1] = unix.SizeofSockaddrInet6, unix.AF_INET6
		copy(request[offset+8:], addr)
	}
	binary.NativeEndian.PutUint64(request[120:], math.MaxUint64) // Both lifetimes are infinite.
	c.call(fmt.Sprintf("add %s to %s", p, name), c.inet6, addAddress, unsafe.Pointer(&request))
}

func interfaceName(s string) (name [unix.IFNAMSIZ]byte) {
	copy(name[:], s)
	return name
}
