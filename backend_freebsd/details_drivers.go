package freebsd

import (
	"bytes"
	"context"
	"strings"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/setting"
)

// traits is a set of the questions that only some drivers can answer. The
// kernel searches all interfaces for each, so no other is asked.
type traits uint8

const (
	hasMedia traits = 1 << iota
	hasStatus
	hasTunnelEnds
	hasTunnelFIB
	// isHardware is any driver that ifkit does not know.
	isHardware
)

func traitsOf(driver string, t wire.InterfaceType) traits {
	switch driver {
	case "lo", "disc", "edsc", "bridge", "stf", "enc", "pflog", "pfsync", "wlan":
		return 0
	case "vlan", "epair", "lagg":
		return hasMedia
	case "tap", "vmnet":
		return hasMedia | hasStatus
	case "tun":
		return hasStatus
	case "vxlan":
		return hasMedia | hasTunnelFIB
	case "gif", "gre", "me", "ipsec":
		return hasTunnelEnds | hasTunnelFIB
	}
	if t == wire.Ethernet || t == wire.LagPort {
		return isHardware | hasMedia | hasStatus
	}
	return isHardware | hasMedia | hasStatus | hasTunnelEnds | hasTunnelFIB
}

// driverOf returns the name of an interface's driver, or "" if the kernel does not tell.
func driverOf(originalName string, t wire.InterfaceType) string {
	switch t {
	case wire.VLAN, wire.Bridge, wire.GIF:
		_, kind := t.Model()
		return kind
	}
	return strings.TrimRight(originalName, "0123456789")
}

// originalName is the driver's name with a unit number, and outlasts a rename.
// The kernel finds the interface without a search.
func (b *Backend) originalName(index int) (string, error) {
	const ctlNet, generic, perInterface, driverName = 4, 0, 2, 3 // CTL_NET, NETLINK_GENERIC, IFMIB_IFDATA, IFDATA_DRIVERNAME
	var buffer [64]byte
	n, err := b.sysctl([]int32{ctlNet, bsdkernel.AFLink, generic, perInterface, int32(index), driverName}, buffer[:])
	if err == bsdkernel.ENOENT {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return string(bytes.TrimRight(buffer[:min(n, len(buffer))], "\x00")), nil
}

// labelsInterfaces reports whether a mandatory access policy gives each
// interface a label.
func (b *Backend) labelsInterfaces() bool {
	const interfaces = 0x100
	var objects [8]byte
	_, err := b.kernel.SysctlByName("security.mac.labeled", objects[:])
	return err == nil && b.layout.Uint64(objects[:])&interfaces != 0
}

func (r *detailReader) readBrief(link *core.Link, traits traits) {
	ask, details := &r.ask, link.Details
	if traits&hasTunnelEnds != 0 {
		ask.TunnelEnds(&details.Kind)
	}
	if traits&hasStatus != 0 {
		details.Status = ask.Status()
	}
	if !ask.ND6(&details.Device) {
		return
	}
	if !r.defaultLink.Valid {
		r.defaultLink.Value, r.defaultLink.Valid = ask.DefaultLink()
	}
	if r.defaultLink.Value == link.Index {
		details.Device = append(details.Device, core.Setting{Name: setting.BSDND6Default.Name, Number: 1})
	}
}

func (r *detailReader) readCommon(link *core.Link, driver string, traits traits) {
	ask, details := &r.ask, link.Details
	ask.FIB(&details.Device)
	details.Groups = ask.Groups()
	if traits&hasTunnelFIB != 0 {
		ask.TunnelFIB(&details.Kind)
	}
	if traits&hasMedia != 0 {
		details.Media = r.mediaOf(link, driver, traits)
	}
	if r.labelled {
		ask.Omit("MAC label")
	}
}

func (r *detailReader) mediaOf(link *core.Link, driver string, traits traits) *core.LinkMedia {
	if shared := r.trunkMedia[link.Parent.Value]; shared != nil {
		return new(*shared)
	}
	omitted := r.ask.Omitted
	media := r.readMedia(driver, traits)
	if link.Parent.Valid && r.ask.Omitted == omitted {
		r.trunkMedia[link.Parent.Value] = media
	}
	return media
}

func (r *detailReader) readMedia(driver string, traits traits) *core.LinkMedia {
	extended := !r.plainMedia[driver]
	media := r.ask.Media(extended)
	if extended && r.ask.Refusal != 0 {
		media = r.ask.Media(false)
		r.plainMedia[driver] = media != nil && traits&isHardware == 0
	}
	if media != nil && media.Carrier == core.Some(false) && traits&isHardware != 0 {
		media.DownReason = r.ask.DownReason()
	}
	return media
}

func (r *detailReader) readKind(details *core.LinkDetails, driver string) {
	ask := &r.ask
	switch driver {
	case "bridge":
		details.Kind, details.Members = ask.Bridge(), ask.BridgeMembers()
	case "lagg":
		details.Kind, details.Members = ask.Lagg()
	case "gif":
		ask.GIF(&details.Kind)
	case "gre":
		ask.GRE(&details.Kind)
	case "ipsec":
		ask.IPsec(&details.Kind)
	case "stf":
		ask.SixToFour(&details.Kind)
	case "vxlan":
		ask.VXLAN(&details.Kind)
	case "pfsync":
		ask.PFSync(&details.Kind)
	case "wlan":
		ask.Omit("wireless settings")
	}
}

func (r *detailReader) readVLAN(ctx context.Context, link *core.Link, facts *wire.LinkFacts) error {
	if link.Parent.Valid {
		link.Details.Kind = r.ask.VLANWith(facts.VLANID, facts.EtherType)
		return nil
	}
	// A VLAN in a jail names a parent that has no index there.
	link.Details.Kind, link.ParentName = r.ask.VLAN()
	parent, err := r.indexOf(ctx, link.ParentName)
	if parent != 0 {
		link.Parent = core.Some(parent)
	}
	return err
}
