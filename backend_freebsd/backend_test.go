package freebsd

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/testkit/bsdreplay"
)

const (
	linksKey  = "4.17.0.0.3.0"
	routesKey = "4.17.0.0.1.0"
)

func mixedHost(t *testing.T) *bsdreplay.Recording {
	t.Helper()
	recording, err := bsdreplay.Load(bsdreplay.Dir("mixed"))
	if err != nil {
		t.Fatal(err)
	}
	return recording
}

func kernelOf(r *bsdreplay.Recording) bsdkernel.Kernel { return r.Kernel(r.Find(nil)) }

// changingKernel answers each sysctl as the kernel that it picks for it.
type changingKernel struct {
	bsdkernel.Kernel
	pick func(mib []int32, into []byte) bsdkernel.Kernel
}

func (k changingKernel) Sysctl(mib []int32, into []byte) (int, error) {
	return k.pick(mib, into).Sysctl(mib, into)
}

func gather[Row core.Neighbor | core.Route](rows iter.Seq2[Row, error]) (all []Row, err error) {
	for row, err := range rows {
		if err != nil {
			return all, err
		}
		all = append(all, row)
	}
	return all, nil
}

func TestARouteDumpIsNeverCutSilently(t *testing.T) {
	small, grown := mixedHost(t), mixedHost(t)
	grown.Sysctls[routesKey] = bytes.Repeat(small.Sysctls[routesKey], 10)
	for name, test := range map[string]struct {
		staleSizes int
		empty      bool
		want       int
		err        error
	}{
		"grown after the probe":  {staleSizes: 1, want: 290},
		"always outgrown":        {staleSizes: 100, err: bsdkernel.ENOMEM},
		"buffer cannot be wired": {empty: true, err: bsdkernel.ENOMEM},
	} {
		none := mixedHost(t)
		none.Sysctls[routesKey] = nil
		b := New(changingKernel{kernelOf(small), func(_ []int32, into []byte) bsdkernel.Kernel {
			if into == nil && test.staleSizes > 0 {
				test.staleSizes--
				return kernelOf(small)
			} else if into != nil && test.empty {
				return kernelOf(none)
			}
			return kernelOf(grown)
		}})
		if routes, err := gather(b.Routes(t.Context(), core.RouteFilter{})); len(routes) != test.want || !errors.Is(err, test.err) {
			t.Errorf("%s: %d routes, want %d; %v", name, len(routes), test.want, err)
		}
	}
}

// withLink returns the mixed host with another link in place of vlan300.
func withLink(t *testing.T, name string, attached uint64) bsdkernel.Kernel {
	host := mixedHost(t)
	table := host.Sysctls[linksKey]
	at := bytes.Index(table, []byte("vlan300"))
	copy(table[at:], name)
	binary.LittleEndian.PutUint64(table[at-8-152+128:], attached)
	return kernelOf(host)
}

func TestANeighborIsNeverNamedAfterAnotherLink(t *testing.T) {
	const now = 72
	for name, test := range map[string]struct {
		first, second bsdkernel.Kernel // the links after each reading of the table
		want          string
		err           error
	}{
		"an old link":            {withLink(t, "vlan300", 5), nil, "vlan300vlan300", nil},
		"a young link":           {withLink(t, "vlan300", now), withLink(t, "vlan300", now), "vlan300vlan300", nil},
		"an index that is taken": {withLink(t, "vlan300", now), withLink(t, "another", now+1), "", nil},
		"taken or renamed":       {withLink(t, "vlan300", now), withLink(t, "another", now), "", core.ErrInterrupted},
	} {
		readings := 0
		b := New(changingKernel{test.first, func(mib []int32, _ []byte) bsdkernel.Kernel {
			if slices.Equal(mib, bsdkernel.NeighborMIB(bsdkernel.AFInet)) {
				readings++
			}
			return []bsdkernel.Kernel{test.first, test.first, test.second}[readings]
		}})
		neighbors, err := gather(b.Neighbors(t.Context(), core.NeighborFilter{Family: core.IPv4}))
		got, others := "", 0
		for _, n := range neighbors {
			if n.LinkIndex == 5 {
				got += n.LinkName
			} else {
				others++
			}
		}
		if got != test.want || others != 12 || !errors.Is(err, test.err) {
			t.Errorf("%s: named %q, want %q; %d other rows; %v", name, got, test.want, others, err)
		}
	}
}

func TestACancelledListingIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := gather(New(kernelOf(mixedHost(t))).Neighbors(ctx, core.NeighborFilter{})); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// writeLog notes the writes, in place of making them.
type writeLog struct {
	bsdkernel.Kernel
	writes []string
}

func (k *writeLog) Ioctl(call bsdkernel.Ioctl) error {
	if call.Request == bsdkernel.GetIndex {
		return k.Kernel.Ioctl(call)
	}
	line := fmt.Sprintf("%x %s", call.Request, bytes.TrimRight(call.Arg[:16], "\x00"))
	for _, part := range [][]byte{call.Arg[16:], call.Buffer} {
		for at := 0; at < len(part); at += 4 {
			if word := bytes.TrimRight(part[at:min(at+4, len(part))], "\x00"); len(word) > 0 {
				line += fmt.Sprintf(" %d:%s", at, hex.EncodeToString(word))
			}
		}
		line += " |"
	}
	k.writes = append(k.writes, strings.TrimRight(line, " |"))
	return nil
}

