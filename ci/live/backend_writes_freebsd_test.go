package live

import (
	"context"
	"errors"
	"io/fs"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
)

// bsdWriter applies changes, and asks the system's tools what became of them.
type bsdWriter struct {
	*testing.T
	h    *host
	host *ifkit.Host
}

func (w bsdWriter) apply(want error, change core.Change) {
	w.Helper()
	if err := w.host.Apply(w.Context(), change); !errors.Is(err, want) {
		w.Errorf("%v: got error %v, want %v", change, err, want)
	}
}

// shows checks that the script prints each phrase, or with a leading ! does not.
func (w bsdWriter) shows(script string, phrases ...string) {
	w.Helper()
	output := strings.Join(strings.Fields(w.h.sh(w.T, script)), " ")
	for _, phrase := range phrases {
		if absent, unwanted := strings.CutPrefix(phrase, "!"); strings.Contains(output, absent) == unwanted {
			w.Errorf("%s: want %q in: %s", script, phrase, output)
		}
	}
}

func (w bsdWriter) index(name string) int {
	w.Helper()
	link, err := w.host.NewNames().ByName(w.Context(), name)
	if err != nil {
		w.Fatal(err)
	}
	return link.Index
}

func bsdWrites(t *testing.T, setup string, body func(bsdWriter)) {
	h := newHost(t)
	h.sh(t, quietHost, setup)
	h.inside(t, func() { body(bsdWriter{t, h, bsdOpen(t)}) })
}

func TestBSDBackendChangesLinks(t *testing.T) {
	bsdWrites(t, "true", func(w bsdWriter) {
		w.apply(nil, core.AddLink{Kind: "veth", Name: "left", Up: true, Peer: &core.AddLink{Name: "right", HardwareAddr: "\x02\x00\x00\x00\x00\x02"}})
		w.apply(nil, core.AddLink{Kind: "bridge", Name: "one"})
		w.apply(nil, core.AddLink{Kind: "bridge", Name: "two"})
		w.apply(nil, core.AddLink{Kind: "veth", Name: "sink", Peer: &core.AddLink{Name: "tap"}, Master: w.index("one")})
		w.apply(nil, core.AddLink{Kind: "vlan", Name: "tagged", Parent: w.index("left"), MTU: 1400, Settings: core.Settings{{Name: "id", Number: 42}}})
		w.shows("ifconfig tagged; ifconfig right; ifconfig one", "vlan: 42", "parent interface: left", "mtu 1400", "ether 02:00:00:00:00:02", "member: sink")

		w.apply(fs.ErrExist, core.AddLink{Kind: "bridge", Name: "one"})
		w.apply(errors.ErrUnsupported, core.AddLink{Kind: "macvlan", Name: "no"})
		w.apply(unix.EINVAL, core.AddLink{Kind: "veth", Name: "no", MTU: 1})
		w.apply(errors.ErrUnsupported, core.SetLink{Index: w.index("sink"), Name: "no", QueueLength: core.Some[uint32](5)})
		w.shows("echo $(ifconfig -l) .", "left right one two sink tap tagged .")

		sink := w.index("sink")
		w.apply(nil, core.SetLink{Index: sink, Name: "drain", Alias: core.Some("to the sea"), Master: core.Some(w.index("two")), Up: core.Some(true)})
		w.shows("ifconfig drain; ifconfig two", "<UP,BROADCAST,RUNNING,PROMISC", "description: to the sea", "member: drain")
		w.apply(nil, core.SetLink{Index: sink, Alias: core.Some(""), Master: core.Some(0), Up: core.Some(false)})
		w.shows("ifconfig drain; ifconfig two; ifconfig one", "!<UP,", "!description", "!member")
		w.apply(nil, core.DeleteLink{Index: sink})
		w.apply(fs.ErrNotExist, core.DeleteLink{Index: sink})
		w.shows("ifconfig -l", "!drain")
	})
}

