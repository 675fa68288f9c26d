package freebsd

import (
	"cmp"
	"context"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// The numbers of the interface ioctls that write.
const (
	writeFlags        = 16  // SIOCSIFFLAGS
	readFlags         = 17  // SIOCGIFFLAGS
	writeName         = 40  // SIOCSIFNAME
	writeDescription  = 41  // SIOCSIFDESCR
	writeMTU          = 52  // SIOCSIFMTU
	writeHardwareAddr = 60  // SIOCSIFLLADDR
	writeTunnelEnds   = 70  // SIOCSIFPHYADDR
	deleteTunnelEnds  = 73  // SIOCDIFPHYADDR
	writeND6Flags     = 87  // SIOCSIFINFO_FLAGS
	writeFIB          = 93  // SIOCSIFFIB
	writeTunnelFIB    = 95  // SIOCSTUNFIB
	writeGREKey       = 108 // GRESKEY
	writeGREOptions   = 110 // GRESOPTS
	writeGREPort      = 112 // GRESPORT
	destroyClone      = 121 // SIOCIFDESTROY
	writeToDriver     = 123 // SIOCSDRVSPEC
	createClone       = 124 // SIOCIFCREATE2
	addLaggPort       = 141 // SIOCSLAGGPORT
	deleteLaggPort    = 142 // SIOCSLAGGDELPORT
	writeLagg         = 144 // SIOCSLAGG
	writeLaggHash     = 146 // SIOCSLAGGHASH
	writeGIFOptions   = 151 // GIFSOPTS
	writePCP          = 153 // SIOCSLANPCP
	writeIPsecRequest = 161 // IPSECSREQID
)

const ifreqValue = bsdkernel.NameSize

// checkSetLink finds what is wrong before the first of several ioctls.
func (w *writer) checkSetLink(ctx context.Context, c *core.SetLink) (master core.Link, err error) {
	const longestHardwareAddr = 14 // a struct sockaddr holds no more
	_, _, err = w.flagChange(c)
	err = cmp.Or(checkName(c.Name), err, refuse(
		lacking{c.QueueLength.Valid, "transmit queue length to set"},
		lacking{c.Namespace != "" || c.NamespacePID != 0, "network namespaces"},
		lacking{c.Group.Value != 0, "numbered groups of links"},
		lacking{len(c.HardwareAddr) > longestHardwareAddr, "way to set so long a hardware address"}))
	if err != nil || c.Master.Value == 0 {
		return master, err
	}
	master, err = w.linkAt(ctx, c.Master.Value)
	if err != nil || master.Kind == "bridge" {
		return master, err
	}
	original, err := w.originalName(master.Index)
	master.Kind = driverOf(original, 0)
	return master, cmp.Or(err, refuse(lacking{master.Kind != "lagg", "masters but bridges and laggs"}))
}

func (w *writer) setLink(ctx context.Context, c *core.SetLink) error {
	master, err := w.checkSetLink(ctx, c)
	if err != nil {
		return err
	}
	link, err := w.linkAt(ctx, c.Index)
	if err != nil {
		return err
	}
	return w.configure(ctx, &link.Name, c, master.Ref())
}

// configure keeps *name current, since an ioctl knows a link by name alone.
func (w *writer) configure(ctx context.Context, name *string, c *core.SetLink, master core.LinkRef) (err error) {
	if c.Name != "" && c.Name != *name {
		if err := w.writeIndirect(writeName, bsdkernel.Ifreq(*name), ifreqValue, bsdkernel.Ifreq(c.Name)); err != nil {
			return err
		}
		*name = c.Name
	}
	if c.MTU.Valid {
		arg := bsdkernel.Ifreq(*name)
		w.layout.PutUint32(arg[ifreqValue:], c.MTU.Value)
		err = w.write(0, writeMTU, arg)
	}
	if err == nil && c.HardwareAddr != "" {
		arg := bsdkernel.Ifreq(*name)
		copy(arg[ifreqValue:], append([]byte{byte(len(c.HardwareAddr)), bsdkernel.AFLink}, c.HardwareAddr...))
		err = w.write(0, writeHardwareAddr, arg)
	}
	if err == nil && c.Alias.Valid {
		err = w.setDescription(*name, c.Alias.Value)
	}
	if err == nil && c.Master.Valid {
		err = w.setMaster(ctx, *name, master)
	}
	on, off, _ := w.flagChange(c) // checkSetLink has accepted it
	if err == nil && on|off != 0 {
		err = w.setFlags(*name, on, off)
	}
	return err
}

// writeIndirect makes an ioctl whose argument points at a buffer.
func (w *writer) writeIndirect(number uint8, arg []byte, pointerAt int, buffer []byte) error {
	return w.ioctl(bsdkernel.Ioctl{Request: bsdkernel.Request(bsdkernel.In, number, len(arg)), Arg: arg, Buffer: buffer, PointerAt: pointerAt})
}

func (w *writer) setDescription(name, text string) error {
	var buffer []byte
	if text != "" {
		buffer = append([]byte(text), 0)
	}
	arg, size := bsdkernel.Ifreq(name), w.layout.PointerSize
	w.layout.PutUint(arg[ifreqValue:], size, uint64(len(buffer)))
	return w.writeIndirect(writeDescription, arg, ifreqValue+size, buffer)
}

// flagChange returns the bits of the flag word to set and to clear.
func (w *writer) flagChange(c *core.SetLink) (on, off uint32, err error) {
	const settable = core.LinkUp | core.LinkDebug | core.LinkNoARP | core.LinkDriver0 | core.LinkDriver1 | core.LinkDriver2 |
		core.LinkMonitor | core.LinkStaticARP | core.LinkStickyARP | core.LinkStayPromiscuous | core.LinkStayAllMulticast
	flagsOn, flagsOff := byRequest(c.FlagsOn), byRequest(c.FlagsOff)
	if c.Up == core.Some(true) {
		flagsOn |= core.LinkUp
	} else if c.Up.Valid {
		flagsOff |= core.LinkUp
	}
	both := flagsOn | flagsOff
	on, _ = wire.KernelLinkFlags(flagsOn)
	off, _ = wire.KernelLinkFlags(flagsOff)
	return on, off, refuse(
		lacking{both&^settable != 0, "way to set the link flag " + (both &^ settable).String()},
		lacking{both&core.LinkStayAllMulticast != 0 && !w.isSince(bsdkernel.Release14_2), "way to set allmulti before 14.2"})
}

// byRequest replaces the two modes that the kernel's own users share by the
// flags that hold the operator's wish for them.
func byRequest(flags core.LinkFlags) core.LinkFlags {
	if flags&core.LinkPromiscuous != 0 {
		flags |= core.LinkStayPromiscuous
	}
	if flags&core.LinkAllMulticast != 0 {
		flags |= core.LinkStayAllMulticast
	}
	return flags &^ (core.LinkPromiscuous | core.LinkAllMulticast)
}

func (w *writer) setFlags(name string, on, off uint32) error {
	arg := bsdkernel.Ifreq(name)
	if err := w.ioctl(bsdkernel.Ioctl{Request: bsdkernel.Request(bsdkernel.InOut, readFlags, len(arg)), Arg: arg, Brief: true}); err != nil {
		return err
	}
	low, high := arg[ifreqValue:], arg[ifreqValue+2:]
	w.layout.PutUint16(low, w.layout.Uint16(low)&^uint16(off)|uint16(on))
	w.layout.PutUint16(high, w.layout.Uint16(high)&^uint16(off>>16)|uint16(on>>16))
	return w.write(0, writeFlags, arg)
}

func (w *writer) deleteLink(ctx context.Context, index int) error {
	link, err := w.linkAt(ctx, index)
	if err != nil {
		return err
	}
	return w.write(0, destroyClone, bsdkernel.Ifreq(link.Name))
}
