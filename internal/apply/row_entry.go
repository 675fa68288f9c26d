package apply

import (
	"cmp"
	"fmt"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/row"
	"github.com/ifkit/ifkit/internal/setting"
)

type entries struct {
	plain[core.ForwardingEntry]
	// inEveryVLAN has the families of the wishes that name no VLAN.
	inEveryVLAN map[row.Key]bool
}

func (entries) Links(e *core.ForwardingEntry, visit func(string, *int, *string)) {
	visit("link", &e.LinkIndex, &e.LinkName)
	visit("master", &e.Master, &e.MasterName)
	visit("underlay", &e.Underlay, &e.UnderlayName)
}

func (entries) Complete(r *resolver, w *wish[core.ForwardingEntry]) *fieldError {
	e := &w.row
	leadsFar := e.Remote.IsValid() || e.NextHopID != 0
	if !w.given.has("master", "master_index") && !leadsFar {
		e.Master = r.masterOf(e.LinkIndex)
		if r.kindOf(e.LinkIndex) == "bridge" {
			e.Master = e.LinkIndex
		}
		e.MasterName = r.ids.names[e.Master]
	}
	e.State, w.given = cmp.Or(e.State, core.ForwardingStateStatic), w.given.with("link", "link_index", "master", "master_index")
	switch {
	case len(e.HardwareAddr) != ethernetAddrLen:
		return mistake("mac", "a forwarding entry needs one of %d bytes", ethernetAddrLen)
	case e.LinkIndex == 0:
		return mistake("link", "a forwarding entry needs one")
	case e.Master == 0 && !leadsFar:
		return mistake("link", "%q is no bridge's port, and the entry has no remote", e.LinkName)
	}
	return checkAddr("remote", e.Remote, core.AnyFamily)
}

// OwnerOf knows the entries that a kernel makes for a link's own address, and for a VXLAN link's remote.
func (entries) OwnerOf(e *core.ForwardingEntry, linkOf func(int) *core.Link) owner {
	link := linkOf(e.LinkIndex)
	switch {
	case e.State == core.ForwardingStateLearned || e.Flags&core.ForwardingFlagsLocked != 0:
		return learned
	case e.Flags&core.ForwardingFlagsExternallyLearned != 0:
		return daemon
	case link == nil:
	case e.Master != 0 && e.State == core.ForwardingStatePermanent:
		if master := linkOf(e.Master); e.HardwareAddr == link.HardwareAddr || master != nil && e.HardwareAddr == master.HardwareAddr {
			return kernel
		}
	case e.Master == 0 && e.HardwareAddr == zeroMAC:
		if remote, _ := detailsOf(link).Kind.Lookup(setting.VXLANRemote.Name); remote.Text == e.Remote.String() {
			return kernel
		}
	}
	return operator
}

// floods reports whether an address may have several remotes.
func floods(e *core.ForwardingEntry) bool {
	return e.Master == 0 && (e.HardwareAddr == zeroMAC || e.HardwareAddr[0]&1 != 0)
}

func (t entries) Slot(e *core.ForwardingEntry) row.Key {
	key := t.Family(e)
	key.Metric = e.VNI.Or(uint32(e.VLAN))
	if floods(e) {
		key.Addr = e.Remote
	}
	return key
}

// Family leaves out the VLAN: Linux makes a write without one in all VLANs of the port.
func (entries) Family(e *core.ForwardingEntry) row.Key {
	key := row.Key{Text: string(e.HardwareAddr), Scope: uint32(cmp.Or(e.Master, e.LinkIndex))}
	if floods(e) {
		key.Addr = e.Remote
	}
	return key
}

func (entries) Succeeds(want, have *core.ForwardingEntry, closely bool) bool {
	return !closely || !floods(want) || want.RemotePort == have.RemotePort && want.RemoteVNI == have.RemoteVNI && want.Underlay == have.Underlay
}

func (entries) Essence(e *core.ForwardingEntry) core.ForwardingEntry {
	reduced := *e
	reduced.Flags &^= core.ForwardingFlagsOffloaded
	reduced.Updated, reduced.Expires = core.Optional[time.Duration]{}, core.Optional[time.Duration]{}
	if floods(e) { // all its remotes share one state
		reduced.State = core.ForwardingStatePermanent
	}
	return reduced
}

// Prepare spares the copies that the kernel makes of an entry whose VLAN a person left out.
func (t entries) Prepare(c *comparison, all *table[core.ForwardingEntry]) map[*core.ForwardingEntry]verdict {
	for i := range all.wishes {
		if w := &all.wishes[i]; !w.given.has("vlan") {
			t.inEveryVLAN[t.Family(&w.row)] = true
		}
	}
	verdicts := map[*core.ForwardingEntry]verdict{}
	for i := range c.view.ForwardingEntries {
		if e := &c.view.ForwardingEntries[i]; e.VLAN != 0 && t.inEveryVLAN[t.Family(e)] {
			verdicts[e] = spared
		}
	}
	return verdicts
}

func (t entries) AddOps(s *slot[core.ForwardingEntry]) {
	remove := func(e core.ForwardingEntry) core.Change { return core.DeleteForwardingEntry{Entry: t.Essence(&e)} }
	for i := range s.pairs {
		p := &s.pairs[i]
		if p.target == nil || s.isTaken(p) {
			continue
		}
		step, mode, at := s.stepOf(p), core.Replace, stageEntries
		if floods(p.target) {
			mode = core.Append
		}
		if p.target.VLAN != 0 {
			at = stageVLANEntries
		}
		if p.partner >= 0 {
			if h := &s.rows[p.partner]; floods(h.row) || h.row.Flags != p.target.Flags || (h.row.NextHopID == 0) != (p.target.NextHopID == 0) {
				step.Anew = true
				s.add(s.remove(at, step, h, remove))
			}
		}
		s.add(s.put(at, step, p, func(e core.ForwardingEntry) core.Change {
			return core.PutForwardingEntry{Mode: mode, Entry: t.Essence(&e)}
		}))
	}
	for i := range s.rows {
		if h := &s.rows[i]; h.isSurplus {
			s.add(s.remove(stageOldEntries, nil, h, remove))
		}
	}
}

func (entries) Describe(e *core.ForwardingEntry) string {
	return fmt.Sprintf("forwarding entry %v on %q", e.HardwareAddr, e.LinkName)
}