func TestBSDBackendClonesALinkUnderItsOwnName(t *testing.T) {
	bsdWrites(t, "ifconfig bridge3 create name held", func(w bsdWriter) {
		tag := func(id uint64) core.Settings { return core.Settings{{Name: "id", Number: id}} }
		w.apply(nil, core.AddLink{Kind: "epair", Name: "epair0b", MTU: 1400, Peer: &core.AddLink{Name: "epair0a"}})
		w.apply(nil, core.AddLink{Kind: "vlan", Name: "vlan100", Parent: w.index("epair0a"), Settings: tag(5)})
		w.apply(nil, core.AddLink{Kind: "vlan", Name: "epair0a.6", Parent: w.index("epair0a"), Settings: tag(6)})
		w.apply(nil, core.AddLink{Kind: "vlan", Name: "epair0a.8", Parent: w.index("epair0a"), Settings: tag(7)})
		w.apply(nil, core.AddLink{Kind: "bridge", Name: "bridge3"})
		w.shows("ifconfig epair0b", "mtu 1400")
		w.shows("ifconfig vlan100", "vlan: 5 ")
		w.shows("ifconfig epair0a.6", "vlan: 6 ")
		w.shows("ifconfig epair0a.8", "vlan: 7 ")
		// A renamed link holds its first number, and only epair0a.8 was renamed.
		w.shows("ifconfig vlan1 create; echo $(ifconfig -l) .", "held epair0a epair0b vlan100 epair0a.6 epair0a.8 bridge3 vlan1 .")
	})
}

func TestBSDBackendChangesAddressesAndNeighbours(t *testing.T) {
	bsdWrites(t, neighborHost, func(w bsdWriter) {
		link := w.index("vlan7")
		four := core.Address{LinkIndex: link, Prefix: netip.MustParsePrefix("10.1.0.1/20"), Broadcast: netip.MustParseAddr("10.1.0.0")}
		six := core.Address{LinkIndex: link, Prefix: netip.MustParsePrefix("2001:db8:7::1/60"), ValidFor: core.Some(time.Hour), Flags: core.AddressPreferSource}
		local := core.Address{LinkIndex: link, Prefix: netip.MustParsePrefix("fe80::7/64")}
		for _, a := range []core.Address{four, six, local} {
			w.apply(fs.ErrNotExist, core.PutAddress{Mode: core.Update, Address: a})
			w.apply(nil, core.PutAddress{Address: a})
			w.apply(fs.ErrExist, core.PutAddress{Address: a})
			w.apply(nil, core.PutAddress{Mode: core.Replace, Address: a})
		}
		w.shows("ifconfig -L vlan7", "inet 10.1.0.1 netmask 0xfffff000 broadcast 10.1.0.0", "2001:db8:7::1 prefixlen 60 prefer_source pltime 3", "fe80::7%vlan7")

		for _, addr := range []string{"10.1.0.9", "fe80::9"} {
			n := core.Neighbor{Addr: netip.MustParseAddr(addr), LinkIndex: link, HardwareAddr: "\x02\x00\x00\x00\x00\x09", State: core.NeighborPermanent}
			w.apply(fs.ErrNotExist, core.PutNeighbor{Mode: core.Update, Neighbor: n})
			w.apply(nil, core.PutNeighbor{Neighbor: n})
			w.apply(fs.ErrExist, core.PutNeighbor{Neighbor: n})
			w.shows("arp -an; ndp -an", addr, "02:00:00:00:00:09")
			w.apply(nil, core.DeleteNeighbor{Neighbor: n})
			w.apply(fs.ErrNotExist, core.DeleteNeighbor{Neighbor: n})
		}

		w.apply(fs.ErrNotExist, core.DeleteAddress{Address: core.Address{LinkIndex: link, Prefix: netip.MustParsePrefix("10.1.0.1/24")}})
		for _, a := range []core.Address{four, six, local} {
			w.apply(nil, core.DeleteAddress{Address: a})
			w.apply(fs.ErrNotExist, core.DeleteAddress{Address: a})
		}
		w.shows("ifconfig vlan7", "10.0.7.1", "!10.1.0.1", "!inet6")
	})
}

