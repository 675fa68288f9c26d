package wire

import (
	"encoding/binary"
	"reflect"
	"slices"
	"testing"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/setting"
	"github.com/ifkit/ifkit/internal/testkit/fakelinux"
)

func TestNoticeActions(t *testing.T) {
	inBothOrders(t, func(t *testing.T, d *Decoder, b fakelinux.Builder) {
		route, link := b.Route(1, 2), b.Link(2, true)
		for name, c := range map[string]struct {
			message []byte
			want    []backend.Action
		}{
			"add":            {b.Message(TypeNewRoute, flagCreate|flagExclusive, route), []backend.Action{backend.Put}},
			"append":         {b.Message(TypeNewRoute, flagCreate|flagAppend, route), []backend.Action{backend.Put}},
			"prepend":        {b.Message(TypeNewRoute, flagCreate, route), []backend.Action{backend.PutFirst}},
			"replace":        {b.Message(TypeNewRoute, flagReplace, route), []backend.Action{backend.Replace}},
			"delete":         {b.Message(TypeNewRoute+1, 0, route), []backend.Action{backend.Delete}},
			"link":           {b.Message(TypeNewLink+1, 0, link), []backend.Action{backend.Delete}},
			"bridge port":    {b.Message(TypeNewLink+1, 0, append([]byte{7}, link[1:]...)), nil},
			"wireless event": {b.Message(TypeNewLink, 0, append(link[:linkHeaderLen:linkHeaderLen], b.Text(linkName, "wlan0")...)), nil},
		} {
			notices, err := d.AppendNotices(nil, c.message, core.AllObjects)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			var got []backend.Action
			for _, n := range notices {
				got = append(got, n.Action)
				if want := name == "add" || name == "append" || name == "prepend"; n.Created != want {
					t.Errorf("%s: got Created %v, want %v", name, n.Created, want)
				}
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("%s: got %v, want %v", name, got, c.want)
			}
		}
	})
}

func TestNoticesThatAmendALink(t *testing.T) {
	inBothOrders(t, func(t *testing.T, d *Decoder, b fakelinux.Builder) {
		d.With = core.WithDetails | core.WithBridgeVLANs
		vlan := func(flags, id uint16) []byte { return b.Attr(2, b.U16(flags), b.U16(id)) }
		ofPort := func(master uint32, attrs ...[]byte) []byte {
			return b.Message(TypeNewLink, 0, slices.Concat([]byte{7, 0, 0, 0}, b.U32(2, 0, 0), b.Attr(10, b.U32(master)), slices.Concat(attrs...)))
		}
		before := core.LinkDetails{Device: core.Settings{{Name: "ipv4_forwarding"}}, VLANs: []core.BridgeVLAN{{First: 9, Last: 9}}}
		for name, c := range map[string]struct {
			message []byte
			want    core.LinkDetails
		}{
			"hairpin and VLANs": {
				ofPort(3, b.Attr(12, b.Attr(4, []byte{1})), b.Attr(26, vlan(6, 1), vlan(8, 10), vlan(16, 20), vlan(0, 30))),
				core.LinkDetails{Device: before.Device, Port: core.Settings{{Name: setting.BridgePortHairpin.Name, Number: 1}}, VLANs: []core.BridgeVLAN{
					{First: 1, Last: 1, Untagged: true, Default: true}, {First: 10, Last: 20}, {First: 30, Last: 30},
				}},
			},
			"no VLAN left":        {ofPort(3), core.LinkDetails{Device: before.Device}},
			"another bridge":      {ofPort(4), before},
			"a card's own switch": {ofPort(3, b.Attr(26, b.Attr(0, b.U16(2)))), before},
			"forwarding": {
				b.Message(TypeNewStack, 0, slices.Concat([]byte{2, 0, 0, 0}, b.Attr(1, b.U32(2)), b.Attr(2, b.U32(1)))),
				core.LinkDetails{Device: core.Settings{{Name: "ipv4_forwarding", Number: 1}}, VLANs: before.VLANs},
			},
		} {
			notices, err := d.AppendNotices(nil, c.message, core.AllObjects)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			link := core.Link{Index: 2, Master: 3, MasterKind: "bridge", Details: &before}
			for _, n := range notices {
				n.Edit(&link)
			}
			if !reflect.DeepEqual(*link.Details, c.want) {
				t.Errorf("%s: got %+v, want %+v", name, *link.Details, c.want)
			}
		}
		if before.Device[0].Number != 0 {
			t.Error("got the old row modified, want a copy")
		}
	})
}

func FuzzNotices(f *testing.F) {
	b := fakelinux.Builder{Order: binary.LittleEndian}
	f.Add(b.Message(TypeNewLink, 2, b.Link(2, true)))
	f.Add(append(b.Message(TypeNewAddress+1, 0, b.Address(2, true)), b.Message(TypeNewNeighbor, 0, b.Neighbor(2))...))
	f.Add(b.Message(TypeNewRoute, flagReplace, multipathRoute(b)))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		notices, _ := (&Decoder{With: core.WithDetails | core.WithBridgeVLANs}).AppendNotices(nil, datagram, core.AllObjects)
		if most := len(datagram) / HeaderLen; len(notices) > most {
			t.Errorf("more rows than %d bytes have room for", len(datagram))
		}
	})
}
