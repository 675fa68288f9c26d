package printer

import (
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// DetailSource is what a printer must know about where its links come from.
type DetailSource struct {
	// Revision is present for a snapshot, which lacks the settings of later revisions.
	Revision core.Optional[int]
	// CanAsk is set if the system's ip can print what ifkit is unsure of.
	CanAsk bool
}

// SetDetailSource holds for all later rows.
func (p *Printer) SetDetailSource(source DetailSource) { p.rowDetails.source = source }

// detailPrinter prints from one list of settings. It leaves out those that are
// absent: the kernel is older, or not Linux.
type detailPrinter struct {
	*Printer
	source   DetailSource
	settings core.Settings
	// mayLack is set if the row could have settings that its snapshot is too old to hold.
	mayLack bool
}

var (
	deviceLimits = []detail{
		{asNumber, &setting.DeviceMinMTU, "", "minmtu", 0},
		{asNumber, &setting.DeviceMaxMTU, "", "maxmtu", 0},
		{asMark, &setting.DeviceNamespaceImmutable, "netns-immutable", "", 617},
	}

	deviceDetails = []detail{
		{asNumber, &setting.DeviceTxQueues, "num_tx_queues", "numtxqueues", 0},
		{asNumber, &setting.DeviceRxQueues, "num_rx_queues", "numrxqueues", 0},
		{asNumber, &setting.DeviceGSOMaxSize, "", "", 0},
		{asNumber, &setting.DeviceGSOMaxSegments, "gso_max_segs", "", 0},
		{asNumber, &setting.DeviceTSOMaxSize, "", "", 600},
		{asNumber, &setting.DeviceTSOMaxSegments, "tso_max_segs", "", 600},
		{asNumber, &setting.DeviceGROMaxSize, "", "", 518},
		{asNumber, &setting.DeviceGSOIPv4MaxSize, "", "", 603},
		{asNumber, &setting.DeviceGROIPv4MaxSize, "", "", 603},
		{asText, &setting.DevicePortName, "phys_port_name", "portname", 0},
		{asText, &setting.DevicePortID, "phys_port_id", "portid", 0},
		{asText, &setting.DeviceSwitchID, "phys_switch_id", "switchid", 0},
		{asText, &setting.DeviceParentBus, "parentbus", "", 0},
		{asText, &setting.DeviceParentDevice, "parentdev", "", 0},
	}
)

func (p *Printer) printDetails(link *core.Link, style LinkStyle) {
	e, d := &p.out, &p.rowDetails
	d.Printer, d.settings = p, link.Details.Device
	// Every link of Linux's has this setting, and the later ones are all Linux's.
	_, ofLinux := d.settings.Lookup(setting.DevicePromiscuity.Name)
	d.mayLack = ofLinux && d.source.Revision.Valid
	d.show(detail{asNumber, &setting.DevicePromiscuity, "", " promiscuity", 0})
	allMulticast := detail{asNumber, &setting.DeviceAllMulticast, "allmulti", "", 601}
	if p.profile.Has(profile.Span{Until: 604}) {
		allMulticast.label = " allmulti"
	}
	d.show(allMulticast)
	d.show(deviceLimits...)
	if link.Kind != "" || link.MasterKind != "" {
		e.openObject("linkinfo")
		if link.Kind != "" {
			e.breakLine()
			e.name("info_kind", "    ", link.Kind, " ")
			d.settings = link.Details.Kind
			d.showKind(link.Details.Omitted, "info_data", link.Kind, d.kindPrinter(link.Kind))
		}
		if link.MasterKind != "" {
			e.breakLine()
			e.name("info_slave_kind", "    ", link.MasterKind, "_slave ")
			d.settings = link.Details.Port
			d.showKind(link.Details.Omitted, "info_slave_data", link.MasterKind, portPrinter(link.MasterKind))
		}
		e.closeObject()
	}
	d.settings = link.Details.Device
	if style.LinkCommand {
		d.show(detail{asText, &setting.DeviceIPv6AddrGenMode, "inet6_addr_gen_mode", "addrgenmode", 0})
	}
	d.show(deviceDetails...)
}

func (d *detailPrinter) showKind(omitted, key, kind string, print func(*detailPrinter)) {
	partly := strings.HasPrefix(omitted, setting.Partly)
	unread := len(d.settings) == 0 && !partly && strings.HasSuffix(omitted, setting.Unread)
	switch {
	case print == nil && showsOnlyName(kind):
	case unread, print == nil && d.profile.Faithful && hasPrinterOnlyInIP(kind):
		d.omit("the settings of " + kind + " links")
	case print != nil:
		// No release that ifkit knows prints these, but a distribution's backport may.
		if d.source.CanAsk && partly {
			d.omit(omitted)
		}
		d.out.openObject(key)
		print(d)
		d.out.closeObject()
	}
}

func (d *detailPrinter) kindPrinter(kind string) func(*detailPrinter) {
	switch kind {
	case "bareudp":
		return (*detailPrinter).bareUDP
	case "bond":
		return (*detailPrinter).bond
	case "bridge":
		return (*detailPrinter).bridge
	case "geneve":
		return (*detailPrinter).geneve
	case "gre", "gretap", "erspan":
		// FreeBSD has a gre too, with other settings.
		if _, isLinux := d.settings.Lookup(setting.TunnelTTL.Name); isLinux {
			return (*detailPrinter).gre
		}
	case "ip6gre", "ip6gretap", "ip6erspan":
		return (*detailPrinter).gre6
	case "ip6tnl":
		return (*detailPrinter).ip6tnl
	case "ipip", "sit":
		return (*detailPrinter).ipip
	case "ipvlan", "ipvtap":
		return (*detailPrinter).ipvlan
	case "macsec":
		return (*detailPrinter).macsec
	case "macvlan", "macvtap":
		return (*detailPrinter).macvlan
	case "netkit":
		if d.profile.Has(netkitSpan) {
			return (*detailPrinter).netkit
		}
	case "tun":
		return (*detailPrinter).tun
	case "vlan":
		return (*detailPrinter).vlan
	case "vrf":
		return (*detailPrinter).vrf
	case "vti", "vti6":
		return (*detailPrinter).vti
	case "vxlan":
		return (*detailPrinter).vxlan
	case "xfrm":
		return (*detailPrinter).xfrm
	}
	return nil
}

func portPrinter(masterKind string) func(*detailPrinter) {
	switch masterKind {
	case "bond":
		return (*detailPrinter).bondPort
	case "bridge":
		return (*detailPrinter).bridgePort
	case "vrf":
		return (*detailPrinter).vrfPort
	}
	return nil
}

// showsOnlyName lists kinds of which ip shows no settings, whatever the kernel sends.
func showsOnlyName(kind string) bool {
	switch kind {
	case "veth", "dummy", "ifb", "wireguard", "team", "openvswitch", "ppp", "netkit":
		return true
	}
	return false
}

// hasPrinterOnlyInIP lists kinds for which ip writes a JSON object even if it is empty.
func hasPrinterOnlyInIP(kind string) bool {
	switch kind {
	case "amt", "can", "dsa", "gtp", "hsr", "ipoib", "rmnet", "wwan":
		return true
	}
	return false
}

// lookup reports as not shown a setting that the snapshot is too old to hold.
func (d *detailPrinter) lookup(definition *setting.Definition) (core.Setting, bool) {
	if d.mayLack && definition.Since > d.source.Revision.Value {
		d.omit("the setting " + definition.Name + ", which is newer than the snapshot")
	}
	return d.settings.Lookup(definition.Name)
}

func (d *detailPrinter) number(definition *setting.Definition) (uint64, bool) {
	found, ok := d.lookup(definition)
	return found.Number, ok
}

// text is "" for a setting that is absent.
func (d *detailPrinter) text(definition *setting.Definition) string {
	found, _ := d.lookup(definition)
	return found.Text
}

func (d *detailPrinter) has(definition *setting.Definition) bool {
	_, ok := d.lookup(definition)
	return ok
}

func (d *detailPrinter) isOn(definition *setting.Definition) bool {
	n, _ := d.number(definition)
	return n != 0
}