func (k *writeLog) OpenRouteSocket(options bsdkernel.RouteSocketOptions) (bsdkernel.RouteSocket, error) {
	k.writes = append(k.writes, "routing socket")
	return k.Kernel.OpenRouteSocket(options)
}

// Each line is a request, the name, and the other words that are not zero, at
// their offsets in the argument and then in the buffer.
func TestTheBytesOfIoctlWrites(t *testing.T) {
	address := func(prefix string) core.Address {
		return core.Address{LinkIndex: 2, Prefix: netip.MustParsePrefix(prefix)}
	}
	for _, test := range []struct {
		change core.Change
		want   string
	}{
		{core.PutAddress{Address: address("10.1.2.3/24")}, "8044692b tap0 0:1002 4:0a010203 32:1002 36:ffffff"},
		{core.DeleteAddress{Address: address("198.51.100.2/32")}, "80206919 tap0 0:1002 4:c6336402"},
		{core.PutAddress{Address: address("fe80::7/32")}, "8088691b tap0 0:1c1c 8:fe80 20:00000007 24:02 56:1c1c 64:ffffffff 104:ffffffff 108:ffffffff"},
		{core.DeleteAddress{Address: address("2001:db8:1::1/64")}, "81206919 tap0 0:1c1c 8:20010db8 12:0001 20:00000001"},
		{core.SetLink{Index: 2, Name: "wan", MTU: core.Some[uint32](1400)}, "80206928 tap0 | 0:77616e; 80206934 wan 0:7805"},
		{core.SetLink{Index: 2, Alias: core.Some("ab"), Up: core.Some(true)}, "80206929 tap0 0:03 | 0:6162; c0206911 tap0; 80206910 tap0 0:01"},
		{core.SetLink{Index: 2, HardwareAddr: "\x02\x03\x04\x05\x06\x07"}, "8020693c tap0 0:06120203 4:04050607"},
		{core.SetLink{Index: 2, Master: core.Some(7)}, "8028697b bridge0 8:50 | 0:74617030"},
		{core.AddLink{Kind: "vlan", Parent: 2, Settings: core.Settings{{Name: "id", Number: 9}}}, "c020697c vlan | 0:74617030 16:09000081"},
		{core.AddLink{Kind: "vlan", Name: "tap0.9", Parent: 2, Settings: core.Settings{{Name: "id", Number: 9}}}, "c020697c tap0.9 | 0:74617030 16:09000081"},
		{core.AddLink{Kind: "bridge", Name: "bridge12"}, "c020697c bridge12"},
		{core.AddLink{Kind: "bridge", Name: "bridge012"}, "c020697c bridge; 80206928 bridge | 0:62726964 4:67653031 8:32"},
		{core.DeleteLink{Index: 5}, "80206979 vlan300"},
	} {
		log := &writeLog{Kernel: kernelOf(mixedHost(t))}
		failed := New(log).Apply(t.Context(), []core.Change{test.change}, false)
		if got := strings.Join(log.writes, "; "); got != test.want || failed != nil {
			t.Errorf("%v: %v\n got %s\nwant %s", test.change, failed, got, test.want)
		}
	}
}

func TestWhatFreeBSDLacksChangesNothing(t *testing.T) {
	prefix, mac := netip.MustParsePrefix("10.1.2.3/24"), core.HardwareAddr("\x02\x00\x00\x00\x00\x01")
	hop := core.NextHop{LinkIndex: 2}
	for _, change := range []core.Change{
		core.SetLink{Index: 2, Name: "wan", QueueLength: core.Some[uint32](9)},
		core.SetLink{Index: 2, Name: "wan", Namespace: "/run/netns/a"},
		core.SetLink{Index: 2, Name: "wan", Master: core.Some(3)},
		core.AddLink{Kind: "macvlan", Parent: 2},
		core.AddLink{Kind: "veth", Peer: &core.AddLink{Namespace: "/run/netns/a"}},
		core.AddLink{Kind: "bridge", Settings: core.Settings{{Name: "stp_state", Number: 1}}},
		core.PutAddress{Address: core.Address{LinkIndex: 2, Prefix: prefix, Label: "tap0:1"}},
		core.PutAddress{Address: core.Address{LinkIndex: 2, Prefix: prefix, ValidFor: core.Some(time.Hour)}},
		core.PutAddress{Address: core.Address{LinkIndex: 2, Prefix: prefix, Flags: core.AddressNoPrefixRoute}},
		core.PutNeighbor{Neighbor: core.Neighbor{Addr: prefix.Addr(), LinkIndex: 2}},
		core.PutNeighbor{Neighbor: core.Neighbor{Addr: prefix.Addr(), HardwareAddr: mac, State: core.NeighborNoARP}},
		core.PutRoute{Route: core.Route{Destination: prefix, NextHop: hop, Metric: core.Some[uint32](5)}},
		core.PutRoute{Route: core.Route{Destination: prefix, Type: core.RouteProhibit}},
		core.DeleteRoute{Route: core.Route{Destination: prefix, TOS: 4}},
	} {
		log := &writeLog{Kernel: kernelOf(mixedHost(t))}
		if failed := New(log).Apply(t.Context(), []core.Change{change}, false); len(failed) != 1 || !errors.Is(failed[0], errors.ErrUnsupported) || log.writes != nil {
			t.Errorf("%+v: %v, after %q", change, failed, log.writes)
		}
	}
}
