package churn

import (
	"fmt"
	"math/rand/v2"
	"net"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/core"
)

// Objects is the kinds of row that a churn changes.
const Objects = core.AllObjects &^ core.StackObjects

// firstIndex is above those of any lab. Indexes are reused on purpose.
const firstIndex = 2_000_000

type changer struct {
	*rand.Rand
	kernel *netlink.Handle
}

func open(random *rand.Rand) (*changer, error) {
	kernel, err := netlink.NewHandle(unix.NETLINK_ROUTE)
	return &changer{random, kernel}, err
}

func (c *changer) close() { c.kernel.Close() }

// ip returns a host on a slot's network. Those of IPv6 sort before a lab's, so
// that each change moves the lab's rows in a dump.
func ip(v6 bool, slot, host int) net.IP {
	if v6 {
		return net.ParseIP(fmt.Sprintf("2001:2:%x::%x", slot, host))
	}
	return net.IPv4(198, 18, byte(slot), byte(host)).To4()
}

func network(addr net.IP) *net.IPNet {
	if len(addr) == net.IPv4len {
		return &net.IPNet{IP: addr, Mask: net.CIDRMask(24, 32)}
	}
	return &net.IPNet{IP: addr, Mask: net.CIDRMask(64, 128)}
}

// step tries one change, which need not make sense.
func (c *changer) step() error {
	slot, v6 := c.IntN(slots), c.IntN(2) == 0
	link := &netlink.Device{LinkAttrs: netlink.LinkAttrs{Index: firstIndex + slot}}
	address := &netlink.Addr{IPNet: network(ip(v6, slot, 1+c.IntN(3))), Flags: unix.IFA_F_NODAD}
	neighbor := &netlink.Neigh{
		LinkIndex: link.Index, IP: ip(v6, slot, 10+c.IntN(20)),
		State: netlink.NUD_PERMANENT, HardwareAddr: net.HardwareAddr{2, 0, 0, 0, 0, byte(c.IntN(4))},
	}
	switch n := c.IntN(1250); {
	case n >= 1000:
		return c.policyStep(slot)
	case n < 20:
		name := fmt.Sprint("churn", slot)
		return c.kernel.LinkAdd(&netlink.Veth{LinkAttrs: netlink.LinkAttrs{Index: link.Index, Name: name, TxQLen: -1}, PeerName: name + "p"})
	case n < 23: // rare, as it takes the kernel tens of milliseconds
		return c.kernel.LinkDel(link)
	case n < 30:
		return c.kernel.LinkSetDown(link)
	case n < 70:
		return c.kernel.LinkSetUp(link)
	case n < 80:
		return c.togglePeer(slot)
	case n < 90:
		return c.kernel.LinkSetName(link, fmt.Sprint("renamed", c.IntN(2*slots)))
	case n < 120:
		return c.kernel.LinkSetMTU(link, 1400+c.IntN(100))
	case n < 250:
		return c.kernel.AddrAdd(link, address)
	case n < 300:
		return c.kernel.AddrDel(link, address)
	case n < 450:
		return c.kernel.NeighSet(neighbor)
	case n < 550:
		return c.kernel.NeighDel(neighbor)
	case n < 700:
		return c.kernel.RouteAppend(c.route(v6, slot))
	case n < 780:
		return c.kernel.RouteAddEcmp(c.route(v6, slot)) // for IPv4, before the others
	case n < 850:
		return c.kernel.RouteReplace(c.route(v6, slot))
	}
	return c.kernel.RouteDel(&netlink.Route{Dst: c.route(v6, slot).Dst, Scope: netlink.SCOPE_NOWHERE})
}

func (c *changer) togglePeer(slot int) error {
	peer, err := c.kernel.LinkByName(fmt.Sprint("churn", slot, "p"))
	if err != nil {
		return err
	}
	if c.IntN(3) == 0 {
		return c.kernel.LinkSetDown(peer)
	}
	return c.kernel.LinkSetUp(peer)
}

func (c *changer) route(v6 bool, slot int) *netlink.Route {
	r := &netlink.Route{Dst: network(ip(v6, 100+c.IntN(60), 0)), LinkIndex: firstIndex + slot}
	switch c.IntN(5) {
	case 0:
		r.LinkIndex = 0
		for _, slot := range [...]int{slot, c.IntN(slots)} {
			r.MultiPath = append(r.MultiPath, &netlink.NexthopInfo{LinkIndex: firstIndex + slot, Gw: ip(v6, slot, 10+c.IntN(2))})
		}
	case 1, 2:
		r.Gw = ip(v6, slot, 10+c.IntN(2))
	case 3:
		r.Src = ip(v6, c.IntN(slots), 1)
	}
	return r
}
