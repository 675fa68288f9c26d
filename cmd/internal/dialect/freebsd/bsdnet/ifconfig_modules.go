package bsdnet

import (
	"net/netip"
	"strings"

	"github.com/ifkit/ifkit/core"
)

// modules writes the lines that follow the addresses. Each part knows its link
// by a setting, so that a Linux link of the same kind shows only what it has.
func (p *ifconfigPrinter) modules(link *core.Link, details *core.LinkDetails) {
	kind := details.Kind
	if has(kind, "lagg_protocol") {
		p.lagg(details)
	}
	if has(kind, "max_addresses") {
		p.bridge(details)
	}
	if has(kind, "max_updates") {
		p.pfsync(kind)
	}
	p.groups(details.Groups)
	p.virtualHosts(details.VirtualHosts)
	p.tunnelOptions(kind)
	if has(kind, "local_port") {
		p.vxlan(kind)
	}
	if link.Kind == "vlan" && has(kind, "id") {
		p.vlan(link, kind)
	}
	p.lineUnlessZero("\tfib: ", numberOf(details.Device, "fib"))
	p.lineUnlessZero("\ttunnelfib: ", numberOf(kind, "tunnel_fib"))
	if details.Media != nil {
		p.mediaLines(details.Media)
	}
	if has(kind, "border_relay") {
		p.text("\tv4net ", textOf(kind, "ipv4_network"))
		p.text(" -> tv4br ", textOf(kind, "border_relay"))
		p.Byte('\n')
	}
}

func (p *ifconfigPrinter) lineUnlessZero(label string, n uint64) {
	if n != 0 {
		p.number(label, n)
		p.Byte('\n')
	}
}

func (p *ifconfigPrinter) groups(groups []string) {
	if len(groups) == 0 {
		return
	}
	p.Str("\tgroups:")
	for _, group := range groups {
		p.text(" ", group)
	}
	p.Byte('\n')
}

func (p *ifconfigPrinter) virtualHosts(hosts []core.VirtualHost) {
	for _, host := range hosts {
		p.text("\tcarp: ", strings.ToUpper(host.State))
		p.number(" vhid ", uint64(host.ID))
		p.number(" advbase ", uint64(host.AdvertBase))
		p.number(" advskew ", uint64(host.AdvertSkew))
		p.Byte('\n')
	}
}

func (p *ifconfigPrinter) tunnelEnds(kind core.Settings) {
	local, remote := textOf(kind, "local"), textOf(kind, "remote")
	if local == "" || remote == "" {
		return
	}
	if strings.Contains(local, ":") {
		p.text("\ttunnel inet6 ", local)
	} else {
		p.text("\ttunnel inet ", local)
	}
	p.text(" --> ", remote)
	p.Byte('\n')
}

func (p *ifconfigPrinter) tunnelOptions(kind core.Settings) {
	if request, set := kind.Lookup("reqid"); set {
		p.number("\treqid: ", request.Number)
		p.Byte('\n')
	}
	if flags := numberOf(kind, "gif_flags"); flags != 0 {
		p.flags("\toptions", flags, gifFlagNames)
		p.Byte('\n')
	}
	if key := numberOf(kind, "gre_key"); key != 0 {
		p.Str("\tgrekey: 0x")
		p.Hex(key, 1)
		p.number(" (", key)
		p.Str(")\n")
	}
	if flags := numberOf(kind, "gre_flags"); flags != 0 {
		p.lineUnlessZero("\tudpport: ", numberOf(kind, "udp_port"))
		p.flags("\toptions", flags, greFlagNames)
		p.Byte('\n')
	}
}

func (p *ifconfigPrinter) vlan(link *core.Link, kind core.Settings) {
	p.number("\tvlan: ", numberOf(kind, "id"))
	if protocol := textOf(kind, "protocol"); protocol == "802.1Q" {
		p.Str(" vlanproto: 802.1q")
	} else if protocol != "" {
		p.text(" vlanproto: ", protocol)
	}
	if pcp, set := kind.Lookup("pcp"); set {
		p.number(" vlanpcp: ", pcp.Number)
	}
	if link.ParentName == "" {
		p.Str(" parent interface: <none>")
	} else {
		p.text(" parent interface: ", link.ParentName)
	}
	p.Byte('\n')
}

