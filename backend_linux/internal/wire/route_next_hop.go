package wire

import (
	"cmp"
	"encoding/binary"
	"math"
	"strconv"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/setting"
)

// TypeNewNextHopObject is RTM_NEWNEXTHOP.
const TypeNewNextHopObject = 104

const (
	objectHeaderLen = 8 // struct nhmsg
	groupMemberLen  = 8 // struct nexthop_grp
	maxMemberWeight = 1 << 16
)

// Attributes of a next-hop object.
const (
	objectID                = 1  // NHA_ID
	objectGroup             = 2  // NHA_GROUP
	objectGroupType         = 3  // NHA_GROUP_TYPE
	objectBlackhole         = 4  // NHA_BLACKHOLE
	objectLink              = 5  // NHA_OIF
	objectGateway           = 6  // NHA_GATEWAY
	objectEncapsulationType = 7  // NHA_ENCAP_TYPE
	objectEncapsulation     = 8  // NHA_ENCAP
	objectForForwarding     = 11 // NHA_FDB
	objectResilience        = 12 // NHA_RES_GROUP
	objectReplyFlags        = 14 // NHA_OP_FLAGS

	resilienceBuckets         = 1 // NHA_RES_GROUP_BUCKETS
	resilienceIdleTimer       = 2 // NHA_RES_GROUP_IDLE_TIMER
	resilienceUnbalancedTimer = 3 // NHA_RES_GROUP_UNBALANCED_TIMER
	resilienceUnbalancedFor   = 4 // NHA_RES_GROUP_UNBALANCED_TIME

	groupTypeMultipath = 0 // NEXTHOP_GRP_TYPE_MPATH
	groupTypeResilient = 1 // NEXTHOP_GRP_TYPE_RES
	// replyHasWideWeights says that a weight has a high byte. Older kernels send stray memory there.
	replyHasWideWeights = 1 << 31 // NHA_OP_FLAG_RESP_GRP_RESVD_0

	millisecondsPerTick = 10
)

// NextHopObject decodes a next-hop object.
func (d *Decoder) NextHopObject(body []byte, o *core.NextHopObject) (bool, error) {
	if len(body) < objectHeaderLen {
		return false, malformed("short header of a next-hop object")
	}
	*o = core.NextHopObject{}
	o.Family, o.Scope, o.Protocol = modelFamily(body[0]), core.Scope(body[1]), core.Protocol(body[2])
	o.Flags = core.RouteFlags(d.Order.Uint32(body[4:]))
	var encapsulation rawEncapsulation
	var members []byte
	wideWeights := false
	attrs := d.Order.Attrs(body[objectHeaderLen:])
	for attrs.Next() {
		switch attrs.Type {
		case objectID:
			o.ID = attrs.Uint32()
		case objectGroup:
			members = attrs.Data
		case objectGroupType:
			decodeGroupType(attrs.Uint16(), o)
		case objectBlackhole:
			o.Blackhole = true
		case objectLink:
			o.LinkIndex = attrs.Index()
		case objectGateway:
			o.Gateway = attrs.IP()
		case objectEncapsulationType:
			encapsulation.kind = attrs.Uint16()
		case objectEncapsulation:
			encapsulation.attrs = attrs.Data
		case objectForForwarding:
			o.ForForwarding = true
		case objectResilience:
			attrs.Fail(decodeResilience(attrs.Nested(), o))
		case objectReplyFlags:
			wideWeights = attrs.Uint32()&replyHasWideWeights != 0
		default:
			omitUnknownRouting(&o.Omitted, "next-hop attribute", attrs.Type)
		}
	}
	if encapsulation.kind != 0 {
		attrs.Fail(d.encapsulation(encapsulation, &o.Encapsulation, &o.Omitted))
	}
	if o.ID == 0 || len(members)%groupMemberLen != 0 {
		attrs.Fail(malformed("next-hop object has no ID, or a part of a member"))
	}
	for ; len(members) >= groupMemberLen; members = members[groupMemberLen:] {
		member := core.NextHopMember{ID: d.Order.Uint32(members), Weight: uint32(members[4]) + 1}
		if wideWeights {
			member.Weight += uint32(members[5]) << 8
		}
		o.Group = append(o.Group, member)
	}
	return true, attrs.Err
}

func decodeGroupType(groupType uint16, o *core.NextHopObject) {
	switch groupType {
	case groupTypeMultipath:
	case groupTypeResilient:
		o.Settings = withText(o.Settings, setting.NextHopGroupType, setting.NextHopGroupResilient)
	default:
		o.Omitted = "group type " + strconv.Itoa(int(groupType))
	}
}

