package apply

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/row"
)

// goal is what a host should be.
type goal struct {
	*Plan
	// links has each wish after those of the links that it rests on.
	links    []*linkWish
	linkByID map[int]*linkWish
	doomed   map[int]*doom
	// tables is in the order of kind.All.
	tables []anyTable
	// addressTable is the one of them that routes depend on.
	addressTable *table[core.Address]
	// ordered is set if a row may be removed and added again to get its place.
	ordered bool
	// managed is set if rows of daemons, and rows that expire, may be changed.
	managed bool
}

// anyTable is the part of a goal about one kind of row.
type anyTable interface {
	// resolve takes the wishes of a file, and what it allows to be removed.
	resolve(*resolver) error
	// restore takes the rows of a reading that the effects may have changed.
	restore(before *view, done reached)
	compare(*comparison)
	// fix follows the first comparison. It keeps later ones to the rows that this
	// one would change, and to those that the kernel may drop meanwhile.
	fix(first *comparison, planned reached)
	// unlearned describes the advertised rows that the effects have cost.
	unlearned(before, now *view, done reached) []string
	withoutNewIDs(*core.Event)
}

func newTables(g *goal) []anyTable {
	var tables []anyTable
	for _, k := range kind.All {
		switch k.Object() {
		case core.LinkObjects:
			tables = append(tables, linkTable{g})
		case core.StackObjects:
			tables = append(tables, newTable[core.Stack](g, stacks{}))
		case core.AddressObjects:
			g.addressTable = newTable[core.Address](g, addresses{})
			tables = append(tables, g.addressTable)
		case core.NeighborObjects:
			tables = append(tables, newTable[core.Neighbor](g, neighbors{goal: g}))
		case core.NextHopObjects:
			tables = append(tables, newTable[core.NextHopObject](g, nextHops{}))
		case core.RouteObjects:
			tables = append(tables, newTable[core.Route](g, routes{goal: g}))
		case core.RuleObjects:
			tables = append(tables, newTable[core.Rule](g, rules{}))
		case core.ForwardingObjects:
			tables = append(tables, newTable[core.ForwardingEntry](g, entries{inEveryVLAN: map[row.Key]bool{}}))
		default:
			panic("apply: no treatment of " + k.Object().String())
		}
	}
	return tables
}

func (p *Plan) newGoal() *goal {
	g := &goal{Plan: p, linkByID: map[int]*linkWish{}, doomed: map[int]*doom{}}
	g.tables = newTables(g)
	return g
}

// comparison finds the operations that lead from one reading to a goal.
type comparison struct {
	*goal
	view    *view
	ops     []op
	effects effects
	// neededObjects has the next-hop objects that the rows which stay refer to.
	neededObjects map[uint32]bool
	// wantedPrefixes has the wanted addresses and their networks, on whatever link.
	wantedPrefixes map[netip.Prefix]bool
	// verified has the addresses that are not tentative, once needed.
	verified map[netip.Addr]bool
	// networks has those of the wanted addresses, once needed.
	networks map[network]bool
	// lacksLink is set by index when it meets a link that is not there.
	lacksLink bool
	// spared says why rows that would be pruned are not.
	spared []string
}

func (g *goal) compare(v *view) *comparison {
	c := &comparison{goal: g, view: v, effects: newEffects(), neededObjects: map[uint32]bool{}}
	for _, t := range slices.Backward(g.tables) { // so that a row is seen before what it needs
		t.compare(c)
	}
	slices.SortStableFunc(c.ops, func(a, b op) int { return cmp.Compare(a.stage, b.stage) })
	return c
}

// link returns a link of the host, or nil if it is absent or must go first.
func (c *comparison) link(id int) *core.Link {
	if d := c.doomed[id]; d != nil && d.inTheWay {
		return nil
	}
	return c.view.links[id]
}

// index turns an ID into the kernel's index. The next operation is blocked if there is none.
func (c *comparison) index(id int) int {
	if id == 0 {
		return 0
	}
	if c.link(id) == nil {
		c.lacksLink = true
		return id
	}
	return c.view.indexes[id]
}

func (c *comparison) add(o op) {
	o.blocked, c.lacksLink = o.blocked || c.lacksLink, false
	c.ops = append(c.ops, o)
	c.effects.add(&o.effect)
}

func (g *goal) fix(first *comparison) {
	for _, reason := range first.spared {
		g.warn("%s", reason)
	}
	planned := first.effects.reach(first.view)
	for _, t := range g.tables {
		t.fix(first, planned)
	}
}

// hideNewIDs points an event at copies of its rows in which a link that is still to be made has no index.
func hideNewIDs[T core.Row](k kind.Of[T], e *core.Event) {
	old, now := k.Sides(e)
	for _, side := range [...]**T{old, now} {
		if *side == nil {
			continue
		}
		*side = new(**side)
		k.Renumber(*side, func(id int) int {
			if id > firstNewID {
				return 0
			}
			return id
		})
	}
}
