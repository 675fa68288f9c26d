package core

import (
	"github.com/ifkit/ifkit/internal/row"
	"github.com/ifkit/ifkit/internal/setting"
)

var nextHopObjectKind = kind[NextHopObject]{
	shared: row.Kind[NextHopObject, Snapshot, Event]{
		Bit: uint8(NextHopObjects), Name: "nexthop", Plural: "nexthops",
		Rows:  func(s *Snapshot) *[]NextHopObject { return &s.NextHopObjects },
		Sides: func(e *Event) (_, _ **NextHopObject) { return &e.NextHopObject.Old, &e.NextHopObject.New },
		Key:   (*NextHopObject).key, Links: (*NextHopObject).links,
		Renumber: func(o *NextHopObject, to func(int) int) { renumberBy(o, (*NextHopObject).links, to) },
		Align: func(a, b *NextHopObject) {
			group := setting.Group{Place: setting.OfNextHopObject}
			a.Settings, b.Settings = a.Settings.steady(group), b.Settings.steady(group)
		},
	},
	identities: []func(*NextHopObject) identity{func(o *NextHopObject) identity { return identity{key: o.key()} }},
}

func (o *NextHopObject) key() row.Key { return row.Key{Scope: o.ID} }

func (o *NextHopObject) links(visit func(*int, *string)) { visitLink(&o.LinkIndex, &o.LinkName, visit) }
