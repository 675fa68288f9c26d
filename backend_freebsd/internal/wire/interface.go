package wire

import (
	"bytes"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// InterfaceType is an IFT_ constant.
type InterfaceType uint8

// The interface types that the model tells apart.
const (
	Ethernet      InterfaceType = 0x06 // IFT_ETHER
	FDDI          InterfaceType = 0x0f // IFT_FDDI
	PPP           InterfaceType = 0x17 // IFT_PPP
	Loopback      InterfaceType = 0x18 // IFT_LOOP
	ATM           InterfaceType = 0x25 // IFT_ATM
	Virtual       InterfaceType = 0x35 // IFT_PROPVIRTUAL
	Tunnel        InterfaceType = 0x83 // IFT_TUNNEL
	VLAN          InterfaceType = 0x87 // IFT_L2VLAN
	FireWire      InterfaceType = 0x90 // IFT_IEEE1394
	LagPort       InterfaceType = 0xa1 // IFT_IEEE8023ADLAG
	InfiniBand    InterfaceType = 0xc7 // IFT_INFINIBAND
	InfiniBandLag InterfaceType = 0xc8 // IFT_INFINIBANDLAG
	Bridge        InterfaceType = 0xd1 // IFT_BRIDGE
	SixToFour     InterfaceType = 0xd7 // IFT_STF
	GIF           InterfaceType = 0xf0 // IFT_GIF
	Enc           InterfaceType = 0xf4 // IFT_ENC
	PFLog         InterfaceType = 0xf6 // IFT_PFLOG
	PFSync        InterfaceType = 0xf7 // IFT_PFSYNC
	WireGuard     InterfaceType = 0xf8 // IFT_WIREGUARD
)

// Model returns the framing and the kind of link that the type implies.
func (t InterfaceType) Model() (core.LinkType, string) {
	switch t {
	case Ethernet, LagPort:
		return core.LinkTypeEthernet, ""
	case VLAN:
		return core.LinkTypeEthernet, "vlan"
	case Bridge:
		return core.LinkTypeEthernet, "bridge"
	case Loopback:
		return core.LinkTypeLoopback, ""
	case PPP:
		return core.LinkTypePPP, ""
	case FDDI:
		return core.LinkTypeFDDI, ""
	case ATM:
		return core.LinkTypeATM, ""
	case FireWire:
		return core.LinkTypeFireWire, ""
	case InfiniBand, InfiniBandLag:
		return core.LinkTypeInfiniBand, ""
	case Virtual, Tunnel:
		return core.LinkTypeNone, ""
	case GIF:
		return core.LinkTypeNone, "gif"
	case SixToFour:
		return core.LinkTypeNone, "stf"
	case WireGuard:
		return core.LinkTypeNone, "wireguard"
	case Enc:
		return core.LinkTypeVoid, "enc"
	case PFLog:
		return core.LinkTypeVoid, "pflog"
	case PFSync:
		return core.LinkTypeVoid, "pfsync"
	}
	return core.LinkTypeVoid, ""
}

// HasNeighbors reports whether links of the type resolve hardware addresses.
func (t InterfaceType) HasNeighbors() bool {
	switch t {
	case Ethernet, VLAN, Bridge, FDDI, FireWire, InfiniBand:
		return true
	}
	return false
}

// IsLagPort reports whether a lagg has given the link a type of its own.
func (t InterfaceType) IsLagPort() bool { return t == LagPort || t == InfiniBandLag }

// The interface flags that the backend acts on.
const (
	InterfaceUp           = 0x1
	InterfaceBroadcast    = 0x2
	InterfaceLoopback     = 0x8
	InterfacePointToPoint = 0x10
)

// sameFlags are the bits that FreeBSD and the model number alike.
const sameFlags = core.LinkUp | core.LinkBroadcast | core.LinkDebug | core.LinkLoopback | core.LinkPointToPoint |
	core.LinkRunning | core.LinkNoARP | core.LinkPromiscuous | core.LinkAllMulticast

var movedFlags = [...]struct {
	kernel uint32
	model  core.LinkFlags
}{
	{0x400, core.LinkOutputActive}, {0x800, core.LinkSimplex}, {0x1000, core.LinkDriver0},
	{0x2000, core.LinkDriver1}, {0x4000, core.LinkDriver2}, {0x8000, core.LinkMulticast},
	{0x20000, core.LinkStayPromiscuous}, {0x40000, core.LinkMonitor}, {0x80000, core.LinkStaticARP},
	{0x20, core.LinkEpoch}, {0x10000, core.LinkUnconfigurable}, {0x100000, core.LinkStickyARP},
	{0x200000, core.LinkDying}, {0x400000, core.LinkRenaming}, {0x800000, core.LinkStayAllMulticast},
}

// KernelLinkFlags returns the bits of FreeBSD's flag word, and the flags that it lacks.
func KernelLinkFlags(flags core.LinkFlags) (kernel uint32, lacking core.LinkFlags) {
	kernel, lacking = uint32(flags&sameFlags), flags&^sameFlags
	for _, flag := range &movedFlags {
		if lacking&flag.model != 0 {
			kernel, lacking = kernel|flag.kernel, lacking&^flag.model
		}
	}
	return kernel, lacking
}

// The size of struct if_data, and the offsets of its fields.
const (
	DataSize        = 152
	dataLinkState   = 4
	dataVirtualHost = 5
	dataMTU         = 8
	dataMetric      = 12
	dataEpoch       = 128

	carrierDown, carrierUp = 1, 2
)

// Interface is an RTM_IFINFO message.
type Interface struct {
	// LinkAddr has no name or hardware address in a routing socket's message.
	LinkAddr
	Flags uint32
	// Data is the struct if_data, with the counters.
	Data []byte
}

// extendedHeader finds the if_data and the socket addresses of a message of
// NET_RT_IFLISTL, which says where they are.
func (l Layout) extendedHeader(m Message) (data, addresses []byte, err error) {
	const fixedSize = 24
	if err := needHeader(m, fixedSize); err != nil {
		return nil, nil, err
	}
	size, dataAt := int(l.Uint16(m[16:])), int(l.Uint16(m[18:]))
	if size > len(m) || dataAt < fixedSize || dataAt+DataSize > size {
		return nil, nil, malformed("%d bytes hold a header of %d with its data at %d", len(m), size, dataAt)
	}
	return m[dataAt:size], m[size:], nil
}

// Interface decodes an RTM_IFINFO. Extended says that it is from NET_RT_IFLISTL.
func (l Layout) Interface(m Message, extended bool, into *Interface) error {
	const dataAt = 16
	var addresses []byte
	var err error
	if extended {
		into.Data, addresses, err = l.extendedHeader(m)
	} else if len(m) < dataAt+DataSize {
		err = needHeader(m, dataAt+DataSize)
	} else {
		into.Data, addresses = m[dataAt:dataAt+DataSize], m[dataAt+DataSize:]
	}
	if err != nil {
		return err
	}
	switch present := l.Uint32(m[4:]); {
	case present == 0:
		into.Name, into.HardwareAddr = nil, nil
	case present != 1<<SlotInterface || len(addresses) == 0 || int(addresses[0]) > len(addresses):
		return malformed("an interface has addresses %#x in %d bytes", int(present), len(addresses))
	default:
		if err := l.LinkAddr(addresses[:addresses[0]], &into.LinkAddr); err != nil {
			return err
		}
	}
	into.Flags, into.Index, into.Type = l.Uint32(m[8:]), int(l.Uint16(m[12:])), InterfaceType(into.Data[0])
	return nil
}

// Epoch is the second of uptime in which the interface was attached.
func (l Layout) Epoch(i *Interface) int64 {
	// The field is a union of 8 bytes, of which a time_t may fill the first 4.
	if l.WordSize == 4 && !l.BigEndian {
		return int64(l.Uint32(i.Data[dataEpoch:]))
	}
	return int64(l.Uint64(i.Data[dataEpoch:]))
}

// Ref returns what the name-index cache keeps of the interface.
func (i *Interface) Ref(text *blocks.Strings) core.LinkRef {
	framing, kind := i.Type.Model()
	return core.LinkRef{Index: i.Index, Name: text.Copy(i.Name), Kind: kind, Type: framing, Up: i.Flags&InterfaceUp != 0}
}

// Link returns the interface as the model has it.
func (l Layout) Link(i *Interface, text *blocks.Strings) core.Link {
	link := core.Link{
		Index: i.Index, Name: text.Copy(i.Name), Flags: core.LinkFlags(i.Flags) & sameFlags,
		HardwareAddr: core.HardwareAddr(text.Copy(i.HardwareAddr)),
		MTU:          l.Uint32(i.Data[dataMTU:]), Metric: l.Uint32(i.Data[dataMetric:]),
	}
	link.Type, link.Kind = i.Type.Model()
	for _, flag := range &movedFlags {
		if i.Flags&flag.kernel != 0 {
			link.Flags |= flag.model
		}
	}
	switch carrier := i.Data[dataLinkState]; {
	case i.Flags&InterfaceUp == 0, carrier == carrierDown:
		link.State = core.LinkStateDown
	case carrier == carrierUp:
		link.State = core.LinkStateUp
		fallthrough
	default: // a driver that reports no carrier is taken to have one, as on Linux
		link.Flags |= core.LinkLowerUp
	}
	const ethernetBroadcast = "\xff\xff\xff\xff\xff\xff"
	if link.Type == core.LinkTypeEthernet && len(link.HardwareAddr) == len(ethernetBroadcast) {
		link.BroadcastAddr = ethernetBroadcast
	}
	return link
}

// Announcement is an RTM_IFANNOUNCE message.
type Announcement struct {
	Index    int
	Name     string
	Departed bool
}

// Announcement decodes an RTM_IFANNOUNCE.
func (l Layout) Announcement(m Message) (Announcement, error) {
	const nameAt, whatAt, size = 6, 22, 24
	if err := needHeader(m, size); err != nil {
		return Announcement{}, err
	}
	name, _, _ := bytes.Cut(m[nameAt:nameAt+bsdkernel.NameSize], []byte{0})
	return Announcement{int(l.Uint16(m[4:])), string(name), l.Uint16(m[whatAt:]) != 0}, nil
}
