package freebsd

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/setting"
)

// A step writes one setting. All steps of a change are made, and so checked,
// before the first is run.
type step func(target) error

// target names a link and its master.
type target struct{ name, master string }

func runSteps(steps []step, t target) error {
	for _, run := range steps {
		if err := run(t); err != nil {
			return err
		}
	}
	return nil
}

// settingList is what one list of a link's settings should hold, and what it holds.
type settingList struct {
	group           setting.Group
	wanted, current core.Settings
}

// holds reports whether a setting is so already. A port's cost that is given without
// its flags is always written, as the kernel may only have chosen the same.
func (list *settingList) holds(s core.Setting) bool {
	_, withFlags := list.wanted.Lookup(setting.BSDPortFlags.Name)
	return slices.Contains(list.current, s) && (withFlags || s.Name != setting.BSDPortCost.Name)
}

func (w *writer) detailedLink(ctx context.Context, index int) (link core.Link, err error) {
	err = w.listLinks(ctx, core.LinkFilter{Index: index, With: core.WithDetails}, func(found core.Link, _ error) bool {
		link = found
		return true
	})
	if err == nil && link.Details == nil {
		err = bsdkernel.ENXIO
	}
	return link, err
}

func (w *writer) configureLink(ctx context.Context, c *core.ConfigureLink) error {
	link, err := w.detailedLink(ctx, c.Index)
	if err != nil {
		return err
	}
	if len(c.Port) > 0 && link.Master == 0 {
		return &explained{bsdkernel.EINVAL, link.Name + " is not a port"}
	}
	var steps []step
	for _, list := range [...]settingList{
		{setting.Group{Place: setting.OfDevice}, c.Device, link.Details.Device},
		{setting.Group{Place: setting.OfKind, Kind: link.Kind}, c.Kind, link.Details.Kind},
		{setting.Group{Place: setting.OfPort, Kind: link.MasterKind}, c.Port, link.Details.Port},
	} {
		more, err := w.planSettings(list, false)
		if err != nil {
			return err
		}
		steps = append(steps, more...)
	}
	return runSteps(steps, target{link.Name, link.MasterName})
}

// planSettings lets a list be written as it was read: it passes over what is so
// already, counters, and for a new link all that the kernel reports by itself.
func (w *writer) planSettings(list settingList, creating bool) (steps []step, err error) {
	if list.group == (setting.Group{Place: setting.OfKind, Kind: "bridge"}) {
		list = protocolFirst(list)
	}
	for _, s := range list.wanted {
		d := list.group.FindOn(setting.FreeBSD, s.Name)
		if list.holds(s) || d != nil && (d.Role == setting.Volatile || creating && d.Role == setting.Reported) {
			continue
		}
		var next step
		switch {
		case list.group.Place == setting.OfDevice:
			next, err = w.deviceStep(s)
		case list.group == setting.Group{Place: setting.OfPort, Kind: "bridge"}:
			next, err = w.portStep(s)
		case d == nil || d.Role != setting.Configured:
		case list.group.Kind == "bridge":
			next, err = w.bridgeStep(s)
		case list.group.Kind != "vxlan" || d == setting.BSDTunnelFIB:
			next, err = w.kindStep(s, &list)
		}
		if err != nil {
			return nil, err
		}
		if next == nil {
			return nil, lacks(fmt.Sprintf("setting %q that ifkit can change on such a link", s.Name))
		}
		steps = append(steps, next)
	}
	return steps, nil
}

func badSetting(s core.Setting, want string) error {
	return &explained{bsdkernel.EINVAL, fmt.Sprintf("the setting %q must be %s", s.Name, want)}
}

// putNumber writes a setting's number into a field of that many bytes, if it fits.
func (w *writer) putNumber(field []byte, size int, s core.Setting) error {
	if highest := uint64(1)<<(8*size) - 1; s.Text != "" || s.Number > highest {
		return badSetting(s, fmt.Sprint("a number up to ", highest))
	}
	switch size {
	case 1:
		field[0] = byte(s.Number)
	case 2:
		w.layout.PutUint16(field, uint16(s.Number))
	default:
		w.layout.PutUint32(field, uint32(s.Number))
	}
	return nil
}

func wordNumber(s core.Setting, word string, words []string) (uint32, error) {
	number := slices.Index(words, word)
	if number < 0 {
		return 0, badSetting(s, "of "+strings.Join(words, ", "))
	}
	return uint32(number), nil
}

// direct is a step whose number stands in a struct ifreq.
func (w *writer) direct(request uint8, size int, s core.Setting) (step, error) {
	arg := bsdkernel.Ifreq("")
	return func(t target) error {
		copy(arg, t.name)
		return w.write(0, request, arg)
	}, w.putNumber(arg[ifreqValue:], size, s)
}

