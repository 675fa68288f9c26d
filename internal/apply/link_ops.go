package apply

import (
	"slices"
	"strconv"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// linkTable is the links of a goal.
type linkTable struct{ *goal }

// linkRound finds the operations on links that one reading calls for.
type linkRound struct {
	*comparison
	// unready has the links that those on top of them must wait for.
	unready map[int]bool
	// reshuffled has the masters that gain or lose a port, which may change them.
	reshuffled map[int]bool
	// anew has the steps of the links that are deleted and made again.
	anew map[int]*Step
	// paired has the veths that their other end has made, and whether that is blocked.
	paired map[int]bool
	// addresses has each link's, once needed.
	addresses map[int][]core.Address
}

func (linkTable) compare(c *comparison) {
	r := &linkRound{c, map[int]bool{}, map[int]bool{}, map[int]*Step{}, map[int]bool{}, nil}
	r.deleteDoomed()
	for _, w := range c.links {
		if have := c.link(w.id); w.master.Valid && (have == nil || have.Master != w.master.Value) {
			r.reshuffled[w.master.Value] = true
			if have != nil {
				r.reshuffled[have.Master] = true
			}
		}
	}
	for _, w := range c.links {
		if have := c.link(w.id); have == nil {
			r.create(w)
		} else if d := c.changesOf(w, have); !d.isEmpty() {
			r.change(w, have, &d)
		}
	}
}

func linkStep(eventType core.EventType, old, now *core.Link) *Step {
	delta := core.Delta[core.Link]{Old: old, New: now}
	return &Step{Event: core.Event{Type: eventType, Link: delta}, subject: func() string { return "link " + strconv.Quote(delta.Row().Name) }}
}

// deleteDoomed deletes each link after those that rest on it.
func (r *linkRound) deleteDoomed() {
	if len(r.doomed) == 0 {
		return
	}
	above, visited := r.view.dependents(), map[int]bool{}
	var visit func(id, from int)
	visit = func(id, from int) {
		have, d := r.view.links[id], r.doomed[id]
		if d == nil || visited[id] || r.view.indexes[id] != d.index {
			return
		}
		visited[id] = true
		for _, upper := range above[id] {
			visit(upper, id)
		}
		o := op{
			stage: stageLast, step: linkStep(core.EventRemoved, have, nil), change: core.DeleteLink{Index: d.index},
			effect: effect{object: core.LinkObjects, link: id, drops: true, deletes: true},
		}
		if w := r.linkByID[id]; w != nil {
			o.step = linkStep(core.EventChanged, have, r.shown(w, have))
			o.step.Anew, r.anew[id] = true, o.step
		}
		o.step.Loses = lossOf(have)
		if d.inTheWay {
			o.stage = stageInTheWay
		}
		if have.Kind == r.kernel.PeerKind {
			o.effect.peer = localParent(have)
			if from != 0 {
				o.change = nil
			}
		}
		r.add(o)
	}
	for i := range r.view.Links {
		visit(r.view.Links[i].Index, 0)
	}
}

// inKernel returns settings with indexes for IDs.
func (c *comparison) inKernel(list core.Settings, group settingGroup) core.Settings {
	list = slices.Clone(list)
	for i := range list {
		if d := group.Find(list[i].Name); d != nil && d.Type == setting.LinkIndex {
			list[i].Number = uint64(c.index(int(list[i].Number)))
		}
	}
	return list
}

func (r *linkRound) create(w *linkWish) {
	r.unready[w.id] = true
	o := op{stage: stageShape, step: r.anew[w.id], effect: effect{object: core.LinkObjects, link: w.id, master: w.master.Value, creates: true}}
	if o.step == nil {
		o.step = linkStep(core.EventAdded, nil, r.shown(w, &core.Link{Index: w.id, Name: w.name, Type: core.LinkTypeVoid}))
	}
	if blocked, isMade := r.paired[w.id]; isMade {
		o.blocked = blocked
		r.add(o)
		return
	}
	add := r.newEnd(w)
	add.Kind = w.kind
	if peer := r.linkByID[w.parent.Value]; w.kind == r.kernel.PeerKind && peer != nil {
		add.Peer = new(r.newEnd(peer))
		o.effect.peer, o.effect.peerMaster = peer.id, peer.master.Value
	} else if w.kind != r.kernel.PeerKind {
		add.Parent = r.index(w.parent.Value)
	}
	group := r.group(setting.OfKind, w.kind)
	// A setting that names a port, such as a bond's primary, comes in a later round.
	add.Settings = r.inKernel(slices.DeleteFunc(slices.Clone(w.ofKind.list), func(s core.Setting) bool {
		d := group.Find(s.Name)
		return d.Type == setting.LinkIndex && s.Name != setting.VXLANUnderlay.Name || isEmpty(s) && d.Type > setting.Word
	}), group)
	o.change = add
	o.blocked = r.unready[r.lower(w)] || w.foreign || w.kind == r.kernel.PeerKind && add.Peer == nil
	if add.Peer != nil {
		r.paired[w.parent.Value] = o.blocked
	}
	r.add(o)
}

// newEnd has what a link can be given as it is made. Later rounds do the rest.
func (r *linkRound) newEnd(w *linkWish) core.AddLink {
	add := core.AddLink{Name: w.name, MTU: w.mtu.Value, QueueLength: w.queue, HardwareAddr: w.mac}
	// An address that is inherited goes on following the parent's.
	parent := r.link(w.parent.Value)
	if parent != nil && w.kind == "vlan" && parent.HardwareAddr == w.mac {
		add.HardwareAddr = ""
	}
	if parent != nil && slices.Contains(r.kernel.Stacked, w.kind) && add.MTU > parent.MTU {
		add.MTU = 0 // if the kernel refuses it, an undoing still has the link
	}
	joinsDown := r.kernel.Masters[r.kindOf(w.master.Value)].JoinsDown
	if master := r.link(w.master.Value); master != nil && !joinsDown {
		add.Master = r.index(master.Index)
	}
	// A link makes its IPv6 address as it comes up, by its settings at that moment.
	add.Up = w.on&core.LinkUp != 0 && len(w.device.list) == 0 && !joinsDown
	return add
}

func (r *linkRound) change(w *linkWish, have *core.Link, d *linkChanges) {
	index, step := r.index(w.id), linkStep(core.EventChanged, have, r.shown(w, have))
	write := func(at stage, blocked bool, change core.Change) {
		r.add(op{stage: at, step: step, change: change, blocked: blocked, effect: effect{object: core.LinkObjects, link: w.id, master: d.master.Value, drops: d.dropsRows()}})
	}
	r.unready[w.id] = d.shapes()
	for _, name := range d.oldNames {
		write(stageRelease, false, core.DeleteAltName{Index: index, Name: name})
	}
	if d.readdresses {
		for _, a := range r.addressesOf(have) {
			a.LinkIndex = index
			write(stageRelease, false, core.DeleteAddress{Address: a})
		}
	}

	// A port that leaves gets back what its master had set, so it is read again first.
	former, next := r.kernel.Masters[have.MasterKind], r.kernel.Masters[r.kindOf(d.master.Value)]
	leaves := d.master.Valid && have.Master != 0 && (d.master.Value == 0 || former.SetsMTU || next.JoinsDown)
	if leaves {
		write(stageRelease, false, core.SetLink{Index: index, Master: core.Some(0)})
	}
	waits := leaves && former.SetsMTU || r.unready[r.lower(w)]
	goesDown := r.makeIdle(w, have, d, step) || d.master.Value != 0 && next.JoinsDown
	if isUp(have) && (goesDown || d.up == core.Some(false)) {
		write(stageRelease, false, core.SetLink{Index: index, Up: core.Some(false)})
	}
	if goesDown || leaves {
		w.keepState(have)
	}

	if d.set != (core.SetLink{}) {
		d.set.Index = index
		// A bridge takes these from its ports, but no longer once they have been set.
		followsPorts := r.reshuffled[w.id] && (d.set.HardwareAddr != "" || d.set.MTU.Valid && !r.kernel.Masters[w.kind].SetsMTU)
		write(stageShape, waits || followsPorts, d.set)
	}
	if len(d.device)+len(d.kind) > 0 {
		kindSettings := r.inKernel(d.kind, r.group(setting.OfKind, have.Kind))
		waits = waits || r.lacksLink
		write(stageShape, waits, core.ConfigureLink{Index: index, Device: d.device, Kind: kindSettings})
	}
	if d.up.Value {
		write(stageShape, waits || goesDown, core.SetLink{Index: index, Up: d.up})
	}
	if d.master.Value != 0 {
		write(stageJoin, leaves && former.SetsMTU || waits && next.SetsMTU, core.SetLink{Index: index, Master: core.Some(r.index(d.master.Value))})
	}
	if len(d.port) > 0 {
		write(stagePort, false, core.ConfigureLink{Index: index, Port: r.inKernel(d.port, r.group(setting.OfPort, have.MasterKind))})
	}
	for _, vlans := range d.putVLANs {
		write(stagePort, false, core.PutBridgeVLAN{Index: index, VLAN: vlans})
	}
	for _, vlans := range d.takenVLANs {
		write(stagePort, false, core.DeleteBridgeVLAN{Index: index, VLAN: vlans})
	}
	for _, name := range d.newNames {
		write(stagePort, false, core.AddAltName{Index: index, Name: name})
	}
}

// addressesOf leaves out those that the kernel made, as nothing would add them again.
func (r *linkRound) addressesOf(link *core.Link) []core.Address {
	if r.addresses == nil {
		r.addresses = map[int][]core.Address{}
		for _, a := range r.view.Addresses {
			if (addresses{}).OwnerOf(&a, r.view.link) <= daemon {
				r.addresses[a.LinkIndex] = append(r.addresses[a.LinkIndex], a)
			}
		}
	}
	return r.addresses[link.Index]
}

// keepState has a link come up again that is down only for a moment.
func (w *linkWish) keepState(have *core.Link) {
	if w.off&core.LinkUp == 0 {
		w.on |= have.Flags & core.LinkUp
	}
}

// makeIdle releases a master's ports if its new settings need that, and reports
// whether they need it to be down.
func (r *linkRound) makeIdle(w *linkWish, have *core.Link, d *linkChanges, step *Step) bool {
	master := r.kernel.Masters[have.Kind]
	changes := func(names []string) bool {
		return slices.ContainsFunc(d.kind, func(s core.Setting) bool { return slices.Contains(names, s.Name) })
	}
	if !changes(master.WhenEmpty) {
		return changes(master.WhenDown)
	}
	for i := range r.view.Links {
		if port := &r.view.Links[i]; port.Master == w.id {
			r.add(op{
				stage: stageRelease, step: step, change: core.SetLink{Index: r.index(port.Index), Master: core.Some(0)},
				effect: effect{object: core.LinkObjects, link: port.Index, drops: true},
			})
		}
	}
	return true
}
