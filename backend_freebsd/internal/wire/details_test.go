package wire

import (
	"bytes"
	"encoding/json"
	"net/netip"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

var inquiryABIs = []bsdkernel.ABI{
	{WordSize: 8, PointerSize: 8}, {WordSize: 8, PointerSize: 4}, {WordSize: 4, PointerSize: 4},
	{WordSize: 8, PointerSize: 4, BigEndian: true},
}

func newInquiry(abi bsdkernel.ABI, ioctl func(bsdkernel.Ioctl) error) *Inquiry {
	q := &Inquiry{Layout: Layout{abi}, Ioctl: ioctl, ZoneName: strconv.Itoa}
	q.Release = bsdkernel.Release15
	q.Begin("em0")
	return q
}

// askEverything makes every request there is.
func askEverything(q *Inquiry) core.Interface {
	d := &core.LinkDetails{}
	link := core.Link{Details: d, Alias: q.Description(), MasterName: q.LaggOf()}
	d.Capabilities, d.Enabled = q.Capabilities()
	d.Groups, d.Status, d.VirtualHosts, d.Media = q.Groups(), q.Status()+q.DownReason(), append(q.AllVirtualHosts(), q.VirtualHosts([]uint8{1})...), q.Media(true)
	link.PermanentAddr, _ = q.PermanentAddr()
	link.AltNames, _ = q.GroupMembers()
	entries, _ := q.BridgeAddresses()
	link.MTU = uint32(len(entries))
	link.Index, _ = q.DefaultLink()
	d.Kind, link.ParentName = q.VLAN()
	d.Port, d.Members = q.Lagg()
	d.Kind, d.Members = append(d.Kind, q.Bridge()...), append(d.Members, q.BridgeMembers()...)
	for _, add := range []func(*core.Settings){q.PCP, q.FIB, q.TunnelEnds, q.TunnelFIB, q.GIF, q.GRE, q.IPsec, q.SixToFour, q.VXLAN, q.PFSync} {
		add(&d.Kind)
	}
	q.ND6(&d.Device)
	q.Transceiver()
	address := core.Address{Prefix: netip.MustParsePrefix("fe80::1/64")}
	q.AddressFlags(&address)
	q.Lifetimes(&address, 100)
	return core.Interface{Link: link, Addresses: []core.Address{address}}
}

// A request's number holds the size of its structure, so a wrong size is an
// unknown request. These sizes are the C compiler's.
func TestRequestSizes(t *testing.T) {
	for number, sizes := range map[uint8][3]int{
		getExtendedMedia: {48, 40, 40}, getDriverData: {40, 28, 28}, getGroups: {40, 36, 36},
		getLagg: {80, 80, 64}, getDefaultLink: {24, 24, 20}, getLaggPort: {72, 72, 72},
		getND6: {72, 72, 72}, getLifetimes: {288, 288, 288}, getStatus: {817, 817, 817}, getDownReason: {88, 88, 88},
	} {
		for i, want := range sizes {
			got := 0
			askEverything(newInquiry(inquiryABIs[i], func(call bsdkernel.Ioctl) error {
				if uint8(call.Request) == number {
					got = len(call.Arg)
				}
				return bsdkernel.ENOTTY
			}))
			if got != want {
				t.Errorf("request %d on %+v has %d bytes, not %d", number, inquiryABIs[i], got, want)
			}
		}
	}
}

func TestMaskWithGaps(t *testing.T) {
	for field, want := range map[string]netip.Addr{
		"": {}, "\x06\x00\x00\x00\xff\xf0": {}, "\x07\x00\x00\x00\xff\x00\xff": netip.MustParseAddr("255.0.255.0"),
	} {
		raw := InterfaceAddress{Sockaddrs: Sockaddrs{SlotNetmask: Sockaddr(field)}}
		if got := MaskWithGaps(&raw, netip.MustParseAddr("10.1.1.1")); got != want {
			t.Errorf("%q is %v, not %v", field, got, want)
		}
	}
}

func TestMediaWords(t *testing.T) {
	for word, want := range map[uint32]core.Medium{
		0x00000020: {Type: "Ethernet", Subtype: "autoselect"},
		0x10100630: {Type: "Ethernet", Subtype: "1000baseT", Options: []string{"full-duplex", "rxpause", "txpause"}, Instance: 1},
		0x00000837: {Type: "Ethernet", Subtype: "25GBase-SR"},
		0x00001835: {Type: "Ethernet", Subtype: "400G-AUI8"},
		0x0000783f: {},
		0x00000080: {},
	} {
		if got, known := decodeMedium(word); !cmp.Equal(got, want) || known != (want.Type != "") {
			t.Errorf("%#x is %+v", word, got)
		}
	}
}

func TestALongMediaListIsReadWhole(t *testing.T) {
	const count = 100
	abi := inquiryABIs[0]
	q := newInquiry(abi, func(call bsdkernel.Ioctl) error {
		if abi.Uint32(call.Arg[mediaCountAt:]) < count {
			return bsdkernel.E2BIG
		}
		call.Arg[mediaSelectedAt], call.Arg[mediaActiveAt], call.Arg[mediaStatusAt] = 0x20, 0x30, 3
		abi.PutUint32(call.Arg[mediaCountAt:], count)
		copy(call.Buffer, bytes.Repeat([]byte{0x30, 0, 0, 0}, count-1)) // and one of no known type
		return nil
	})
	media := q.Media(true)
	if len(media.Supported) != count-1 || media.Active.Subtype != "1000baseT" || !media.Carrier.Value || q.Omitted != "medium 0x0" {
		t.Errorf("read %+v, and omitted %q", media, q.Omitted)
	}
}

func FuzzIoctlAnswers(f *testing.F) {
	for _, seed := range []string{"\x00", "\xff", "\x01\x00\x00\x00", "\x20\x00\x00\x00", "\x1c\x1c\x00\x00", "\x50\x00\x00\x00\x04"} {
		f.Add(uint8(0), []byte(seed))
		f.Add(uint8(3), []byte(seed))
	}
	f.Fuzz(func(t *testing.T, abi uint8, pattern []byte) {
		if len(pattern) == 0 {
			return
		}
		calls := 0
		q := newInquiry(inquiryABIs[int(abi)%len(inquiryABIs)], func(call bsdkernel.Ioctl) error {
			calls++
			if len(call.Buffer) > 64<<10 {
				return bsdkernel.ENOTTY
			}
			for i := range call.Arg[valueAt:] {
				call.Arg[valueAt+i] = pattern[i%len(pattern)]
			}
			for i := range call.Buffer {
				call.Buffer[i] = pattern[i%len(pattern)]
			}
			return nil
		})
		row := askEverything(q)
		if _, err := json.Marshal(row); err != nil || calls > 1000 || slices.Contains(row.Details.Groups, "") {
			t.Errorf("%d requests, groups %q, error %v", calls, row.Details.Groups, err)
		}
	})
}
