package core

import (
	"cmp"

	"github.com/ifkit/ifkit/internal/row"
)

var forwardingKind = kind[ForwardingEntry]{
	shared: row.Kind[ForwardingEntry, Snapshot, Event]{
		Bit: uint8(ForwardingObjects), Name: "forwarding_entry", Plural: "forwarding_entries",
		Rows:  func(s *Snapshot) *[]ForwardingEntry { return &s.ForwardingEntries },
		Sides: func(e *Event) (_, _ **ForwardingEntry) { return &e.ForwardingEntry.Old, &e.ForwardingEntry.New },
		Key:   (*ForwardingEntry).key, Links: (*ForwardingEntry).links,
		Renumber: func(e *ForwardingEntry, to func(int) int) { renumberBy(e, (*ForwardingEntry).links, to) },
		Align:    func(a, b *ForwardingEntry) { a.Updated, a.Expires = b.Updated, b.Expires },
	},
	identities: []func(*ForwardingEntry) identity{
		func(e *ForwardingEntry) identity { return identity{key: e.key()} },
		func(e *ForwardingEntry) identity { return identity{key: e.keyOfAnyRemote()} },
	},
	transient: func(e *ForwardingEntry) bool { return e.State == ForwardingStateLearned },
}

// key files a bridge's entry under the bridge, so that a new port is a change.
func (e *ForwardingEntry) key() row.Key {
	k := e.keyOfAnyRemote()
	k.Addr = e.Remote
	if e.RemotePort != 0 || e.RemoteVNI.Valid || e.Underlay != 0 {
		k.Text += phrase{}.with(true, e.RemotePort, e.RemoteVNI, e.Underlay).String()
	}
	return k
}

func (e *ForwardingEntry) keyOfAnyRemote() row.Key {
	return row.Key{Text: string(e.HardwareAddr), Scope: uint32(cmp.Or(e.Master, e.LinkIndex)), Metric: e.VNI.Or(uint32(e.VLAN))}
}

func (e *ForwardingEntry) links(visit func(*int, *string)) {
	visitLink(&e.LinkIndex, &e.LinkName, visit)
	visitLink(&e.Master, &e.MasterName, visit)
	visitLink(&e.Underlay, &e.UnderlayName, visit)
}
