package live

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit"
	freebsd "github.com/ifkit/ifkit/backend_freebsd"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

func (w bsdWriter) link(name string) core.Link {
	w.Helper()
	link, err := w.host.LinkByName(w.Context(), name, core.WithDetails)
	if err != nil {
		w.Fatal(err)
	}
	return link
}

func TestBSDBackendChangesForwarding(t *testing.T) {
	bsdWrites(t, "ifconfig epair0 create; ifconfig epair1 create; ifconfig bridge0 create addm epair0a addm epair1a", func(w bsdWriter) {
		const list = "ifconfig bridge0 addr"
		entry := core.ForwardingEntry{HardwareAddr: "\x02\x00\x00\x00\x00\x01", LinkIndex: w.index("epair0a")}
		tagged, moved, stray := entry, entry, entry
		tagged.VLAN, moved.LinkIndex, stray.LinkIndex = 7, w.index("epair1a"), w.index("epair0b")
		w.apply(fs.ErrNotExist, core.PutForwardingEntry{Mode: core.Update, Entry: entry})
		w.apply(nil, core.PutForwardingEntry{Entry: entry})
		w.apply(fs.ErrExist, core.PutForwardingEntry{Entry: entry})
		w.apply(nil, core.PutForwardingEntry{Entry: tagged})
		w.apply(unix.EINVAL, core.PutForwardingEntry{Entry: stray})
		w.apply(nil, core.PutForwardingEntry{Mode: core.Replace, Entry: moved})
		w.shows(list, "Vlan7 epair0a 0 flags=1<STATIC>", " epair1a 0 flags=1<STATIC>")

		var got []string
		for _, e := range bsdRows(t, w.host.ForwardingEntries(t.Context(), core.ForwardingFilter{})) {
			got = append(got, fmt.Sprint(e.HardwareAddr, " ", e.VLAN, " ", e.LinkName, " ", e.MasterName, " ", e.State))
		}
		slices.Sort(got)
		if want := []string{"02:00:00:00:00:01 0 epair1a bridge0 static", "02:00:00:00:00:01 7 epair0a bridge0 static"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		w.apply(fs.ErrNotExist, core.DeleteForwardingEntry{Entry: entry})
		w.apply(nil, core.DeleteForwardingEntry{Entry: moved})
		w.shows(list, "Vlan7 epair0a", "!epair1a")

		w.apply(nil, core.SetStack{Family: core.IPv6, Forwarding: core.Some(true)})
		w.shows("sysctl net.inet.ip.forwarding net.inet6.ip6.forwarding", "ip.forwarding: 0", "ip6.forwarding: 1")
		if got, want := bsdRows(t, w.host.Stacks(t.Context())), []core.Stack{{Family: core.IPv4}, {Family: core.IPv6, Forwarding: true}}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestBSDBackendChangesFlagsAndPorts(t *testing.T) {
	bsdWrites(t, "sysctl net.fibs=2; ifconfig epair0 create; ifconfig bridge0 create addm epair0a; ifconfig lagg0 create", func(w bsdWriter) {
		port, free := w.index("epair0a"), w.index("epair0b")
		w.apply(nil, core.SetLink{Index: free, FlagsOn: core.LinkPromiscuous | core.LinkNoARP})
		w.shows("ifconfig epair0b", "NOARP,PROMISC", "PPROMISC")
		w.apply(nil, core.SetLink{Index: free, FlagsOff: core.LinkPromiscuous})
		w.shows("ifconfig epair0b", "NOARP", "!PROMISC")
		if netlinked() {
			w.apply(nil, core.SetLink{Index: free, FlagsOn: core.LinkAllMulticast})
			w.shows("ifconfig epair0b", ",ALLMULTI", "PALLMULTI")
		} else {
			w.apply(errors.ErrUnsupported, core.SetLink{Index: free, FlagsOn: core.LinkAllMulticast})
		}

		w.apply(nil, core.ConfigureLink{Index: port, Device: core.Settings{{Name: "fib", Number: 1}, {Name: "nd6_flags", Number: 9}, {Name: "pcp", Number: 4}}, Port: core.Settings{
			{Name: "cost", Number: 77}, {Name: "priority", Number: 32}, {Name: "max_addresses", Number: 5}, {Name: "learning"}, {Name: "isolated", Number: 1},
		}})
		w.shows("ifconfig bridge0; ifconfig epair0a", "ifmaxaddr 5", "priority 32 path cost 77", "<DISCOVER,PRIVATE", "fib: 1", "nd6 options=9<", "pcp 4")
		w.apply(errors.ErrUnsupported, core.ConfigureLink{Index: port, Port: core.Settings{{Name: "cost", Number: 1}, {Name: "hairpin", Number: 1}}})
		w.shows("ifconfig bridge0", "path cost 77")

		w.apply(nil, core.SetLink{Index: port, Master: core.Some(w.index("lagg0"))})
		w.shows("ifconfig bridge0; ifconfig lagg0", "!member", "laggport: epair0a")
		w.apply(nil, core.SetLink{Index: port, Master: core.Some(w.index("bridge0"))})
		w.shows("ifconfig bridge0; ifconfig lagg0", "member: epair0a", "!laggport")
	})
}

func TestBSDSettingsThatWereReadCanBeWrittenBack(t *testing.T) {
	const setup = `sysctl net.fibs=2; ifconfig epair0 create
ifconfig vlan1 create vlan 300 vlandev epair0a vlanproto 802.1ad vlanpcp 3
ifconfig bridge1 create proto stp priority 4096 hellotime 1 fwddelay 9 maxage 12 holdcnt 4 maxaddr 100 timeout 60
ifconfig bridge2 create priority 8192
ifconfig lagg1 create laggproto loadbalance lagghash l2,l4
ifconfig gif1 create tunnel 192.0.2.1 192.0.2.2 tunnelfib 1 ignore_source
ifconfig gif2 create inet6 tunnel 2001:db8::1 2001:db8::2
ifconfig gre1 create tunnel 192.0.2.1 192.0.2.3 grekey 42 enable_csum`
	bsdWrites(t, setup, func(w bsdWriter) {
		for _, name := range []string{"vlan1", "bridge1", "bridge2", "lagg1", "gif1", "gif2", "gre1"} {
			was := w.link(name)
			w.apply(nil, core.ConfigureLink{Index: was.Index, Device: was.Details.Device, Kind: was.Details.Kind})
			w.apply(nil, core.DeleteLink{Index: was.Index})
			w.apply(nil, core.AddLink{Name: name, Kind: was.Kind, Parent: was.Parent.Value, Settings: was.Details.Kind})
			if got, want := w.link(name).Details.Kind, was.Details.Kind; !slices.Equal(got, want) {
				t.Errorf("%s:\n got %v\nwant %v", name, got, want)
			}
		}
	})
}

// withoutNetlink is the running kernel, as if it were built without.
type withoutNetlink struct{ bsdkernel.Kernel }

func (withoutNetlink) OpenNetlink(int, ...int) (bsdkernel.Socket, error) {
	return nil, bsdkernel.EAFNOSUPPORT
}

func TestBSDNetlinkAndIoctlsTellTheSame(t *testing.T) {
	needNetlink(t)
	h := bsdnetHost(t)
	h.sh(t, "ifconfig lo0 inet6 2001:db8:7::1/64 pltime 5000 vltime 9000 -rxcsum", "arp -s 192.0.2.5 2:0:0:0:0:5 temp", "ndp -s 2001:db8:1::5 2:0:0:0:0:5 proxy")
	h.inside(t, func() {
		kernel, err := bsdkernel.Open()
		if err != nil {
			t.Fatal(err)
		}
		read := func(host *ifkit.Host) *core.Snapshot {
			s := &core.Snapshot{
				Links:     bsdRows(t, host.Links(t.Context(), core.LinkFilter{With: core.WithDetails})),
				Addresses: bsdRows(t, host.Addresses(t.Context(), core.AddressFilter{With: core.WithDetails})),
			}
			for _, link := range s.Links {
				s.Neighbors = append(s.Neighbors, bsdRows(t, host.Neighbors(t.Context(), core.NeighborFilter{LinkIndex: link.Index}))...)
				// Only netlink knows a group's peers, and a group that has no address.
				link.Details.VirtualHosts = slices.DeleteFunc(link.Details.VirtualHosts, func(v core.VirtualHost) bool { return v.ID == 8 })
				for i := range link.Details.VirtualHosts {
					link.Details.VirtualHosts[i].Peer, link.Details.VirtualHosts[i].Peer6 = netip.Addr{}, netip.Addr{}
				}
			}
			return s
		}
		with, without := read(bsdOpen(t)), read(watchOpen(t, backend.Use(freebsd.New(withoutNetlink{kernel}))))
		if len(with.Neighbors) < 5 {
			t.Fatalf("got %d neighbours, want at least 5", len(with.Neighbors))
		}
		for _, event := range core.Diff(without, with) {
			text, _ := json.Marshal(event)
			t.Errorf("with netlink: %s", text)
		}
	})
}
