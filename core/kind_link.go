package core

import (
	"math"
	"slices"

	"github.com/ifkit/ifkit/internal/row"
	"github.com/ifkit/ifkit/internal/setting"
)

var linkKind = kind[Link]{
	shared: row.Kind[Link, Snapshot, Event]{
		Bit: uint8(LinkObjects), Name: "link", Plural: "links",
		Rows:  func(s *Snapshot) *[]Link { return &s.Links },
		Sides: func(e *Event) (_, _ **Link) { return &e.Link.Old, &e.Link.New },
		Key:   (*Link).key, Links: (*Link).relatives, Renumber: (*Link).renumber,
		Align: (*Link).alignWith,
	},
	trim:       (*Link).trim,
	identities: []func(*Link) identity{func(l *Link) identity { return identity{key: l.key()} }},
}

func (l *Link) key() row.Key { return row.Key{Scope: uint32(l.Index)} }

func (l *Link) relatives(visit func(*int, *string)) {
	if !l.ParentNamespaceID.Valid {
		visitLink(&l.Parent.Value, &l.ParentName, visit)
	}
	visitLink(&l.Master, &l.MasterName, visit)
}

func (l *Link) renumber(to func(int) int) {
	l.Index = to(l.Index)
	renumberBy(l, (*Link).relatives, to)
	l.editSettings(func(list Settings, group setting.Group) Settings {
		// A tunnel that was moved here still refers to links of the namespace that it left.
		if group.Place == setting.OfKind && l.ParentNamespaceID.Valid {
			return list
		}
		return list.renumbered(group, to)
	})
}

// editSettings gives the link a copy of its details, with each list as edit returns it.
func (l *Link) editSettings(edit func(Settings, setting.Group) Settings) {
	if l.Details == nil {
		return
	}
	d := *l.Details
	d.Device = edit(d.Device, setting.Group{Place: setting.OfDevice})
	d.Kind = edit(d.Kind, setting.Group{Place: setting.OfKind, Kind: l.Kind})
	d.Port = edit(d.Port, setting.Group{Place: setting.OfPort, Kind: l.MasterKind})
	d.Members = slices.Clone(d.Members)
	for i := range d.Members {
		d.Members[i].Settings = edit(d.Members[i].Settings, setting.Group{Place: setting.OfPort, Kind: l.Kind})
	}
	l.Details = &d
}

func (l *Link) alignWith(other *Link) {
	l.dropVolatileHardware()
	other.dropVolatileHardware()
	l.Stats, other.Stats, l.IPv6Stats, other.IPv6Stats = nil, nil, nil, nil
	if l.Details == nil || other.Details == nil {
		l.Details = other.Details
		return
	}
	l.editSettings(Settings.steady)
	other.editSettings(Settings.steady)
	l.Details.fillOmitted(other.Details)
	other.Details.fillOmitted(l.Details)
	other.Details.Omitted = l.Details.Omitted
}

// fillOmitted takes from another reading the lists that this one could not read.
func (d *LinkDetails) fillOmitted(other *LinkDetails) {
	if d.Omitted == "" {
		return
	}
	if len(d.Kind) == 0 {
		d.Kind = other.Kind
	}
	if len(d.Port) == 0 {
		d.Port = other.Port
	}
}

func (l *Link) trim(held Contents) {
	l.trimHardware(held)
	if held.With&WithNamespaceNames == 0 {
		l.ParentNamespace = ""
	}
	if held.With&WithVirtualFunctions == 0 {
		l.VirtualFunctions = 0
	}
	l.editSettings(func(list Settings, group setting.Group) Settings { return list.knownTo(group, held.Revision) })
	if l.Details != nil && held.With&WithBridgeVLANs == 0 {
		l.Details.VLANs = nil
	}
	if held.Revision < 1 {
		l.trimToFirstRelease()
	}
}

// trimToFirstRelease edits the details, which must be a copy.
func (l *Link) trimToFirstRelease() {
	l.Flags &^= LinkStayAllMulticast
	if d := l.Details; d != nil {
		d.Capabilities, d.Enabled = d.Capabilities&math.MaxUint32, d.Enabled&math.MaxUint32
		d.VirtualHosts = slices.Clone(d.VirtualHosts)
		for i, host := range d.VirtualHosts {
			d.VirtualHosts[i] = VirtualHost{ID: host.ID, State: host.State, AdvertBase: host.AdvertBase, AdvertSkew: host.AdvertSkew}
		}
	}
}
