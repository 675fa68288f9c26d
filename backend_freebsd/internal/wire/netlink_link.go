package wire

import (
	"math"
	"net/netip"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/netlink"
)

// The attributes of a link.
const (
	linkName    = 3  // IFLA_IFNAME
	linkParent  = 5  // IFLA_LINK
	linkInfo    = 18 // IFLA_LINKINFO
	linkAlias   = 20 // IFLA_IFALIAS
	linkFreeBSD = 64 // IFLA_FREEBSD

	infoKind            = 1 // IFLA_INFO_KIND
	infoData            = 2 // IFLA_INFO_DATA
	vlanID              = 1 // IFLA_VLAN_ID
	vlanEtherType       = 5 // IFLA_VLAN_PROTOCOL
	freebsdAddr         = 2 // IFLAF_ORIG_HWADDR
	freebsdCapabilities = 3 // IFLAF_CAPS

	// The kernel and its own parser both use these the other way round than their names say.
	bitsSupported = 4 // NLA_BITSET_VALUE
	bitsEnabled   = 5 // NLA_BITSET_MASK
)

// LinkFacts is what netlink's dump tells of a link, and the sysctl's does not.
type LinkFacts struct {
	Index         int
	Name, Alias   string
	PermanentAddr core.HardwareAddr
	// Supported is absent on 14.0, which sends no capabilities.
	Supported core.Optional[core.LinkCapabilities]
	Enabled   core.LinkCapabilities

	// Parent is 0 unless the link is a VLAN that has been given one.
	Parent            int
	VLANID, EtherType uint16
}

// LinkFacts decodes the body of an RTM_NEWLINK.
func (l Layout) LinkFacts(body []byte, text *blocks.Strings) (facts LinkFacts, err error) {
	attrs, parent, vlan := l.attrs(body, linkHeader), 0, false
	for attrs.Next() {
		switch attrs.Type {
		case linkName:
			facts.Name = text.Copy(attrs.Text())
		case linkAlias:
			facts.Alias = text.Copy(attrs.Text())
		case linkParent:
			parent = attrs.Index()
		case linkInfo:
			vlan = facts.readVLAN(&attrs)
		case linkFreeBSD:
			facts.readFreeBSD(&attrs, l, text)
		}
	}
	if attrs.Err != nil {
		return LinkFacts{}, attrs.Err
	}
	facts.Index = int(l.Uint32(body[4:]))
	if vlan {
		facts.Parent = parent
	}
	return facts, nil
}

func (f *LinkFacts) readVLAN(outer *netlink.Attrs) (isVLAN bool) {
	info := outer.Nested()
	for info.Next() {
		if info.Type == infoKind {
			isVLAN = string(info.Text()) == "vlan"
		}
		if info.Type != infoData || !isVLAN {
			continue
		}
		data := info.Nested()
		for data.Next() {
			switch data.Type {
			case vlanID:
				f.VLANID = data.Uint16()
			case vlanEtherType:
				f.EtherType = data.Uint16()
			}
		}
		info.Fail(data.Err)
	}
	outer.Fail(info.Err)
	return isVLAN && f.EtherType != 0
}

func (f *LinkFacts) readFreeBSD(outer *netlink.Attrs, l Layout, text *blocks.Strings) {
	attrs := outer.Nested()
	for attrs.Next() {
		switch attrs.Type {
		case freebsdAddr:
			f.PermanentAddr = permanentAddr(attrs.Data, text)
		case freebsdCapabilities:
			sets := attrs.Nested()
			for sets.Next() {
				if sets.Type != bitsSupported && sets.Type != bitsEnabled || !sets.Holds(8) {
					continue
				}
				bits := core.LinkCapabilities(l.Uint32(sets.Data)) | core.LinkCapabilities(l.Uint32(sets.Data[4:]))<<32
				if sets.Type == bitsSupported {
					f.Supported = core.Some(bits)
				} else {
					f.Enabled = bits
				}
			}
			attrs.Fail(sets.Err)
		}
	}
	outer.Fail(attrs.Err)
}

// The attributes of an address.
const (
	addressAddress = 1  // IFA_ADDRESS, which is the peer's if there is an IFA_LOCAL
	addressLocal   = 2  // IFA_LOCAL
	addressTimes   = 6  // IFA_CACHEINFO
	addressFreeBSD = 11 // IFA_FREEBSD
	addressFlags6  = 2  // IFAF_FLAGS
)

// AddressKey names an address on the host.
type AddressKey struct {
	Link int
	Addr netip.Addr
}

// AddressFacts is what netlink's dump tells of an IPv6 address, and the sysctl's does not.
type AddressFacts struct {
	Flags            core.Optional[uint32]
	valid, preferred uint32
	// updated is when they were granted, in milliseconds of uptime.
	updated core.Optional[uint32]
}

// AddressFacts decodes the body of an RTM_NEWADDR.
func (l Layout) AddressFacts(body []byte) (key AddressKey, facts AddressFacts, err error) {
	attrs := l.attrs(body, addressHeader)
	for attrs.Next() {
		switch {
		case attrs.Type == addressLocal, attrs.Type == addressAddress && !key.Addr.IsValid():
			key.Addr = attrs.IP()
		case attrs.Type == addressTimes && attrs.Holds(16):
			facts.preferred, facts.valid, facts.updated = l.Uint32(attrs.Data), l.Uint32(attrs.Data[4:]), core.Some(l.Uint32(attrs.Data[12:]))
		case attrs.Type == addressFreeBSD:
			inner := attrs.Nested()
			for inner.Next() {
				if inner.Type == addressFlags6 {
					facts.Flags = core.Some(inner.Uint32())
				}
			}
			attrs.Fail(inner.Err)
		}
	}
	if attrs.Err != nil {
		return key, facts, attrs.Err
	}
	key.Link = int(l.Uint32(body[4:]))
	return key, facts, nil
}

// AddLifetimes reports whether the facts tell the lifetimes. Their clock wraps
// after 49 days, and from then on only the ioctl knows what remains of one.
func (f *AddressFacts) AddLifetimes(a *core.Address, uptime int64) bool {
	finite := f.valid != forever || f.preferred != forever && f.preferred != 0
	if !f.updated.Valid || finite && uptime > math.MaxUint32/1000 {
		return false
	}
	elapsed := uint32(max(uptime-int64(f.updated.Value/1000), 0))
	setLifetimes(a, lifetimeLess(f.valid, elapsed), lifetimeLess(f.preferred, elapsed), f.valid, f.preferred)
	return true
}
