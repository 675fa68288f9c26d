package live

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

// wideHost has a route of the family with that many next hops, between two ordinary ones.
func wideHost(t *testing.T, ipv6 bool, hops, otherRoutes int) *host {
	h := newHost(t)
	h.grow(t, lab.Routes, otherRoutes)
	h.batch(t, "address add 198.18.0.1/15 dev v0", "route add 11.0.0.0/8 dev v0", "route add 13.0.0.0/8 dev v0", "route add fd09::/64 dev v0")
	if ipv6 {
		var lines []string
		for n := range hops {
			lines = append(lines, fmt.Sprintf("route append fd05::/64 via fe80::%x dev v0", n+1))
		}
		h.batch(t, lines...)
		return h
	}
	h.do(t, func() error { // ip has no room for so long a request
		link, err := netlink.LinkByName("v0")
		if err != nil {
			return err
		}
		route := &netlink.Route{Dst: &net.IPNet{IP: net.IP{12, 0, 0, 0}, Mask: net.CIDRMask(8, 32)}}
		for n := range hops {
			route.MultiPath = append(route.MultiPath, &netlink.NexthopInfo{LinkIndex: link.Attrs().Index, Gw: net.IP{198, 18, byte(1 + n/200), byte(1 + n%200)}})
		}
		return netlink.RouteAdd(route)
	})
	return h
}

func TestLinuxWideRouteIsListedOrAnError(t *testing.T) {
	for _, c := range []struct {
		family            string
		hops, otherRoutes int
		listed            bool
	}{
		{"-4", 300, 1, true}, {"-4", 2500, 1, false},
		{"-6", 300, 1, true}, {"-6", 1300, 1, false},
		{"-6", 300, 2000, true}, {"-6", 1300, 2000, false},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			h := wideHost(t, c.family == "-6", c.hops, c.otherRoutes)
			for _, words := range []string{c.family + " route", c.family + " route show table all", "route show table all"} {
				got := h.ifkit(t, strings.Fields("ip "+words)...)
				if hops := strings.Count(got.stdout, "nexthop via"); c.listed && hops != c.hops {
					t.Errorf("ip %s: got %d next hops, want %d; %s", words, hops, c.hops, got.stderr)
				}
				if (got.status == 0) != c.listed {
					t.Errorf("ip %s: got status %d, want success to be %v; %s", words, got.status, c.listed, got.stderr)
				}
			}
			if got := h.ifkit(t, "snapshot"); (got.status == 0) != c.listed {
				t.Errorf("snapshot: got status %d, want success to be %v; %s", got.status, c.listed, got.stderr)
			}
			other := map[string]string{"-4": "-6", "-6": "-4"}[c.family]
			h.same(t, "ip", other, "route")
		})
	}
}

// attachXDP gives the link a program that passes every packet.
func attachXDP(name string, flags int) error {
	const moveImmediate, exit, pass = 0xb7, 0x95, 2
	code := new([2]struct {
		operation, registers uint8
		offset               int16
		immediate            int32
	})
	code[0].operation, code[0].immediate, code[1].operation = moveImmediate, pass, exit
	licence := new([4]byte{'B', 'S', 'D'})
	var pinner runtime.Pinner
	pinner.Pin(code)
	pinner.Pin(licence)
	defer pinner.Unpin()
	load := struct {
		kind, length  uint32
		code, licence uint64
		_             [24]byte
		name          [16]byte
	}{kind: unix.BPF_PROG_TYPE_XDP, length: 2, code: uint64(uintptr(unsafe.Pointer(code))), licence: uint64(uintptr(unsafe.Pointer(licence)))}
	copy(load.name[:], "pass_all")
	fd, _, errno := unix.Syscall(unix.SYS_BPF, unix.BPF_PROG_LOAD, uintptr(unsafe.Pointer(&load)), unsafe.Sizeof(load))
	if errno != 0 {
		return os.NewSyscallError("bpf", errno)
	}
	defer func() { _ = unix.Close(int(fd)) }()
	link, err := netlink.LinkByName(name)
	if err != nil {
		return err
	}
	return netlink.LinkSetXdpFdWithFlags(link, int(fd), flags)
}

func TestIPShowsXDPPrograms(t *testing.T) {
	h := newHost(t)
	h.grow(t, lab.Small, 3)
	h.do(t, func() error { return attachXDP("v0", unix.XDP_FLAGS_SKB_MODE) })
	h.do(t, func() error { return attachXDP("v1", unix.XDP_FLAGS_DRV_MODE) })
	if got, want := h.asUser().same(t, "ip", "link").stdout, "prog/xdp id "; strings.Count(got, want) != 2 {
		t.Errorf("got %s, want %q twice", got, want)
	}
	eachIP(t, func(t *testing.T, ip ipRelease) {
		for _, words := range []string{"link", "-o link", "-d link", "-j link", "-j -d -p link", "address", "-j address", "-d address", "-br link"} {
			h.against(ip).same(t, strings.Fields("ip "+words)...)
		}
	})
}

func TestIPEntersANamespaceWithoutProc(t *testing.T) {
	h := newHost(t)
	h.grow(t, lab.Namespaces, 1)
	want := h.sh(t, "ip -n ns0 -br address")
	got := h.sh(t, "unshare -m sh -ec 'mount -t tmpfs none /proc; exec "+filepath.Join(binDir, "ifkit")+" ip -n ns0 -br address'")
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestIPNamesManyNamespaces(t *testing.T) {
	h := newHost(t)
	h.grow(t, lab.Namespaces, 40)
	h.sh(t, "touch /run/netns/unmounted")
	if got := strings.Count(h.same(t, "ip", "link").stdout, " link-netns ns"); got != 40 {
		t.Errorf("got %d named namespaces, want 40", got)
	}
}
