package printer

import (
	"strconv"

	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// NextHopObject writes a row of "ip nexthop".
func (p *Printer) NextHopObject(o *core.NextHopObject) {
	p.nextHopObject("", o)
	p.out.text("\n")
}

func (p *Printer) nextHopObject(key string, o *core.NextHopObject) {
	p.omitRouting(o.Omitted)
	e := &p.out
	e.openObject(key)
	e.uint("id", "id ", uint64(o.ID), " ")
	if len(o.Group) > 0 {
		p.nextHopGroup(o)
	}
	if o.Encapsulation != (core.Encapsulation{}) {
		p.encapsulation(o.Encapsulation)
	}
	if o.Gateway.IsValid() {
		e.addr("gateway", "via ", o.Gateway, " ")
	}
	if o.LinkIndex != 0 {
		e.deviceField("dev", o.LinkName, o.LinkIndex)
	}
	if o.Scope != core.ScopeGlobal || p.Details > 0 {
		e.name("scope", "scope ", p.names.Scopes.Name(uint32(o.Scope)), " ")
	}
	if o.Blackhole {
		e.literal("blackhole", "null", "blackhole ")
	}
	if o.Protocol != core.ProtocolUnspecified || p.Details > 0 {
		e.name("protocol", "proto ", p.names.Protocols.Name(uint32(o.Protocol)), " ")
	}
	e.routeFlags(o.Flags)
	if o.ForForwarding {
		e.literal("fdb", "null", "fdb")
	}
	e.closeObject()
}

func (p *Printer) nextHopGroup(o *core.NextHopObject) {
	if p.Stats > 0 && p.profile.Has(profile.Span{Since: 610}) {
		p.omit("counters of next-hop groups")
	}
	e, before := &p.out, "group "
	e.openArray("group")
	for _, member := range o.Group {
		weight := uint64(member.Weight)
		if p.profile.Faithful && p.profile.Has(profile.Span{Until: 612}) {
			weight = uint64(uint8(weight-1)) + 1 // it knows only the low byte
		}
		e.openObject("")
		e.uint("id", before, uint64(member.ID), "")
		if weight > 1 {
			e.uint("weight", ",", weight, "")
		}
		e.closeObject()
		before = "/"
	}
	e.closeArray()
	e.text(" ")
	if groupType, _ := o.Settings.Lookup(setting.NextHopGroupType.Name); groupType.Text == setting.NextHopGroupResilient {
		e.word("type", "type ", groupType.Text, " ")
		e.openObject("resilient_args")
		e.uint("buckets", "buckets ", routingNumber(o.Settings, setting.NextHopBuckets), " ")
		e.groupTimer("idle_timer", routingNumber(o.Settings, setting.NextHopIdleTimer))
		e.groupTimer("unbalanced_timer", routingNumber(o.Settings, setting.NextHopUnbalancedTimer))
		e.groupTimer("unbalanced_time", routingNumber(o.Settings, setting.NextHopUnbalancedFor))
		e.closeObject()
	}
}

// groupTimer writes seconds as C's %g does.
func (e *emitter) groupTimer(word string, milliseconds uint64) {
	if e.json {
		e.key(word)
	}
	e.text(word)
	e.text(" ")
	e.Buf = strconv.AppendFloat(e.Buf, float64(milliseconds)/1000, 'g', 6, 64)
	e.text(" ")
}
