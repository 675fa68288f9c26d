package freebsd

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// The numbers of the interface ioctls that write.
const (
	writeFlags        = 16
	readFlags         = 17
	writeName         = 40
	writeDescription  = 41
	writeMTU          = 52
	writeHardwareAddr = 60
	destroyClone      = 121
	writeToDriver     = 123
	createClone       = 124
)

const ifreqValue = bsdkernel.NameSize

// checkSetLink finds what is wrong before the first of several ioctls.
func (w *writer) checkSetLink(ctx context.Context, c *core.SetLink) (master core.Link, err error) {
	const longestHardwareAddr = 14 // a struct sockaddr holds no more
	err = cmp.Or(checkName(c.Name), refuse(
		lacking{c.QueueLength.Valid, "transmit queue length to set"},
		lacking{c.Namespace != "", "network namespaces"},
		lacking{len(c.HardwareAddr) > longestHardwareAddr, "way to set so long a hardware address"}))
	if err != nil || c.Master.Value == 0 {
		return master, err
	}
	if master, err = w.linkAt(ctx, c.Master.Value); err != nil {
		return master, err
	}
	return master, refuse(lacking{master.Kind != "bridge", "masters but bridges"})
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
	return w.configure(ctx, &link.Name, c, master.Name)
}

// configure keeps *name current, since an ioctl knows a link by name alone.
func (w *writer) configure(ctx context.Context, name *string, c *core.SetLink, master string) (err error) {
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
		err = w.setBridge(ctx, *name, master)
	}
	if err == nil && c.Up.Valid {
		err = w.setUp(*name, c.Up.Value)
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

func (w *writer) setUp(name string, up bool) error {
	arg := bsdkernel.Ifreq(name)
	if err := w.ioctl(bsdkernel.Ioctl{Request: bsdkernel.Request(bsdkernel.InOut, readFlags, len(arg)), Arg: arg}); err != nil {
		return err
	}
	flags := w.layout.Uint16(arg[ifreqValue:]) &^ wire.InterfaceUp
	if up {
		flags |= wire.InterfaceUp
	}
	w.layout.PutUint16(arg[ifreqValue:], flags)
	return w.write(0, writeFlags, arg)
}

// setBridge makes the link a member of the bridge, or with "" of none.
func (w *writer) setBridge(ctx context.Context, name, bridge string) error {
	const addMember, deleteMember = 0, 1
	if bridge != "" {
		if err := w.bridgeCommand(bridge, addMember, name); err == bsdkernel.EEXIST {
			return nil
		} else if err != bsdkernel.EBUSY { // a member of another
			return err
		}
	}
	// A link does not say which bridge it is in, so each is asked to let it go.
	former := ""
	err := w.eachInterface(ctx, interfaceQuery{family: bsdkernel.AFLink}, func(link *wire.Interface) error {
		if link.Type != wire.Bridge || former != "" {
			return nil
		}
		err := w.bridgeCommand(string(link.Name), deleteMember, name)
		switch err {
		case nil:
			former = string(link.Name)
		case bsdkernel.ENOENT, bsdkernel.ENXIO:
			return nil
		}
		return err
	}, nil)
	if err != nil || bridge == "" {
		return err
	}
	if err = w.bridgeCommand(bridge, addMember, name); err != nil && former != "" {
		return alsoFailed(err, w.bridgeCommand(former, addMember, name))
	}
	return err
}

func (w *writer) bridgeCommand(bridge string, command uint64, member string) error {
	const ifbreqSize = 80
	request, size := make([]byte, ifbreqSize), w.layout.PointerSize
	copy(request, member)
	arg := make([]byte, bsdkernel.NameSize+3*size) // struct ifdrv
	copy(arg, bridge)
	w.layout.PutUint(arg[bsdkernel.NameSize:], size, command)
	w.layout.PutUint(arg[bsdkernel.NameSize+size:], size, ifbreqSize)
	return w.writeIndirect(writeToDriver, arg, bsdkernel.NameSize+2*size, request)
}

func (w *writer) deleteLink(ctx context.Context, index int) error {
	link, err := w.linkAt(ctx, index)
	if err != nil {
		return err
	}
	return w.write(0, destroyClone, bsdkernel.Ifreq(link.Name))
}

// newLink is one end of what is being created.
type newLink struct {
	settings core.SetLink
	master   core.Link
}

// addLink clones a link and then names it. If a step fails it destroys it.
func (w *writer) addLink(ctx context.Context, c *core.AddLink) error {
	cloner, parameters, err := w.cloner(ctx, c)
	if err != nil {
		return err
	}
	var ends []newLink
	for _, end := range []*core.AddLink{c, c.Peer} {
		if end != nil {
			planned, err := w.planLink(ctx, end)
			if err != nil {
				return err
			}
			ends = append(ends, planned)
		}
	}
	arg := bsdkernel.Ifreq(cloner)
	err = w.ioctl(bsdkernel.Ioctl{Request: bsdkernel.Request(bsdkernel.InOut, createClone, len(arg)), Arg: arg, Buffer: parameters, PointerAt: ifreqValue})
	if err == bsdkernel.EINVAL {
		return &explained{err, fmt.Sprintf("the settings are wrong, or the module if_%s is not loaded", cloner)}
	} else if err != nil {
		return err
	}
	given, _, _ := bytes.Cut(arg[:bsdkernel.NameSize], []byte{0})
	names := []string{string(given), strings.TrimSuffix(string(given), "a") + "b"}
	for i, end := range ends {
		if err := w.configure(ctx, &names[i], &end.settings, end.master.Name); err != nil {
			return alsoFailed(err, w.write(0, destroyClone, bsdkernel.Ifreq(names[0])))
		}
	}
	return nil
}

func (w *writer) planLink(ctx context.Context, c *core.AddLink) (end newLink, err error) {
	end.settings = core.SetLink{
		Name: c.Name, QueueLength: c.QueueLength, HardwareAddr: c.HardwareAddr, Namespace: c.Namespace,
		Up:     core.Optional[bool]{Value: true, Valid: c.Up},
		MTU:    core.Optional[uint32]{Value: c.MTU, Valid: c.MTU != 0},
		Master: core.Optional[int]{Value: c.Master, Valid: c.Master != 0},
	}
	if end.master, err = w.checkSetLink(ctx, &end.settings); err != nil || c.Name == "" {
		return end, err
	}
	if _, err = w.indexOf(c.Name); err == nil {
		return end, bsdkernel.EEXIST
	} else if err == bsdkernel.ENXIO {
		return end, nil
	}
	return end, err
}

// cloner returns the driver that makes a kind of link, and its parameters.
func (w *writer) cloner(ctx context.Context, c *core.AddLink) (string, []byte, error) {
	cloner := map[string]string{"vlan": "vlan", "bridge": "bridge", "veth": "epair", "dummy": "edsc"}[c.Kind]
	err := refuse(
		lacking{cloner == "", fmt.Sprintf("links of kind %q that ifkit can create", c.Kind)},
		lacking{c.Peer != nil && c.Kind != "veth", "peer for a " + c.Kind},
		lacking{c.Kind != "vlan" && (c.Parent != 0 || len(c.Settings) > 0), "parent or settings for a " + c.Kind})
	if err != nil || c.Kind != "vlan" {
		return cloner, nil, err
	}
	const highestID = 4094
	id, protocol := uint64(0), uint16(0x8100)
	for _, setting := range c.Settings {
		switch {
		case setting.Name == "id":
			id = setting.Number
		case setting.Name == "protocol" && (strings.EqualFold(setting.Text, "802.1q") || setting.Number == 0x8100):
		case setting.Name == "protocol" && (strings.EqualFold(setting.Text, "802.1ad") || setting.Number == 0x88a8):
			protocol = 0x88a8
		default:
			return "", nil, refuse(lacking{true, fmt.Sprintf("VLAN setting %q", setting.Name)})
		}
	}
	if id == 0 || id > highestID || c.Parent == 0 {
		return "", nil, &explained{bsdkernel.EINVAL, "a VLAN needs a parent and an id from 1 to 4094"}
	}
	parent, err := w.linkAt(ctx, c.Parent)
	request := bsdkernel.Ifreq(parent.Name) // struct vlanreq starts alike
	w.layout.PutUint16(request[bsdkernel.NameSize:], uint16(id))
	w.layout.PutUint16(request[bsdkernel.NameSize+2:], protocol)
	return cloner, request, err
}
