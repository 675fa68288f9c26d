package wire

import (
	"encoding/binary"
	"testing"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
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
			if err != nil || len(notices) != len(c.want) || len(notices) == 1 && notices[0].Action != c.want[0] {
				t.Errorf("%s: %+v, %v", name, notices, err)
			}
		}
	})
}

func FuzzNotices(f *testing.F) {
	b := fakelinux.Builder{Order: binary.LittleEndian}
	f.Add(b.Message(TypeNewLink, 2, b.Link(2, true)))
	f.Add(append(b.Message(TypeNewAddress+1, 0, b.Address(2, true)), b.Message(TypeNewNeighbor, 0, b.Neighbor(2))...))
	f.Add(b.Message(TypeNewRoute, flagReplace, multipathRoute(b)))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		notices, _ := new(Decoder).AppendNotices(nil, datagram, core.AllObjects)
		if most := len(datagram) / HeaderLen; len(notices) > most {
			t.Errorf("more rows than %d bytes have room for", len(datagram))
		}
	})
}
