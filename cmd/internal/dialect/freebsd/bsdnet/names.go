package bsdnet

import (
	"context"
	"net/netip"
	"os"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/resolve"
)

// hostNames is what the tools print in place of addresses. Its zero value knows
// none, as with -n.
type hostNames struct {
	hosts    map[netip.Addr]string
	networks map[uint32]string
}

// lookUp finds the names of hosts, without the domain that they share with this one.
func lookUp(ctx context.Context, env *cli.Env, addrs []netip.Addr) hostNames {
	var worthAsking []netip.Addr
	for _, addr := range addrs {
		if mayHaveName(addr) {
			worthAsking = append(worthAsking, addr)
		}
	}
	names := hostNames{hosts: resolve.Names(ctx, env.DNS, worthAsking)}
	self, _ := os.Hostname() // without one, names stay whole
	if _, domain, qualified := strings.Cut(self, "."); qualified {
		for addr, name := range names.hosts {
			if short, rest, _ := strings.Cut(name, "."); strings.EqualFold(rest, domain) {
				names.hosts[addr] = short
			}
		}
	}
	return names
}

// mayHaveName is false for the addresses that getnameinfo(3) never looks up.
func mayHaveName(addr netip.Addr) bool {
	if addr.Is4() {
		first := addr.As4()[0]
		return first != 0 && first < 224
	}
	return addr.Is6() && !scoped(addr) && !addr.IsMulticast() &&
		(addr.As16()[0] != 0 || addr.IsLoopback() || addr.Is4In6())
}

// readNetworks reads networks(5), which is optional.
func (n *hostNames) readNetworks(env *cli.Env) {
	lines, _ := env.ReadLines("/etc/networks")
	n.networks = parseNetworks(lines)
}

// parseNetworks keeps each number as it is written: 127 and 127.0.0.0 differ.
func parseNetworks(lines []string) map[uint32]string {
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

func (n *hostNames) networkName(prefix netip.Prefix) string {
	if !prefix.Addr().Is4() {
		return n.hosts[prefix.Addr()]
	}
	number := number4(prefix.Addr())
	if number == 0 {
		return ""
	}
	if prefix.Bits()%8 == 0 {
		number >>= 32 - prefix.Bits()
	}
	return n.networks[number]
}

func (n *hostNames) writeHost(p printer, addr netip.Addr, zone string) {
	if name := n.hosts[addr]; name != "" {
		p.Name(name)
	} else {
		p.zoned(addr, zone)
	}
}

func (n *hostNames) writeNetwork(p printer, prefix netip.Prefix, zone string) {
	if prefix.Bits() == 0 && prefix.Addr().IsUnspecified() {
		p.Str("default")
		return
	}
	prefix = prefix.Masked()
	if name := n.networkName(prefix); name != "" {
		p.Name(name)
		return
	}
	p.zoned(prefix.Addr(), zone)
	if prefix.Bits() > 0 {
		p.number("/", uint64(prefix.Bits()))
	}
}
