//go:build linux || freebsd

package main

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/netip"
	"os"

	"github.com/vishvananda/netlink"

	"github.com/ifkit/ifkit"
)

// libraryCommand makes this program a contender: `bench library NAME` gets
// every interface with its addresses from one library, and prints them.
const libraryCommand = "library"

// A printer prints one address. All the libraries share one, so that printing
// costs them the same.
type printer func(name string, address netip.Prefix)

func listWithLibrary(name string) error {
	list, ok := map[string]func(printer) error{"ifkit": withIfkit, "net": withNet, "netlink": withNetlink}[name]
	if !ok {
		return fmt.Errorf("unknown library %q", name)
	}
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	err := list(func(name string, address netip.Prefix) {
		line := append(append(out.AvailableBuffer(), name...), ' ')
		_, _ = out.Write(append(address.AppendTo(line), '\n')) // Flush reports a failure.
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

func withIfkit(show printer) error {
	host, err := ifkit.Open()
	if err != nil {
		return err
	}
	defer host.Close()
	interfaces, err := host.Interfaces(context.Background())
	for i := range interfaces {
		for _, a := range interfaces[i].Addresses {
			show(interfaces[i].Name, a.Prefix)
		}
	}
	return err
}

func withNet(show printer) error {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		addrs, err := i.Addrs()
		if err != nil {
			return err
		}
		for _, a := range addrs {
			show(i.Name, prefixOf(a.(*net.IPNet)))
		}
	}
	return err
}

func prefixOf(n *net.IPNet) netip.Prefix {
	addr, _ := netip.AddrFromSlice(n.IP)
	bits, _ := n.Mask.Size()
	return netip.PrefixFrom(addr.Unmap(), bits)
}

func withNetlink(show printer) error {
	links, err := netlink.LinkList()
	if err != nil {
		return err
	}
	addrs, err := netlink.AddrList(nil, 0)
	byLink := make(map[int][]netlink.Addr, len(links))
	for _, a := range addrs {
		byLink[a.LinkIndex] = append(byLink[a.LinkIndex], a)
	}
	for _, link := range links {
		for _, a := range byLink[link.Attrs().Index] {
			show(link.Attrs().Name, prefixOf(a.IPNet))
		}
	}
	return err
}