func decodeResilience(attrs Attrs, o *core.NextHopObject) error {
	for attrs.Next() {
		switch attrs.Type {
		case 0: // NHA_RES_GROUP_PAD
		case resilienceBuckets:
			o.Settings = withNumber(o.Settings, setting.NextHopBuckets, uint64(attrs.Uint16()))
		case resilienceIdleTimer:
			o.Settings = withNumber(o.Settings, setting.NextHopIdleTimer, uint64(attrs.Uint32())*millisecondsPerTick)
		case resilienceUnbalancedTimer:
			o.Settings = withNumber(o.Settings, setting.NextHopUnbalancedTimer, uint64(attrs.Uint32())*millisecondsPerTick)
		case resilienceUnbalancedFor:
			o.Settings = withNumber(o.Settings, setting.NextHopUnbalancedFor, attrs.Uint64()*millisecondsPerTick)
		default:
			omitUnknownRouting(&o.Omitted, "resilient group attribute", attrs.Type)
		}
	}
	return attrs.Err
}

// AddNextHopFilter writes the body of an RTM_GETNEXTHOP or an RTM_DELNEXTHOP.
// The kernel takes either an ID or the other conditions.
func AddNextHopFilter(b *netlink.Builder, filter core.NextHopObjectFilter) {
	header := [objectHeaderLen]byte{0: familyNumber(filter.Family)}
	*b = append(*b, header[:]...)
	b.NonZero(objectID, filter.ID)
	if filter.ID == 0 && filter.LinkIndex > 0 && filter.LinkIndex <= math.MaxInt32 {
		b.Uint32(objectLink, uint32(filter.LinkIndex))
	}
}

// AddNextHopObject writes the body of an RTM_NEWNEXTHOP.
func AddNextHopObject(b *netlink.Builder, o *core.NextHopObject) error {
	family := o.Family
	if len(o.Group) == 0 {
		family = cmp.Or(family, core.FamilyOf(o.Gateway), core.IPv4)
	}
	*b = binary.NativeEndian.AppendUint32(append(*b, familyNumber(family), 0, uint8(o.Protocol), 0), uint32(o.Flags&core.RouteOnLink))
	b.NonZero(objectID, o.ID)
	b.NonZero(objectLink, uint32(o.LinkIndex))
	b.Addr(objectGateway, o.Gateway)
	if o.Blackhole {
		b.Bytes(objectBlackhole, nil)
	}
	if o.ForForwarding {
		b.Bytes(objectForForwarding, nil)
	}
	return cmp.Or(needIndexOfName(o.LinkIndex, o.LinkName), addGroup(b, o.Group), addGroupSettings(b, o),
		addEncapsulation(b, objectEncapsulationType, objectEncapsulation, o.Encapsulation))
}

func addGroup(b *netlink.Builder, members []core.NextHopMember) error {
	if len(members) == 0 {
		return nil
	}
	start := b.Begin(objectGroup)
	for _, member := range members {
		if member.Weight > maxMemberWeight {
			return unwritable("a Weight of %d is over %d", member.Weight, maxMemberWeight)
		}
		weight := max(member.Weight, 1) - 1
		*b = append(binary.NativeEndian.AppendUint32(*b, member.ID), uint8(weight), uint8(weight>>8), 0, 0)
	}
	b.End(start)
	return nil
}

func addGroupSettings(b *netlink.Builder, o *core.NextHopObject) error {
	if err := checkRouting(o.Settings, setting.Group{Place: setting.OfNextHopObject}); err != nil {
		return err
	}
	groupType, _ := o.Settings.Lookup(setting.NextHopGroupType.Name)
	switch {
	case len(o.Settings) == 0, len(o.Group) > 0 && len(o.Settings) == 1 && groupType.Text == setting.NextHopGroupMultipath:
		return nil
	case len(o.Group) == 0 || groupType.Text != setting.NextHopGroupResilient:
		return unwritable("only a Group whose %q is %q has settings", setting.NextHopGroupType.Name, setting.NextHopGroupResilient)
	}
	b.Uint16(objectGroupType, groupTypeResilient)
	start := b.Begin(objectResilience | netlink.Nested)
	for _, s := range o.Settings {
		var err error
		switch s.Name {
		case setting.NextHopBuckets.Name:
			err = needBits(s, 16)
			b.Uint16(resilienceBuckets, uint16(s.Number))
		case setting.NextHopIdleTimer.Name:
			err = addResilienceTimer(b, resilienceIdleTimer, s)
		case setting.NextHopUnbalancedTimer.Name:
			err = addResilienceTimer(b, resilienceUnbalancedTimer, s)
		}
		if err != nil {
			return err
		}
	}
	b.End(start)
	return nil
}

func addResilienceTimer(b *netlink.Builder, kind uint16, s core.Setting) error {
	ticks := s.Number / millisecondsPerTick
	if ticks > math.MaxUint32 {
		return unwritable("setting %q: %d is too long", s.Name, s.Number)
	}
	b.Uint32(kind, uint32(ticks))
	return nil
}
