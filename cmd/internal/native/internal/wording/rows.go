package wording

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

func linkPhrases(_ *Describer, l *core.Link) (name, facts string) {
	kind := cmp.Or(l.Kind, l.Type.String())
	if l.Index != 0 {
		return l.Name, join(kind, l.State.String(), fmt.Sprint("mtu ", l.MTU), l.HardwareAddr.String(), after("master", l.MasterName))
	}
	// A link that a plan is yet to make has no state, and is told by what it is made of.
	var id core.Setting
	if l.Details != nil {
		id, _ = l.Details.Kind.Lookup(setting.VLANID.Name) // VXLAN and Geneve call theirs the same
	}
	return l.Name, join(kind, after("id", id.Number), after("on", l.ParentName), when(l.Flags&core.LinkUp != 0, "up"),
		after("mtu", l.MTU), l.HardwareAddr.String(), after("master", l.MasterName))
}

func addressPhrases(_ *Describer, a *core.Address) (name, facts string) {
	return join(a.Prefix.String(), after("on", a.LinkName)), join(after("peer", a.Peer), (a.Flags &^ core.AddressPermanent).String())
}

func neighborPhrases(_ *Describer, n *core.Neighbor) (name, facts string) {
	return join(n.Addr.String(), after("on", n.LinkName)), join(n.HardwareAddr.String(), n.State.String(), n.Flags.String())
}

func routePhrases(d *Describer, r *core.Route) (name, facts string) {
	name = join(r.Destination.String(), Way(r), after("from", r.Source))
	if r.Table != d.MainTable {
		name += fmt.Sprint(" table ", r.Table)
	}
	return name, join("protocol", r.Protocol.String(), after("metric", r.Metric), Encapsulation(r.Encapsulation))
}

func rulePhrases(_ *Describer, r *core.Rule) (name, facts string) {
	return join(r.Family.String(), r.Priority.String()), join(Conditions(r), r.Action.String(), when(r.Table != 0, fmt.Sprint(r.Table)), Options(r))
}

func nextHopPhrases(_ *Describer, o *core.NextHopObject) (name, facts string) {
	return fmt.Sprint(o.ID), join(after("via", o.Gateway), after("on", o.LinkName), after("group", Group(o)),
		when(o.Blackhole, "blackhole"), when(o.ForForwarding, "fdb"), Encapsulation(o.Encapsulation))
}

func forwardingPhrases(_ *Describer, e *core.ForwardingEntry) (name, facts string) {
	name = join(e.HardwareAddr.String(), after("on", e.LinkName), after("vlan", e.VLAN), after("vni", e.VNI))
	return name, join(after("master", e.MasterName), after("remote", e.Remote), after("remote_port", e.RemotePort), after("remote_vni", e.RemoteVNI),
		after("underlay", e.UnderlayName), after("nexthop", e.NextHopID), e.State.String(), e.Flags.String())
}

func stackPhrases(_ *Describer, s *core.Stack) (name, facts string) {
	return s.Family.String(), fmt.Sprint("forwarding ", s.Forwarding)
}

// Way words where a route leads, such as "via 192.0.2.1 on eth0".
func Way(r *core.Route) string {
	var ways []string
	for hop := range r.Hops() {
		ways = append(ways, join(after("via", hop.Gateway), after("on", hop.LinkName)))
	}
	return join(when(r.Type != core.RouteUnicast, r.Type.String()), strings.Join(ways, " and "))
}

// Conditions words which packets a rule applies to, such as "from 10.0.0.0/8 mark 0x1".
func Conditions(r *core.Rule) string {
	mark := ""
	if r.Mark.Valid || r.MarkMask.Valid {
		mark = fmt.Sprintf("%#x", r.Mark.Value)
	}
	if mask, ok := r.MarkMask.Get(); ok && mask != ^uint32(0) {
		mark += fmt.Sprintf("/%#x", mask)
	}
	conditions := join(after("from", r.Source), after("to", r.Destination), after("in", r.InLink), after("out", r.OutLink),
		when(r.TOS != 0, fmt.Sprintf("tos %#x", r.TOS)), after("mark", mark), after("uid", span(r.UIDs)), after("ip_protocol", r.IPProtocol),
		after("source_port", span(r.SourcePorts)), after("destination_port", span(r.DestinationPorts)), settings(r.Settings), after("with", r.Omitted))
	return join(when(r.Invert, "not"), cmp.Or(conditions, "all"))
}

// Options words the rest of what a rule does, beside its action and its table.
func Options(r *core.Rule) string {
	return join(when(r.VRFTable, "vrf"), after("priority", r.Goto),
		after("suppress_prefix_length", r.SuppressPrefixLength), after("suppress_group", r.SuppressGroup))
}

// Group words the members of a next-hop group as ip does, such as "1/2,5".
func Group(o *core.NextHopObject) string {
	members := make([]string, len(o.Group))
	for i, member := range o.Group {
		members[i] = fmt.Sprint(member.ID) + when(member.Weight > 1, fmt.Sprint(",", member.Weight))
	}
	return strings.Join(members, "/")
}

// Encapsulation words a header, such as "mpls label 100".
func Encapsulation(e core.Encapsulation) string { return join(e.Kind(), settings(e.Settings())) }

func settings(list core.Settings) string {
	var words []string
	for _, s := range list {
		words = append(words, s.Name, cmp.Or(s.Text, strconv.FormatUint(s.Number, 10)))
	}
	return join(words...)
}

func span(numbers core.Optional[core.Range]) string {
	r, ok := numbers.Get()
	return when(ok, fmt.Sprint(r.First)+when(r.Last != r.First, fmt.Sprint("-", r.Last)))
}

// after returns the keyword and the value, or nothing for a zero value.
func after[T comparable](keyword string, value T) string {
	var zero T
	if value == zero {
		return ""
	}
	return keyword + " " + fmt.Sprint(value)
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
