package wire

import "github.com/ifkit/ifkit/core"

const linkHeaderLen = 16

// Link attributes.
const (
	linkAddress         = 1
	linkBroadcast       = 2
	linkName            = 3
	linkMTU             = 4
	linkParent          = 5
	linkQdisc           = 6
	linkMaster          = 10
	linkQueueLength     = 13
	linkOperState       = 16
	linkMode            = 17
	linkInfo            = 18
	linkAlias           = 20
	linkVFCount         = 21
	linkStats64         = 23
	linkGroup           = 27
	linkCarrierChanges  = 35
	linkParentNamespace = 37
	linkProtoDown       = 39
	linkXDP             = 43
	linkProperties      = 52
	linkAltName         = 53
	linkPermAddress     = 54
	linkProtoDownReason = 55

	infoKind       = 1
	infoMasterKind = 4
)

// linkHeader reports false for a message about a link's role in one protocol,
// such as a bridge port's.
func (d *Decoder) linkHeader(body []byte) (ref core.LinkRef, flags core.LinkFlags, ok bool, err error) {
	if len(body) < linkHeaderLen {
		return ref, 0, false, malformed("short link header")
	}
	flags = core.LinkFlags(d.Order.Uint32(body[8:]))
	ref = core.LinkRef{
		Index: int(int32(d.Order.Uint32(body[4:]))),
		Type:  core.LinkType(d.Order.Uint16(body[2:])),
		Up:    flags&core.LinkUp != 0,
	}
	return ref, flags, body[0] == familyUnspecified, nil
}

// LinkRef decodes no more of a link than its name.
func (d *Decoder) LinkRef(body []byte, ref *core.LinkRef) (ok bool, err error) {
	if *ref, _, ok, err = d.linkHeader(body); !ok {
		return false, err
	}
	attrs := d.Order.Attrs(body[linkHeaderLen:])
	for ref.Name == "" && attrs.Next() {
		if attrs.Type == linkName {
			ref.Name = attrs.String()
		}
	}
	return true, identified(ref.Index, ref.Name, &attrs)
}

func identified(index int, name string, attrs *Attrs) error {
	if index <= 0 || name == "" {
		attrs.Fail(malformed("link has no index or no name"))
	}
	return attrs.Err
}

// Link decodes a link.
func (d *Decoder) Link(body []byte, l *core.Link) (bool, error) {
	ref, flags, ok, err := d.linkHeader(body)
	if !ok {
		return false, err
	}
	*l = core.Link{Index: ref.Index, Type: ref.Type, Flags: flags}
	var carrierChanges core.Optional[uint32]
	attrs := d.Order.Attrs(body[linkHeaderLen:])
	for attrs.Next() {
		switch attrs.Type {
		case linkName:
			l.Name = attrs.String()
		case linkAddress:
			l.HardwareAddr = core.HardwareAddr(attrs.Data)
		case linkBroadcast:
			l.BroadcastAddr = core.HardwareAddr(d.broadcast.string(attrs.Data))
		case linkPermAddress:
			l.PermanentAddr = core.HardwareAddr(attrs.Data)
		case linkMTU:
			l.MTU = attrs.Uint32()
		case linkParent:
			l.Parent = core.Some(attrs.Index())
		case linkParentNamespace:
			l.ParentNamespaceID = core.Some(int32(attrs.Uint32()))
		case linkMaster:
			l.Master = attrs.Index()
		case linkQdisc:
			l.Qdisc = d.qdisc.string(attrs.text())
		case linkQueueLength:
			l.QueueLength = core.Some(attrs.Uint32())
		case linkOperState:
			l.State = core.LinkState(attrs.Uint8())
		case linkMode:
			l.Dormant = attrs.Uint8() == 1
		case linkGroup:
			l.Group = core.Some(attrs.Uint32())
		case linkAlias:
			l.Alias = attrs.String()
		case linkVFCount:
			l.VirtualFunctions = attrs.Uint32()
		case linkProtoDown:
			l.ProtoDown = attrs.Uint8() != 0
		case linkCarrierChanges:
			carrierChanges = core.Some(attrs.Uint32())
		case linkStats64:
			if d.With&core.WithStats != 0 {
				l.Stats = d.linkStats(&attrs)
			}
		case linkInfo, linkXDP, linkProperties, linkProtoDownReason:
			attrs.Fail(d.linkNest(attrs.Type, attrs.Nested(), l))
		}
	}
	if l.Stats != nil {
		l.Stats.CarrierChanges = carrierChanges
	}
	if err = identified(l.Index, l.Name, &attrs); err == nil && d.With&core.WithDetails != 0 {
		l.Details, err = d.linkDetails(body[linkHeaderLen:], l)
	}
	return true, err
}

func (d *Decoder) linkNest(nest uint16, attrs Attrs, l *core.Link) error {
	const xdpAttached, xdpProgram, protoDownValue = 2, 4, 2
	for attrs.Next() {
		switch {
		case nest == linkInfo && attrs.Type == infoKind:
			l.Kind = d.kind.string(attrs.text())
		case nest == linkInfo && attrs.Type == infoMasterKind:
			l.MasterKind = d.masterKind.string(attrs.text())
		case nest == linkXDP && attrs.Type == xdpAttached:
			modes := [...]string{"", "driver", "generic", "offload", "multi"}
			l.XDPMode = modes[min(int(attrs.Uint8()), len(modes)-1)]
		case nest == linkXDP && attrs.Type == xdpProgram:
			l.XDPProgram = attrs.Uint32()
		case nest == linkProperties && attrs.Type == linkAltName:
			l.AltNames = append(l.AltNames, attrs.String())
		case nest == linkProtoDownReason && attrs.Type == protoDownValue:
			l.ProtoDownReasons = attrs.Uint32()
		}
	}
	return attrs.Err
}

func (d *Decoder) linkStats(attrs *Attrs) *core.LinkStats {
	s := new(core.LinkStats)
	counters := [...]*uint64{
		&s.RxPackets, &s.TxPackets, &s.RxBytes, &s.TxBytes, &s.RxErrors, &s.TxErrors, &s.RxDropped, &s.TxDropped,
		&s.RxMulticast, &s.Collisions,
		&s.RxLengthErrors, &s.RxOverErrors, &s.RxCRCErrors, &s.RxFrameErrors, &s.RxFIFOErrors, &s.RxMissedErrors,
		&s.TxAbortedErrors, &s.TxCarrierErrors, &s.TxFIFOErrors, &s.TxHeartbeatErrors, &s.TxWindowErrors,
		&s.RxCompressed, &s.TxCompressed, &s.RxNoHandler, &s.RxOtherHostDropped,
	}
	const inEveryKernel = 23
	if attrs.Holds(8 * inEveryKernel) {
		for i := range min(len(counters), len(attrs.Data)/8) {
			*counters[i] = d.Order.Uint64(attrs.Data[8*i:])
		}
	}
	return s
}