// indirect is a step whose number a struct ifreq points at.
func (w *writer) indirect(request uint8, s core.Setting) (step, error) {
	value := make([]byte, 4)
	return func(t target) error { return w.writeIndirect(request, bsdkernel.Ifreq(t.name), ifreqValue, value) }, w.putNumber(value, 4, s)
}

func (w *writer) deviceStep(s core.Setting) (step, error) {
	switch s.Name {
	case setting.BSDFIB.Name:
		return w.direct(writeFIB, 4, s)
	case setting.BSDPCP.Name:
		return w.direct(writePCP, 1, s)
	case setting.BSDND6Flags.Name:
		const size, flagsAt = 72, ifreqValue + 20 // struct in6_ndireq
		arg := make([]byte, size)
		return func(t target) error {
			copy(arg, t.name)
			return w.ioctl(bsdkernel.Ioctl{Family: bsdkernel.AFInet6, Request: bsdkernel.Request(bsdkernel.InOut, writeND6Flags, size), Arg: arg})
		}, w.putNumber(arg[flagsAt:], 4, s)
	}
	return nil, nil
}

// kindStep is for a setting that the link's kind is known to have.
func (w *writer) kindStep(s core.Setting, list *settingList) (step, error) {
	switch s.Name {
	case setting.BSDVLANPCP.Name:
		return w.direct(writePCP, 1, s)
	case setting.BSDTunnelFIB.Name:
		return w.direct(writeTunnelFIB, 4, s)
	case setting.BSDTunnelLocal.Name, setting.BSDTunnelRemote.Name:
		return w.tunnelEndsStep(slices.Concat(list.wanted, list.current))
	case setting.BSDGIFFlags.Name:
		return w.indirect(writeGIFOptions, s)
	case setting.BSDGREKey.Name:
		return w.indirect(writeGREKey, s)
	case setting.BSDGREFlags.Name:
		return w.indirect(writeGREOptions, s)
	case setting.BSDGREPort.Name:
		return w.indirect(writeGREPort, s)
	case setting.BSDIPsecRequest.Name:
		return w.indirect(writeIPsecRequest, s)
	case setting.BSDLaggProtocol.Name:
		protocol, err := wordNumber(s, s.Text, wire.LaggProtocols())
		return func(t target) error { return w.write(0, writeLagg, w.layout.LaggRequest(t.name, protocol)) }, err
	case setting.BSDLaggHash.Name:
		var layers uint32
		for layer := range strings.SplitSeq(s.Text, ",") {
			bit, err := wordNumber(s, layer, wire.LaggHashLayers())
			if err != nil {
				return nil, err
			}
			layers |= 1 << bit
		}
		return func(t target) error {
			return w.write(0, writeLaggHash, w.appendInts(bsdkernel.Ifreq(t.name)[:ifreqValue], layers))
		}, nil
	}
	return nil, nil
}

// tunnelEndsStep writes both ends, which the kernel takes only together.
// Two empty ones leave the link without a tunnel.
func (w *writer) tunnelEndsStep(settings core.Settings) (step, error) {
	local, _ := settings.Lookup(setting.BSDTunnelLocal.Name)
	remote, _ := settings.Lookup(setting.BSDTunnelRemote.Name)
	if local == (core.Setting{Name: local.Name}) && remote == (core.Setting{Name: remote.Name}) {
		return func(t target) error { return w.write(0, deleteTunnelEnds, bsdkernel.Ifreq(t.name)) }, nil
	}
	arg, family := make([]byte, bsdkernel.NameSize), 0
	for _, d := range [...]*setting.Definition{setting.BSDTunnelLocal, setting.BSDTunnelRemote} {
		s, _ := settings.Lookup(d.Name)
		addr, err := netip.ParseAddr(s.Text)
		if err != nil || family != 0 && family != kernelFamily(core.FamilyOf(addr)) {
			return nil, badSetting(core.Setting{Name: d.Name}, "an IP address, of one family at both ends")
		}
		zone := 0
		if addr.Zone() != "" {
			zone, err = w.indexOf(addr.Zone())
			if err != nil {
				return nil, err
			}
		}
		arg, family = append(arg, w.layout.IPSockaddr(addr, zone)...), kernelFamily(core.FamilyOf(addr))
	}
	size := 68 // struct in_aliasreq
	if family == bsdkernel.AFInet6 {
		size = 112 + 3*w.layout.TimeSize() // struct in6_aliasreq
	}
	arg = append(arg, make([]byte, size-len(arg))...)
	return func(t target) error {
		copy(arg, t.name)
		return w.write(family, writeTunnelEnds, arg)
	}, nil
}
