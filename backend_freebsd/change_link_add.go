package freebsd

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/setting"
)

// newLink is one end of what is being created.
type newLink struct {
	settings core.SetLink
	master   core.Link
}

// addLink clones a link and then configures it. If a step fails it destroys it.
func (w *writer) addLink(ctx context.Context, c *core.AddLink) error {
	driver, parameters, settings := cloner(c.Kind), []byte(nil), c.Settings
	err := refuse(
		lacking{driver == "", fmt.Sprintf("links of kind %q that ifkit can create", c.Kind)},
		lacking{c.Peer != nil && driver != "epair", "peer for a " + c.Kind},
		lacking{c.Peer != nil && (c.Peer.Parent != 0 || len(c.Peer.Settings) > 0), "parent or settings for a peer"},
		lacking{c.Parent != 0 && driver != "vlan", "parent for a " + c.Kind})
	if err == nil && driver == "vlan" {
		parameters, settings, err = w.vlanRequest(ctx, c)
	}
	if err != nil {
		return err
	}
	steps, err := w.planSettings(settingList{setting.Group{Place: setting.OfKind, Kind: driver}, settings, nil}, true)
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
	given, err := w.cloneFor(c, driver, parameters)
	if err == bsdkernel.EINVAL {
		return &explained{err, fmt.Sprintf("the settings are wrong, or the module if_%s is not loaded", driver)}
	} else if err != nil {
		return err
	}
	names := []string{given, strings.TrimSuffix(given, "a") + "b"}
	if driver == "epair" && (c.Name == names[1] || c.Peer != nil && c.Peer.Name == names[0]) {
		slices.Reverse(names) // each end keeps the name that it is to have
	}
	err = runSteps(steps, target{name: names[0]})
	for i := 0; i < len(ends) && err == nil; i++ {
		err = w.configure(ctx, &names[i], &ends[i].settings, ends[i].master.Ref())
	}
	if err != nil {
		return alsoFailed(err, w.write(0, destroyClone, bsdkernel.Ifreq(names[0])))
	}
	return nil
}

func (w *writer) planLink(ctx context.Context, c *core.AddLink) (end newLink, err error) {
	end.settings = core.SetLink{
		Name: c.Name, QueueLength: c.QueueLength, HardwareAddr: c.HardwareAddr, Namespace: c.Namespace, NamespacePID: c.NamespacePID,
		Up:     core.Optional[bool]{Value: true, Valid: c.Up},
		MTU:    core.Optional[uint32]{Value: c.MTU, Valid: c.MTU != 0},
		Master: core.Optional[int]{Value: c.Master, Valid: c.Master != 0},
	}
	end.master, err = w.checkSetLink(ctx, &end.settings)
	if err != nil || c.Name == "" {
		return end, err
	}
	_, err = w.indexOf(c.Name)
	switch err {
	case nil:
		return end, bsdkernel.EEXIST
	case bsdkernel.ENXIO:
		return end, nil
	}
	return end, err
}

// cloneFor asks for the link's own name if the driver could give it. A rename
// costs as much as the cloning, and leaves another name's unit number taken.
func (w *writer) cloneFor(c *core.AddLink, driver string, parameters []byte) (given string, err error) {
	if name := w.cloneName(c, driver); name != driver {
		given, err = w.clone(name, parameters)
		// A link of another name may hold the number, or it may be too high.
		if err != bsdkernel.EEXIST && err != bsdkernel.ENOSPC {
			return given, err
		}
	}
	return w.clone(driver, parameters)
}

func (w *writer) cloneName(c *core.AddLink, driver string) string {
	if id, isVLAN := c.Settings.Lookup(setting.BSDVLANID.Name); isVLAN && driver == "vlan" && c.Name == fmt.Sprint(w.trunk.Name, ".", id.Number) {
		return c.Name
	}
	name := c.Name
	if driver == "epair" {
		name = strings.TrimRight(name, "ab")
	}
	if unit, err := strconv.ParseUint(strings.TrimPrefix(name, driver), 10, 15); err == nil && name == fmt.Sprint(driver, unit) {
		return name
	}
	return driver
}

func (w *writer) clone(name string, parameters []byte) (string, error) {
	arg := bsdkernel.Ifreq(name)
	err := w.ioctl(bsdkernel.Ioctl{Request: bsdkernel.Request(bsdkernel.InOut, createClone, len(arg)), Arg: arg, Buffer: parameters, PointerAt: ifreqValue})
	given, _, _ := bytes.Cut(arg[:bsdkernel.NameSize], []byte{0})
	return string(given), err
}

// cloner returns the driver that makes a kind of link.
func cloner(kind string) string {
	switch kind {
	case "veth":
		return "epair"
	case "dummy":
		return "edsc"
	case "vlan", "bridge", "epair", "edsc", "disc", "gif", "gre", "me", "ipsec", "lagg", "tap", "tun":
		return kind
	}
	return ""
}

// vlanRequest returns a struct vlanreq, and the settings that it does not hold.
func (w *writer) vlanRequest(ctx context.Context, c *core.AddLink) (request []byte, rest core.Settings, err error) {
	const highestID = 4094
	id, protocol := uint64(0), uint16(0x8100)
	for _, s := range c.Settings {
		switch s.Name {
		case setting.BSDVLANID.Name:
			id = s.Number
		case setting.BSDVLANProtocol.Name:
			protocol, err = etherType(s)
			if err != nil {
				return nil, nil, err
			}
		default:
			rest = append(rest, s)
		}
	}
	if id == 0 || id > highestID || c.Parent == 0 {
		return nil, nil, &explained{bsdkernel.EINVAL, "a VLAN needs a parent and an id from 1 to 4094"}
	}
	if w.trunk.Index != c.Parent {
		w.trunk, err = w.refByIndex(ctx, c.Parent)
	}
	request = bsdkernel.Ifreq(w.trunk.Name) // struct vlanreq starts alike
	w.layout.PutUint16(request[bsdkernel.NameSize:], uint16(id))
	w.layout.PutUint16(request[bsdkernel.NameSize+2:], protocol)
	return request, rest, err
}

func etherType(s core.Setting) (uint16, error) {
	switch {
	case strings.EqualFold(s.Text, "802.1q"), s.Number == 0x8100:
		return 0x8100, nil
	case strings.EqualFold(s.Text, "802.1ad"), s.Number == 0x88a8:
		return 0x88a8, nil
	}
	return 0, lacks(fmt.Sprintf("VLAN protocol %q", s.Text))
}
