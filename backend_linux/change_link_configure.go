//go:build linux

package linux

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// configureLink reads the link first: the request must name its kind, and
// some drivers reset what a request leaves out.
func (b *Backend) configureLink(ctx context.Context, c *core.ConfigureLink) error {
	link, err := b.linkToChange(ctx, c.Index, "")
	if err != nil {
		return err
	}
	if len(c.Port) > 0 && link.Master == 0 {
		return fmt.Errorf("port settings for a link that has no master: %w", fs.ErrInvalid)
	}
	deviceGroup := setting.Group{Place: setting.OfDevice}
	kindGroup := setting.Group{Place: setting.OfKind, Kind: link.Kind}
	portGroup := setting.Group{Place: setting.OfPort, Kind: link.MasterKind}
	device, deviceErr := wire.SettingsToSend(deviceGroup, c.Device, link.Details.Device)
	kind, kindErr := wire.SettingsToSend(kindGroup, c.Kind, link.Details.Kind)
	port, portErr := wire.SettingsToSend(portGroup, c.Port, link.Details.Port)
	if err := cmp.Or(deviceErr, kindErr, portErr); err != nil {
		return err
	}
	r := linkWrite(unix.RTM_NEWLINK, c.Index, 0, 0)
	bySysctl := func(s core.Setting) bool { return forwardingFamily(s) != "" }
	r.body = append(r.body, wire.EncodeSettings(deviceGroup, slices.DeleteFunc(slices.Clone(device), bySysctl))...)
	info := r.body.Begin(unix.IFLA_LINKINFO)
	// A driver that is named checks the request, and some refuse one without settings.
	if len(kind) > 0 {
		r.body.String(unix.IFLA_INFO_KIND, link.Kind)
		r.body.Bytes(unix.IFLA_INFO_DATA, wire.EncodeSettings(kindGroup, kind))
	}
	if len(port) > 0 {
		r.body.Bytes(unix.IFLA_INFO_SLAVE_DATA, wire.EncodeSettings(portGroup, port))
	}
	r.body.End(info)
	if err := b.send(ctx, r); err != nil {
		return err
	}
	return b.setLinkForwarding(link.Name, device)
}

// forwardingFamily returns the directory of a forwarding switch's sysctl, or "".
func forwardingFamily(s core.Setting) string {
	switch s.Name {
	case setting.DeviceIPv4Forwarding.Name:
		return "ipv4"
	case setting.DeviceIPv6Forwarding.Name:
		return "ipv6"
	}
	return ""
}

// setLinkForwarding writes sysctls. Netlink cannot set IPv6's switch, and sets
// IPv4's without announcing it or flushing the route cache.
func (b *Backend) setLinkForwarding(name string, settings core.Settings) error {
	for _, s := range settings {
		family := forwardingFamily(s)
		if family == "" {
			continue
		}
		fd, err := b.openFile("/proc/sys/net/"+family+"/conf/"+name+"/forwarding", unix.O_WRONLY)
		if err == nil {
			_, err = unix.Write(fd, strconv.AppendUint(nil, min(s.Number, 1), 10))
			_ = unix.Close(fd) // a sysctl takes effect in the write
		}
		if err != nil {
			return fmt.Errorf("setting %q: %w", s.Name, err)
		}
	}
	return nil
}
