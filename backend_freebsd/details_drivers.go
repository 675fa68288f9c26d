package freebsd

import (
	"bytes"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/internal/bsdkernel"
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

// driverOf returns the name of an interface's driver, which outlasts a rename.
// It is empty if the kernel does not tell.
func (r *detailReader) driverOf(raw *wire.Interface) (string, error) {
	switch raw.Type {
	case wire.VLAN, wire.Bridge, wire.GIF:
		_, kind := raw.Type.Model()
		return kind, nil
	}
	const ctlNet, generic, perInterface, driverName = 4, 0, 2, 3
	var buffer [64]byte
	n, err := r.backend.sysctl([]int32{ctlNet, bsdkernel.AFLink, generic, perInterface, int32(raw.Index), driverName}, buffer[:])
	if err == bsdkernel.ENOENT {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return string(bytes.TrimRight(buffer[:min(n, len(buffer))], "0123456789\x00")), nil
}

// labelsInterfaces reports whether a mandatory access policy gives each
// interface a label.
func (b *Backend) labelsInterfaces() bool {
	const interfaces = 0x100
	var objects [8]byte
	_, err := b.kernel.SysctlByName("security.mac.labeled", objects[:])
	return err == nil && b.layout.Uint64(objects[:])&interfaces != 0
}
