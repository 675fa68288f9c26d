package live

import (
	"fmt"
	"iter"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/route"
	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
)

func bsdOpen(t *testing.T) *ifkit.Host {
	t.Helper()
	host, err := ifkit.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = host.Close() })
	return host
}

func bsdRows[Row core.Row](t *testing.T, rows iter.Seq2[Row, error]) (all []Row) {
	t.Helper()
	for row, err := range rows {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, row)
	}
	return all
}

// bsdOracle is a table as golang.org/x/net/route reads it.
func bsdOracle(t *testing.T, family int, table route.RIBType, arg int) []route.Message {
	t.Helper()
	data, err := route.FetchRIB(family, table, arg)
	if err != nil {
		t.Fatal(err)
	}
	messages, err := route.ParseRIB(table, data)
	if err != nil {
		t.Fatal(err)
	}
	return messages
}

func bsdOracleIP(a route.Addr) netip.Addr {
	switch a := a.(type) {
	case *route.Inet4Addr:
		return netip.AddrFrom4(a.IP)
	case *route.Inet6Addr:
		return netip.AddrFrom16(a.IP)
	}
	return netip.Addr{}
}

func bsdOraclePrefix(a, mask route.Addr) netip.Prefix {
	addr := bsdOracleIP(a)
	if mask == nil {
		return netip.PrefixFrom(addr, addr.BitLen())
	}
	ones, _ := net.IPMask(bsdOracleIP(mask).AsSlice()).Size()
	return netip.PrefixFrom(addr, ones)
}

func TestBSDBackendAgreesWithXNetRoute(t *testing.T) {
	if config, _ := unix.Sysctl("kern.conftxt"); strconv.IntSize == 32 && !strings.Contains(config, "machine") {
		t.Skip("in a 32-bit program x/net/route takes the kernel's word size from kern.conftxt, which this kernel lacks")
	}
	for _, user := range []string{"root", "nobody"} {
		t.Run(user, func(t *testing.T) {
			h := newHost(t)
			h.sh(t, quietHost, neighborHost, "route -q add 198.51.100.0/24 192.0.2.10", "route -q -6 add default fe80::9%epair0a",
				"arp -s 192.0.2.5 2:0:0:0:0:5", "ndp -s fe80::5%epair0a 2:0:0:0:0:6")
			if user != "root" {
				h = h.asUser()
			}
			h.inside(t, func() {
				want, got := bsdOracleLines(t), bsdOwnLines(t)
				if diff := cmp.Diff(want, got); diff != "" || len(got) < 30 {
					t.Errorf("%d rows; -x/net/route +ifkit:\n%s", len(got), diff)
				}
			})
		})
	}
}

func bsdOracleLines(t *testing.T) (lines []string) {
	for _, m := range bsdOracle(t, 0, route.RIBTypeInterface, 0) {
		switch m := m.(type) {
		case *route.InterfaceMessage:
			mac := m.Addrs[unix.RTAX_IFP].(*route.LinkAddr).Addr
			lines = append(lines, fmt.Sprintf("link %d %s %x %d %t", m.Index, m.Name, mac, m.Sys()[0].(*route.InterfaceMetrics).MTU, m.Flags&unix.IFF_UP != 0))
		case *route.InterfaceAddrMessage:
			lines = append(lines, fmt.Sprint("address ", m.Index, bsdOraclePrefix(m.Addrs[unix.RTAX_IFA], m.Addrs[unix.RTAX_NETMASK])))
		}
	}
	for _, family := range []int{unix.AF_INET, unix.AF_INET6} {
		for _, m := range bsdOracle(t, family, unix.NET_RT_FLAGS, unix.RTF_LLINFO) {
			m := m.(*route.RouteMessage)
			lines = append(lines, fmt.Sprintf("neighbour %d %v %x", m.Index, bsdOracleIP(m.Addrs[unix.RTAX_DST]), m.Addrs[unix.RTAX_GATEWAY].(*route.LinkAddr).Addr))
		}
	}
	for _, m := range bsdOracle(t, 0, route.RIBTypeRoute, 0) {
		m := m.(*route.RouteMessage)
		lines = append(lines, fmt.Sprint("route ", m.Index, bsdOraclePrefix(m.Addrs[unix.RTAX_DST], m.Addrs[unix.RTAX_NETMASK]), bsdOracleIP(m.Addrs[unix.RTAX_GATEWAY])))
	}
	return lines
}

func bsdOwnLines(t *testing.T) (lines []string) {
	host, ctx := bsdOpen(t), t.Context()
	// The extended dump is the one whose padding follows a 32-bit process.
	addresses := bsdRows(t, host.Addresses(ctx, core.AddressFilter{With: core.WithStats}))
	for _, l := range bsdRows(t, host.Links(ctx, core.LinkFilter{})) {
		lines = append(lines, fmt.Sprintf("link %d %s %x %d %t", l.Index, l.Name, string(l.HardwareAddr), l.MTU, l.Flags&core.LinkUp != 0))
		for _, a := range addresses {
			if a.LinkName == l.Name {
				lines = append(lines, fmt.Sprint("address ", a.LinkIndex, a.Prefix))
			}
		}
	}
	for _, n := range bsdRows(t, host.Neighbors(ctx, core.NeighborFilter{})) {
		lines = append(lines, fmt.Sprintf("neighbour %d %v %x", n.LinkIndex, n.Addr, string(n.HardwareAddr)))
	}
	for _, r := range bsdRows(t, host.Routes(ctx, core.RouteFilter{Table: core.Some(host.MainTable())})) {
		for _, hop := range append(r.Multipath, r.NextHop) {
			if hop.LinkIndex != 0 {
				lines = append(lines, fmt.Sprint("route ", hop.LinkIndex, r.Destination, hop.Gateway))
			}
		}
	}
	return lines
}
