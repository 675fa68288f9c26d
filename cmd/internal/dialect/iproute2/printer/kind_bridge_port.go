package printer

import (
	"math/bits"

	"github.com/ifkit/ifkit/internal/setting"
)

var bridgePortDetails = []detail{
	{asText, &setting.BridgePortState, "", "", 0},
	{asNumber, &setting.BridgePortPriority, "", "", 0},
	{asNumber, &setting.BridgePortCost, "", "", 0},
	{asOnOff, &setting.BridgePortHairpin, "", "", 0},
	{asOnOff, &setting.BridgePortBPDUGuard, "guard", "", 0},
	{asOnOff, &setting.BridgePortRootBlock, "", "", 0},
	{asOnOff, &setting.BridgePortFastLeave, "fastleave", "", 0},
	{asOnOff, &setting.BridgePortLearning, "", "", 0},
	{asOnOff, &setting.BridgePortUnicastFlood, "flood", "", 0},
	{asHex, &setting.BridgePortID, "id", "port_id", 0},
	{asHex, &setting.BridgePortNumber, "no", "port_no", 0},
	{asNumber, &setting.BridgePortDesignatedPort, "", "", 0},
	{asNumber, &setting.BridgePortDesignatedCost, "", "", 0},
	{asBridgeID, &setting.BridgePortDesignatedBridge, "bridge_id", "designated_bridge", 0},
	{asBridgeID, &setting.BridgePortDesignatedRoot, "root_id", "designated_root", 0},
	{asTimer, &setting.BridgePortHoldTimer, "", "", 0},
	{asTimer, &setting.BridgePortMessageAgeTimer, "", "", 0},
	{asTimer, &setting.BridgePortForwardDelayTimer, "", "", 0},
	{asNumber, &setting.BridgePortTopologyChangeAck, "", "", 0},
	{asNumber, &setting.BridgePortConfigPending, "", "", 0},
	{asOnOff, &setting.BridgePortProxyARP, "", "", 0},
	{asOnOff, &setting.BridgePortProxyARPWiFi, "", "", 0},
	{asNumber, &setting.BridgePortMulticastRouter, "", "mcast_router", 0},
}

func (d *detailPrinter) bridgePort() {
	d.show(bridgePortDetails...)
	if !d.out.json {
		d.show(detail{asOnOff, &setting.BridgePortFastLeave, "mcast_fast_leave", "", 0})
	}
	d.show(
		detail{asOnOff, &setting.BridgePortMulticastFlood, "mcast_flood", "", 0},
		detail{asOnOff, &setting.BridgePortBroadcastFlood, "bcast_flood", "", 518},
		detail{asOnOff, &setting.BridgePortMulticastToUnicast, "mcast_to_unicast", "", 0},
		detail{asOnOff, &setting.BridgePortNeighborSuppress, "neigh_suppress", "", 0},
		detail{asOnOff, &setting.BridgePortNeighborVLANSuppress, "neigh_vlan_suppress", "", 604},
		detail{asHex, &setting.BridgePortGroupForwardMask, "group_fwd_mask", "", 0},
	)
	if mask, ok := d.number(&setting.BridgePortGroupForwardMask); ok {
		d.forwardedGroups(mask)
	}
	d.show(
		detail{asOnOff, &setting.BridgePortVLANTunnel, "", "", 0},
		detail{asOnOff, &setting.BridgePortIsolated, "", "", 0},
		detail{asOnOff, &setting.BridgePortLocked, "", "", 518},
		detail{asOnOff, &setting.BridgePortMAB, "mab", "", 602},
		detail{asLink, &setting.BridgePortBackup, "backup_port", "", 0},
		detail{asNumber, &setting.BridgePortBackupNextHop, "backup_nhid", "", 606},
	)
}

func (d *detailPrinter) forwardedGroups(mask uint64) {
	e := &d.out
	e.begin("group_fwd_mask_str", "group_fwd_mask_str ")
	if mask == 0 {
		e.Str("0x0")
	}
	for comma := ""; mask != 0; mask, comma = mask&(mask-1), "," {
		e.Str(comma)
		if word := [64]string{0: "stp", 2: "lacp", 14: "lldp"}[bits.TrailingZeros64(mask)]; word != "" {
			e.Str(word)
		} else {
			e.Str("0x")
			e.Hex(mask&-mask, 1)
		}
	}
	e.end(" ")
}
