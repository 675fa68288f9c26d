package apply

import (
	"maps"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/row"
)

// stage orders the operations.
type stage uint8

const (
	stageInTheWay stage = iota // links that must go before others can be made
	stageStacks
	stageRelease
	stageShape // links are made and set, each after what it rests on
	stageJoin
	stagePort
	stageAddressesInTheWay
	stageAddresses
	stageSecondaries
	stageOldAddresses
	stageNeighbors
	stageDirectRoutes // by which the gateways below are reached
	stageNextHopsInTheWay
	stageNextHops
	stageGroups
	stageMixedRoutes // those with gateways that a direct one must follow
	stageRoutes
	stageEntries
	stageVLANEntries
	stageRules
	stageOldRules
	stageOldEntries
	stageOldRoutes
	stageOldGroups
	stageOldNextHops
	stageOldNeighbors
	stageLast // what cannot be undone
)

// op is one write.
type op struct {
	stage stage
	step  *Step
	// change is nil for the other end of a veth, which needs no write of its own.
	change core.Change
	// blocked is set if it needs a link that an earlier round must make or set.
	blocked bool
	// awaits is set if it needs what the kernel is still busy with, such as a carrier.
	awaits bool
	// optional is set if it only puts back a row that the file does not mention.
	optional bool
	effect   effect
}

func (o *op) validate() error {
	if o.change == nil {
		return nil
	}
	return o.change.Validate()
}

// lastOfRound returns the last stage that can run on the same reading as this operation.
func (o *op) lastOfRound() stage {
	switch {
	case o.stage < stageRelease:
		return o.stage
	case o.stage <= stagePort:
		return stagePort
	case o.stage <= stageOldAddresses && o.effect.drops:
		return stageOldAddresses
	case o.stage == stageNextHopsInTheWay: // which takes groups along
		return o.stage
	case o.stage < stageLast:
		return stageLast - 1
	}
	return stageLast
}

func isRemoval(change core.Change) bool {
	switch change.(type) {
	case core.DeleteLink, core.DeleteAltName, core.DeleteBridgeVLAN, core.DeleteAddress, core.DeleteNeighbor,
		core.DeleteRoute, core.DeleteRule, core.DeleteNextHopObject, core.DeleteForwardingEntry:
		return true
	}
	return false
}

// effect is what an operation may change.
type effect struct {
	// object and key name a row other than a link, and owner is whose that is.
	object core.Objects
	key    row.Key
	owner  owner
	// link is the link that changes, or whose row it is. master is one that it joins.
	link, master int
	// peer is the other end of a veth that is made or deleted, and peerMaster that end's master.
	peer, peerMaster int
	// drops is set if the kernel may drop rows of the link.
	drops            bool
	creates, deletes bool
}

// effects adds up those of many operations.
type effects struct {
	// rows holds the highest owner among the rows that were written under a key.
	rows                               map[core.Objects]map[row.Key]owner
	changed, dropped, created, deleted map[int]bool
	// indirect is set if routes may be dropped for their source or their object.
	indirect bool
}

func newEffects() effects {
	return effects{
		rows: map[core.Objects]map[row.Key]owner{}, changed: map[int]bool{}, dropped: map[int]bool{}, created: map[int]bool{}, deleted: map[int]bool{},
	}
}

func (e *effects) add(one *effect) {
	note := func(set map[int]bool, id int, happens bool) {
		if happens && id != 0 {
			set[id] = true
		}
	}
	if one.object != core.LinkObjects {
		if e.rows[one.object] == nil {
			e.rows[one.object] = map[row.Key]owner{}
		}
		e.rows[one.object][one.key] = max(e.rows[one.object][one.key], one.owner)
	}
	note(e.changed, one.link, one.object == core.LinkObjects && !one.creates && one.link < firstNewID)
	note(e.dropped, one.link, one.drops && one.link < firstNewID)
	for _, id := range [...]int{one.link, one.peer} {
		note(e.created, id, one.creates)
		note(e.deleted, id, one.deletes)
	}
	for _, master := range [...]int{one.master, one.peerMaster} {
		note(e.changed, master, master < firstNewID)
		note(e.dropped, master, master < firstNewID)
	}
	e.indirect = e.indirect || one.drops && one.link < firstNewID
}

func (e *effects) dropsRows() bool { return e.indirect || len(e.dropped) > 0 }

func (e *effects) touches(object core.Objects, key row.Key) bool {
	_, touched := e.rows[object][key]
	return touched
}

// reached is the links that some effects may have changed, and those that may have lost rows.
type reached struct {
	*effects
	links, rowsOf map[int]bool
}

func (e *effects) reach(v *view) reached {
	changed := maps.Clone(e.changed)
	if len(e.rows[core.StackObjects]) > 0 { // which the kernel copies to every link
		for id := range v.links {
			changed[id] = true
		}
	}
	return reached{e, v.reach(changed), v.reach(e.dropped)}
}

func loss(omitted string) string {
	if omitted == "" {
		return ""
	}
	return "its " + omitted + ", which the model lacks"
}

// losing marks the removal of a row that was not read whole, and puts it off if nothing takes its place.
func (o op) losing(omitted string) op {
	if omitted != "" {
		o.step.Loses = loss(omitted)
		if o.step.Type == core.EventRemoved {
			o.stage = stageLast
		}
	}
	return o
}
