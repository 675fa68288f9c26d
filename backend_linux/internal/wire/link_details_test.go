package wire

import (
	"encoding/binary"
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/testkit/fakelinux"
)

func detailsOf(d *Decoder, b fakelinux.Builder, attrs ...[]byte) (*core.LinkDetails, error) {
	var link core.Link
	d.With = core.WithDetails
	_, err := d.Link(slices.Concat(b.Link(1, false)[:linkHeaderLen], b.Text(linkName, "x"), slices.Concat(attrs...)), &link)
	return link.Details, err
}

func TestLinkDetails(t *testing.T) {
	inBothOrders(t, func(t *testing.T, d *Decoder, b fakelinux.Builder) {
		vlan := b.Attr(2, b.Attr(5, []byte{0x88, 0xa8}), b.Attr(1, b.U16(260)), b.Attr(2, b.U32(1, 3)), b.Attr(4, b.Attr(1, b.U32(1, 2))), b.Attr(99, b.U32(1)))
		port := b.Attr(5, b.Attr(1, []byte{9}), b.Attr(13, []byte{0x80, 0, 2, 0, 0, 0, 0, 1}), b.Attr(34, b.U32(0)))
		got, err := detailsOf(d, b,
			b.Attr(50, b.U32(68)), b.Attr(34, []byte{0xab, 1}), b.Attr(14, make([]byte, 24), b.U16(300), []byte{0, 0}),
			b.Attr(26, b.Attr(2, b.Attr(8, []byte{0})), b.Attr(10, b.Attr(8, []byte{1}))),
			b.Attr(linkInfo, b.Text(1, "vlan"), vlan, b.Text(4, "bridge"), port))
		want := &core.LinkDetails{
			Device: core.Settings{
				{Name: "min_mtu", Number: 68}, {Name: "port_id", Text: "ab01"}, {Name: "irq", Number: 300}, {Name: "ipv6_addr_gen_mode", Text: "none"},
			},
			Kind: core.Settings{
				{Name: "protocol", Text: "802.1ad"}, {Name: "id", Number: 260}, {Name: "reorder_header", Number: 1}, {Name: "gvrp"},
				{Name: "ingress_qos", Text: "1:2"},
			},
			Port: core.Settings{{Name: "state", Number: 9}, {Name: "designated_root", Text: "8000.02:00:00:00:00:01"}},
		}
		want.Omitted = "some vlan settings"
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("error %v\n%s", err, diff)
		}

		if got, err := detailsOf(d, b, b.Attr(linkInfo, b.Text(1, "can"), vlan)); err != nil || got.Omitted != "can settings" {
			t.Errorf("an unknown kind gives %+v, %v", got, err)
		}
		short := b.Attr(2, b.Attr(4, b.Attr(1, b.U32(1))))
		if _, err := detailsOf(d, b, b.Attr(linkInfo, b.Text(1, "vlan"), short)); !errors.Is(err, ErrMalformed) {
			t.Errorf("a short value gives %v", err)
		}
	})
}

func TestOmittedNamesOnlyWhatIsLost(t *testing.T) {
	inBothOrders(t, func(t *testing.T, d *Decoder, b fakelinux.Builder) {
		for _, c := range []struct {
			kind string
			data []byte
			want string
		}{
			{"ppp", nil, ""},
			{"can", b.Attr(1, b.U32(1)), "can settings"},
			{"wireguard", b.Attr(1, b.U32(1)), "wireguard settings"},
			{"vrf", b.Attr(1, b.U32(1)), ""},
			{"vrf", b.Attr(2, b.U32(1)), "some vrf settings"},
			{"macvlan", b.Attr(6, b.U32(0)), ""},
			{"vlan", b.Attr(2, b.U32(1<<4, 0xffffffff)), ""},
			{"vlan", b.Attr(2, b.U32(1<<5, 0xffffffff)), "some vlan settings"},
		} {
			got, err := detailsOf(d, b, b.Attr(18, b.Text(1, c.kind), b.Attr(2, c.data)))
			if err != nil {
				t.Fatal(err)
			}
			if got.Omitted != c.want {
				t.Errorf("%s with %x: got Omitted %q, want %q", c.kind, c.data, got.Omitted, c.want)
			}
		}
	})
}

func TestDetailsAllocateOnlyTheirStructAndOwnLists(t *testing.T) {
	b := fakelinux.Builder{Order: binary.NativeEndian}
	body := slices.Concat(b.Attr(50, b.U32(68)), b.Attr(51, b.U32(9000)), b.Attr(18, b.Attr(2, b.Attr(1, b.U32(7)))))
	d, link := &Decoder{Order: NativeOrder()}, &core.Link{Kind: "vrf"}
	// The pool of readers may drop one now and then, and the average rounds that away.
	got := testing.AllocsPerRun(200, func() { link.Details, _ = d.linkDetails(body, link) })
	if want := 2.0; got > want+1 {
		t.Errorf("got %v allocations, want %v", got, want)
	}
	if got, want := cap(link.Details.Device), 2; got != want {
		t.Errorf("the device's list has room for %d, want %d", got, want)
	}
}

func TestAnEditedListIsNotSharedAgain(t *testing.T) {
	r := detailsReader{device: core.Settings{{Name: "min_mtu", Number: 68}}}
	first := r.sharedDevice()
	if second := r.sharedDevice(); &first[0] != &second[0] {
		t.Error("equal lists are not shared")
	}
	first[0].Number = 1
	if got, want := r.sharedDevice()[0].Number, uint64(68); got != want {
		t.Errorf("after an edit of an earlier link's list: got %d, want %d", got, want)
	}
}

func TestBridgeVLANsAreJoinedIntoRanges(t *testing.T) {
	d := &Decoder{Order: NativeOrder()}
	var got []core.BridgeVLAN
	for _, vlan := range []core.BridgeVLAN{
		{First: 1, Last: 1, Untagged: true, Default: true}, {First: 2, Last: 2, Untagged: true},
		{First: 3, Last: 9}, {First: 10, Last: 10}, {First: 12, Last: 4094},
	} {
		var row BridgeVLANs
		if _, err := d.BridgeVLANs(EncodeBridgeVLAN(7, vlan), &row); err != nil {
			t.Fatal(err)
		}
		if row.Index != 7 {
			t.Errorf("got index %d, want 7", row.Index)
		}
		got = AppendBridgeVLANs(got, row.VLANs)
	}
	want := []core.BridgeVLAN{
		{First: 1, Last: 1, Untagged: true, Default: true}, {First: 2, Last: 2, Untagged: true}, {First: 3, Last: 10}, {First: 12, Last: 4094},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