func (p *ifconfigPrinter) vxlan(kind core.Settings) {
	label, far := " remote ", textOf(kind, "remote")
	if addr, _ := netip.ParseAddr(far); addr.IsMulticast() {
		label = " group "
	}
	left, right := "", ":"
	if strings.Contains(far, ":") {
		left, right = "[", "]:"
	}
	end := func(label, addr string, port uint64) {
		p.Str(label)
		p.text(left, addr)
		p.Str(right)
		if addr != "" {
			p.Uint(port)
		}
	}
	p.number("\tvxlan vni ", numberOf(kind, "id"))
	end(" local ", textOf(kind, "local"), numberOf(kind, "local_port"))
	end(label, far, numberOf(kind, "remote_port"))
	if p.verbose {
		p.Str("\n\t\tconfig: ")
		if numberOf(kind, "learning") == 0 {
			p.Str("no")
		}
		p.number("learning portrange ", numberOf(kind, "source_port_min"))
		p.number("-", numberOf(kind, "source_port_max"))
		p.number(" ttl ", numberOf(kind, "ttl"))
		p.number("\n\t\tftable: cnt ", numberOf(kind, "fdb_n_learned"))
		p.number(" max ", numberOf(kind, "max_entries"))
		p.number(" timeout ", numberOf(kind, "ageing"))
	}
	p.Byte('\n')
}

func (p *ifconfigPrinter) pfsync(kind core.Settings) {
	link, peer := textOf(kind, "sync_link"), textOf(kind, "sync_peer")
	if link == "" && peer == "" {
		return
	}
	p.Byte('\t')
	if link != "" {
		p.text("pfsync: syncdev: ", link)
		p.Byte(' ')
	}
	if peer != "" {
		p.text("syncpeer: ", peer)
		p.Byte(' ')
	}
	p.number("maxupd: ", numberOf(kind, "max_updates"))
	if numberOf(kind, "defer") != 0 {
		p.Str(" defer: on\n")
	} else {
		p.Str(" defer: off\n")
	}
	p.number("\tsyncok: ", numberOf(kind, "in_sync"))
	p.Byte('\n')
}

func (p *ifconfigPrinter) mediaLines(media *core.LinkMedia) {
	p.text("\tmedia: ", media.Selected.Type)
	p.text(" ", media.Selected.Subtype)
	p.mediumOptions(" <", media.Selected.Options, ">")
	p.mediumInstance(media.Selected.Instance)
	if active := media.Active; active != nil {
		p.text(" (", active.Subtype)
		p.mediumOptions(" <", active.Options, ">")
		p.Byte(')')
	}
	p.Byte('\n')
	switch carrier, known := media.Carrier.Get(); {
	case carrier:
		p.Str("\tstatus: active\n")
	case known && media.DownReason != "":
		p.text("\tstatus: no carrier (", media.DownReason)
		p.Str(")\n")
	case known:
		p.Str("\tstatus: no carrier\n")
	}
	if !p.media {
		return
	}
	p.Str("\tsupported media:\n")
	for _, medium := range media.Supported {
		p.text("\t\tmedia ", medium.Subtype)
		p.mediumOptions(" mediaopt ", medium.Options, "")
		p.mediumInstance(medium.Instance)
		p.Byte('\n')
	}
}

func (p *ifconfigPrinter) mediumOptions(before string, options []string, after string) {
	for _, option := range options {
		p.text(before, option)
		before = ","
	}
	if len(options) > 0 {
		p.Str(after)
	}
}

func (p *ifconfigPrinter) mediumInstance(instance uint8) {
	if instance != 0 {
		p.number(" instance ", uint64(instance))
	}
}
