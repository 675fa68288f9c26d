package freebsd

import (
	"context"
	"iter"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/freebsd/printer"
	"github.com/ifkit/ifkit/cmd/internal/resolve"
)

// lookUp finds the names of hosts, without the domain that they share with this one.
func lookUp(ctx context.Context, env *cli.Env, addrs []netip.Addr) map[netip.Addr]string {
	hosts := resolve.Names(ctx, env.DNS, slices.DeleteFunc(addrs, func(addr netip.Addr) bool { return !mayHaveName(addr) }))
	self, _ := os.Hostname() // without one, names stay whole
	if _, domain, qualified := strings.Cut(self, "."); qualified {
		for addr, name := range hosts {
			if short, rest, _ := strings.Cut(name, "."); strings.EqualFold(rest, domain) {
				hosts[addr] = short
			}
		}
	}
	return hosts
}

// mayHaveName is false for the addresses that getnameinfo(3) never looks up.
func mayHaveName(addr netip.Addr) bool {
	if addr.Is4() {
		first := addr.As4()[0]
		return first != 0 && first < 224
	}
	return addr.Is6() && !printer.Scoped(addr) && !addr.IsMulticast() &&
		(addr.As16()[0] != 0 || addr.IsLoopback() || addr.Is4In6())
}

// lookUpWithNetworks adds the names in networks(5), which is optional.
func lookUpWithNetworks(ctx context.Context, env *cli.Env, addrs []netip.Addr) printer.Names {
	names := printer.Names{Hosts: lookUp(ctx, env, addrs)}
	if lines, err := env.Lines("/etc/networks"); err == nil {
		names.Networks = parseNetworks(lines)
	}
	return names
}

// parseNetworks keeps each number as it is written: 127 and 127.0.0.0 differ.
func parseNetworks(lines iter.Seq2[int, string]) map[uint32]string {
	networks := map[uint32]string{}
nextLine:
	for _, line := range lines {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(line)
		if len(fields) < 2 {
			continue
		}
		var number uint32
		for part := range strings.SplitSeq(fields[1], ".") {
			octet, err := strconv.ParseUint(part, 0, 8)
			if err != nil {
				continue nextLine
			}
			number = number<<8 | uint32(octet)
		}
		if _, taken := networks[number]; !taken {
			networks[number] = fields[0]
		}
	}
	return networks
}