func TestBSDBackendChangesRoutes(t *testing.T) {
	bsdWrites(t, neighborHost, func(w bsdWriter) {
		network := netip.MustParsePrefix("10.20.0.0/16")
		via := func(gateways ...string) core.Route {
			r := core.Route{Destination: network}
			for _, gateway := range gateways {
				r.Multipath = append(r.Multipath, core.NextHop{Gateway: netip.MustParseAddr(gateway)})
			}
			return r
		}
		replace := func(r core.Route, shown ...string) {
			w.Helper()
			w.apply(nil, core.PutRoute{Mode: core.Replace, Route: r})
			w.shows("netstat -rnW", shown...)
		}
		w.apply(fs.ErrNotExist, core.PutRoute{Mode: core.Update, Route: via("192.0.2.21")})
		w.apply(nil, core.PutRoute{Route: via("192.0.2.21")})
		w.apply(fs.ErrExist, core.PutRoute{Route: via("192.0.2.22")})
		replace(via("192.0.2.22"), "10.20.0.0/16 192.0.2.22 UGS", "!192.0.2.21")
		replace(via("192.0.2.22", "10.0.7.23", "192.0.2.24"), "16 192.0.2.22", "16 10.0.7.23", "16 192.0.2.24")
		w.apply(fs.ErrNotExist, core.DeleteRoute{Route: via("192.0.2.25")})
		w.apply(nil, core.DeleteRoute{Route: via("10.0.7.23")})
		w.apply(unix.ENETUNREACH, core.PutRoute{Mode: core.Replace, Route: via("192.0.2.26", "203.0.113.1")})
		w.shows("netstat -rn", "16 192.0.2.22", "16 192.0.2.24", "!10.0.7.23", "!192.0.2.26")
		replace(via("192.0.2.22"), "16 192.0.2.22", "!192.0.2.24")
		replace(core.Route{Destination: network, Type: core.RouteBlackhole}, "SB ", "!192.0.2.22")
		replace(core.Route{Destination: network, NextHop: core.NextHop{LinkIndex: w.index("vlan7"), MTU: 1234}}, "10.20.0.0/16 link#", "1234 vlan7")

		found, err := w.host.RouteTo(w.Context(), core.RouteQuery{Destination: netip.MustParseAddr("10.20.1.1"), Entry: true})
		if err != nil || found.Destination != network || found.LinkName != "vlan7" || found.MTU != 1234 {
			w.Errorf("found %+v, %v", found, err)
		}
		w.apply(nil, core.DeleteRoute{Route: found})
		w.apply(fs.ErrNotExist, core.DeleteRoute{Route: via()})
		w.apply(errors.ErrUnsupported, core.PutRoute{Route: core.Route{Destination: network, Type: core.RouteThrow}})

		replace(core.Route{Destination: netip.MustParsePrefix("::/0"), NextHop: core.NextHop{Gateway: netip.MustParseAddr("fe80::9"), LinkIndex: w.index("epair0a")}},
			"default fe80::9%epair0a UGS")
		replace(core.Route{Destination: netip.MustParsePrefix("10.21.0.1/32"), Multipath: via("192.0.2.9").Multipath}, "10.21.0.1 192.0.2.9 UGHS")

		if fibs, _ := unix.SysctlUint32("net.fibs"); fibs > 1 {
			other := core.Route{Destination: network, Table: 1, NextHop: core.NextHop{LinkIndex: w.index("vlan7")}}
			w.apply(nil, core.PutRoute{Route: other})
			w.shows("netstat -rn -F 1", "10.20.0.0/16")
			if !slices.ContainsFunc(bsdRows(t, w.host.Routes(w.Context(), core.RouteFilter{})), func(r core.Route) bool { return r.Destination == network && r.Table == 1 }) {
				w.Error("the route in FIB 1 is not listed")
			}
		}
	})
}

// Links take turns at one index, each with an address that tells which it is.
func TestBSDNeighborsAreNeverNamedAfterAnotherLink(t *testing.T) {
	bsdWrites(t, "true", func(w bsdWriter) {
		ctx, cancel := context.WithTimeout(w.Context(), 4*time.Second)
		defer cancel()
		churned := make(chan int)
		go func() {
			turn := 0
			for ; ctx.Err() == nil; turn++ {
				addr := netip.AddrFrom4([4]byte{10, byte(turn >> 8), byte(turn), 1})
				w.apply(nil, core.AddLink{Kind: "dummy", Name: addr.String()})
				index := w.index(addr.String())
				w.apply(nil, core.PutAddress{Address: core.Address{LinkIndex: index, Prefix: netip.PrefixFrom(addr, 24)}})
				time.Sleep(10 * time.Millisecond)
				w.apply(nil, core.DeleteLink{Index: index})
			}
			churned <- turn
		}()
		rows := 0
		for ctx.Err() == nil {
			for n, err := range w.host.Neighbors(w.Context(), core.NeighborFilter{}) {
				rows++
				if !errors.Is(err, core.ErrInterrupted) && (err != nil || n.LinkName != n.Addr.String()) {
					w.Errorf("%v on %q: %v", n.Addr, n.LinkName, err)
				}
			}
		}
		if turns := <-churned; turns < 5 || rows == 0 {
			w.Errorf("only %d links and %d rows", turns, rows)
		}
	})
}
