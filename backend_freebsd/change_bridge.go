package freebsd

import (
	"context"
	"math"
	"slices"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/setting"
)

// The commands of the bridge driver that write, and one that reads.
const (
	bridgeAddMember        = 0  // BRDGADD
	bridgeDeleteMember     = 1  // BRDGDEL
	bridgeReadPort         = 2  // BRDGGIFFLGS
	bridgePortFlags        = 3  // BRDGSIFFLGS
	bridgeMaxAddresses     = 4  // BRDGSCACHE
	bridgeAddAddress       = 8  // BRDGSADDR
	bridgeAgeing           = 9  // BRDGSTO
	bridgeDeleteAddress    = 11 // BRDGDADDR
	bridgePriority         = 14 // BRDGSPRI
	bridgeHello            = 16 // BRDGSHT
	bridgeForwardDelay     = 18 // BRDGSFD
	bridgeMaxAge           = 20 // BRDGSMA
	bridgePortPriority     = 21 // BRDGSIFPRIO
	bridgePortCost         = 22 // BRDGSIFCOST
	bridgeProtocol         = 28 // BRDGSPROTO
	bridgeHoldCount        = 29 // BRDGSTXHC
	bridgePortMaxAddresses = 30 // BRDGSIFAMAX
	bridgePortUntagged     = 31 // BRDGSIFPVID, the first of 15's
	bridgePortTagged       = 32 // BRDGSIFVLANSET
	bridgeFlags            = 35 // BRDGSFLAGS
	bridgeUntagged         = 37 // BRDGSDEFPVID
	bridgePortProtocol     = 38 // BRDGSIFVLANPROTO
)

// The fields of struct ifbreq.
const (
	portFlagsAt        = 16
	portCostAt         = 24
	portPriorityAt     = 29
	portMaxAddressesAt = 40
	portUntaggedAt     = 48
	portProtocolAt     = 50
)

func memberRequest(port string) []byte {
	request := make([]byte, wire.MemberSize)
	copy(request, port)
	return request
}

func (w *writer) driverCall(direction uint32, link string, command uint64, request []byte) error {
	size := w.layout.PointerSize
	arg := make([]byte, bsdkernel.NameSize+3*size) // struct ifdrv
	copy(arg, link)
	w.layout.PutUint(arg[bsdkernel.NameSize:], size, command)
	w.layout.PutUint(arg[bsdkernel.NameSize+size:], size, uint64(len(request)))
	return w.ioctl(bsdkernel.Ioctl{Request: bsdkernel.Request(direction, writeToDriver, len(arg)), Arg: arg, Buffer: request, PointerAt: bsdkernel.NameSize + 2*size})
}

func (w *writer) bridgeCommand(bridge string, command uint64, request []byte) error {
	return w.driverCall(bsdkernel.In, bridge, command, request)
}

func (w *writer) needBridgeVLANs(needed bool) error {
	return refuse(lacking{needed && !w.isSince(bsdkernel.Release15), "VLAN filtering in a bridge before 15"})
}

// protocolFirst knows that a new spanning tree protocol resets the hello time,
// and that RSTP refuses to set one, even the one that it has.
func protocolFirst(list settingList) settingList {
	isProtocol := func(s core.Setting) bool { return s.Name == setting.BSDBridgeProtocol.Name }
	at := slices.IndexFunc(list.wanted, isProtocol)
	changes := at >= 0 && !slices.Contains(list.current, list.wanted[at])
	if changes {
		list.wanted = slices.Concat(list.wanted[at:at+1], list.wanted[:at], list.wanted[at+1:])
	}
	if changes || list.current == nil {
		const defaultHello = 2
		list.current = slices.DeleteFunc(slices.Clone(list.current), func(s core.Setting) bool { return s.Name == setting.BSDBridgeHello.Name })
		list.current = append(list.current, core.Setting{Name: setting.BSDBridgeHello.Name, Number: defaultHello})
	}
	return list
}

// bridgeStep returns nil for a setting that it does not know.
func (w *writer) bridgeStep(s core.Setting) (step, error) {
	var command uint64
	size := 1
	switch s.Name {
	case setting.BSDBridgePriority.Name:
		command, size = bridgePriority, 2
	case setting.BSDBridgeHello.Name:
		command = bridgeHello
	case setting.BSDBridgeForwardDelay.Name:
		command = bridgeForwardDelay
	case setting.BSDBridgeMaxAge.Name:
		command = bridgeMaxAge
	case setting.BSDBridgeHoldCount.Name:
		command = bridgeHoldCount
	case setting.BSDBridgeMaxAddresses.Name:
		command, size = bridgeMaxAddresses, 4
	case setting.BSDBridgeAgeing.Name:
		command, size = bridgeAgeing, 4
	case setting.BSDBridgeFlags.Name:
		command, size = bridgeFlags, 4
	case setting.BSDBridgeUntagged.Name:
		command, size = bridgeUntagged, 2
	case setting.BSDBridgeProtocol.Name:
		protocol, err := wordNumber(s, s.Text, []string{"stp", "-", "rstp"})
		if err != nil {
			return nil, err
		}
		command, s = bridgeProtocol, core.Setting{Name: s.Name, Number: uint64(protocol)}
	default:
		return nil, nil
	}
	request := make([]byte, 4) // struct ifbrparam
	if err := w.needBridgeVLANs(command >= bridgePortUntagged); err != nil {
		return nil, err
	}
	return func(t target) error { return w.bridgeCommand(t.name, command, request) }, w.putNumber(request, size, s)
}

// portStep is bridgeStep for a port. It takes Linux's names for three of the flags too.
func (w *writer) portStep(s core.Setting) (step, error) {
	const learning, discover, private = 0x1, 0x2, 0x800 // IFBIF_LEARNING, IFBIF_DISCOVER, IFBIF_PRIVATE
	switch s.Name {
	case setting.BSDPortFlags.Name:
		return w.portField(bridgePortFlags, portFlagsAt, 4, s)
	case setting.BSDPortCost.Name:
		return w.portField(bridgePortCost, portCostAt, 4, s)
	case setting.BSDPortPriority.Name:
		return w.portField(bridgePortPriority, portPriorityAt, 1, s)
	case setting.BSDPortMaxAddresses.Name:
		return w.portField(bridgePortMaxAddresses, portMaxAddressesAt, 4, s)
	case setting.BSDPortUntagged.Name:
		return w.portField(bridgePortUntagged, portUntaggedAt, 2, s)
	case setting.BSDPortVLANProtocol.Name:
		protocol, err := etherType(s)
		if err != nil {
			return nil, err
		}
		return w.portField(bridgePortProtocol, portProtocolAt, 2, core.Setting{Name: s.Name, Number: uint64(protocol)})
	case setting.BSDPortTagged.Name:
		vlans, valid := wire.ParseVLANs(s.Text)
		if !valid {
			return nil, badSetting(s, "a list such as 1-5,7")
		}
		return w.taggedStep(wire.VLANsSet, vlans...), w.needBridgeVLANs(true)
	case setting.BridgePortLearning.Name:
		return w.portFlag(learning, s)
	case setting.BridgePortUnicastFlood.Name:
		return w.portFlag(discover, s)
	case setting.BridgePortIsolated.Name:
		return w.portFlag(private, s)
	}
	return nil, nil
}

func (w *writer) portField(command uint64, at, size int, s core.Setting) (step, error) {
	if err := w.needBridgeVLANs(command >= bridgePortUntagged); err != nil {
		return nil, err
	}
	request := memberRequest("")
	return func(t target) error {
		copy(request, t.name)
		return w.bridgeCommand(t.master, command, request)
	}, w.putNumber(request[at:], size, s)
}

func (w *writer) portFlag(flag uint32, s core.Setting) (step, error) {
	if s.Number > 1 || s.Text != "" {
		return nil, badSetting(s, "0 or 1")
	}
	return func(t target) error {
		request := memberRequest(t.name)
		if err := w.driverCall(bsdkernel.InOut, t.master, bridgeReadPort, request); err != nil {
			return err
		}
		w.layout.PutUint32(request[portFlagsAt:], w.layout.Uint32(request[portFlagsAt:])&^flag|flag*uint32(s.Number))
		return w.bridgeCommand(t.master, bridgePortFlags, request)
	}, nil
}

func (w *writer) taggedStep(operation uint8, vlans ...core.BridgeVLAN) step {
	return func(t target) error {
		return w.bridgeCommand(t.master, bridgePortTagged, w.layout.TaggedVLANRequest(t.name, operation, vlans))
	}
}

// changeBridgeVLAN knows that a port has one untagged VLAN, which is also its default.
func (w *writer) changeBridgeVLAN(ctx context.Context, index int, vlan core.BridgeVLAN, operation uint8) error {
	adding := operation == wire.VLANsAdd
	if err := w.needBridgeVLANs(true); err != nil {
		return err
	}
	link, err := w.detailedLink(ctx, index)
	if err != nil {
		return err
	}
	err = refuse(
		lacking{link.MasterKind != "bridge", "VLANs but on a bridge's port"},
		lacking{adding && vlan.Untagged != vlan.Default, "untagged VLAN that is not the port's default, nor the reverse"})
	if err != nil {
		return err
	}
	old, _ := link.Details.Port.Lookup(setting.BSDPortUntagged.Name)
	untagged := uint16(min(old.Number, math.MaxUint16))
	switch {
	case adding && vlan.Default:
		untagged, operation = vlan.First, wire.VLANsDelete
	case vlan.First <= untagged && untagged <= vlan.Last:
		untagged = 0
	}
	steps := []step{w.taggedStep(operation, vlan)}
	if uint64(untagged) != old.Number {
		setUntagged, _ := w.portField(bridgePortUntagged, portUntaggedAt, 2, core.Setting{Number: uint64(untagged)}) // it fits
		steps = append(steps, setUntagged)
	}
	return runSteps(steps, target{link.Name, link.MasterName})
}
