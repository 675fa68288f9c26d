package printer

import (
	"net/netip"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// modules writes the lines that follow the addresses. Each part knows its link
// by a setting, so that a Linux link of the same kind shows only what it has.
func (p *Ifconfig) modules(link *core.Link, details *core.LinkDetails) {
	kind := details.Kind
	if has(kind, setting.BSDLaggProtocol) {
		p.lagg(details)
	}
	if has(kind, setting.BSDBridgeMaxAddresses) {
		p.bridge(details)
	}
	if has(kind, setting.BSDSyncMaxUpdates) {
		p.pfsync(kind)
	}
	p.groups(details.Groups)
	p.virtualHosts(details.VirtualHosts)
	p.tunnelOptions(kind)
	if has(kind, setting.BSDVXLANLocalPort) {
		p.vxlan(kind)
	}
	if link.Kind == "vlan" && has(kind, setting.BSDVLANID) {
		p.vlan(link, kind)
	}
	p.lineUnlessZero("\tfib: ", numberOf(details.Device, setting.BSDFIB))
	p.lineUnlessZero("\ttunnelfib: ", numberOf(kind, setting.BSDTunnelFIB))
	if details.Media != nil {
		p.mediaLines(details.Media)
	}
	if has(kind, setting.BSDSixToFourRelay) {
		p.text("\tv4net ", textOf(kind, setting.BSDSixToFourNetwork))
		p.text(" -> tv4br ", textOf(kind, setting.BSDSixToFourRelay))
		p.Byte('\n')
	}
}

func (p *Ifconfig) lineUnlessZero(label string, n uint64) {
	if n != 0 {
		p.number(label, n)
		p.Byte('\n')
	}
}

func (p *Ifconfig) groups(groups []string) {
	if len(groups) == 0 {
		return
	}
	p.Str("\tgroups:")
	for _, group := range groups {
		p.text(" ", group)
	}
	p.Byte('\n')
}

func (p *Ifconfig) virtualHosts(hosts []core.VirtualHost) {
	for _, host := range hosts {
		if host.VRRP {
			p.text("\tvrrp: ", strings.ToUpper(host.State))
			p.number(" vrid ", uint64(host.ID))
			p.number(" prio ", uint64(host.Priority))
			p.number(" interval ", uint64(host.Interval))
			p.Byte('\n')
			continue
		}
		p.text("\tcarp: ", strings.ToUpper(host.State))
		p.number(" vhid ", uint64(host.ID))
		p.number(" advbase ", uint64(host.AdvertBase))
		p.number(" advskew ", uint64(host.AdvertSkew))
		if p.Since(Release14) && host.Peer.IsValid() {
			p.Str("\n\t      peer ")
			p.Addr(host.Peer)
			p.Str(" peer6 ")
			p.Addr(host.Peer6)
		}
		p.Byte('\n')
	}
}

func (p *Ifconfig) tunnelEnds(kind core.Settings) {
	local, remote := textOf(kind, setting.BSDTunnelLocal), textOf(kind, setting.BSDTunnelRemote)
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

func (p *Ifconfig) tunnelOptions(kind core.Settings) {
	if request, set := kind.Lookup(setting.BSDIPsecRequest.Name); set {
		p.number("\treqid: ", request.Number)
		p.Byte('\n')
	}
	if flags := numberOf(kind, setting.BSDGIFFlags); flags != 0 {
		p.flags("\toptions", flags, gifFlagNames)
		p.Byte('\n')
	}
	if key := numberOf(kind, setting.BSDGREKey); key != 0 {
		p.Str("\tgrekey: 0x")
		p.Hex(key, 1)
		p.number(" (", key)
		p.Str(")\n")
	}
	if flags := numberOf(kind, setting.BSDGREFlags); flags != 0 {
		p.lineUnlessZero("\tudpport: ", numberOf(kind, setting.BSDGREPort))
		p.flags("\toptions", flags, greFlagNames)
		p.Byte('\n')
	}
}

func (p *Ifconfig) vlan(link *core.Link, kind core.Settings) {
	p.number("\tvlan: ", numberOf(kind, setting.BSDVLANID))
	if protocol := textOf(kind, setting.BSDVLANProtocol); protocol == "802.1Q" {
		p.Str(" vlanproto: 802.1q")
	} else if protocol != "" {
		p.text(" vlanproto: ", protocol)
	}
	if pcp, set := kind.Lookup(setting.BSDVLANPCP.Name); set {
		p.number(" vlanpcp: ", pcp.Number)
	}
	if link.ParentName == "" {
		p.Str(" parent interface: <none>")
	} else {
		p.text(" parent interface: ", link.ParentName)
	}
	p.Byte('\n')
}

func (p *Ifconfig) vxlan(kind core.Settings) {
	label, far := " remote ", textOf(kind, setting.BSDTunnelRemote)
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
	p.number("\tvxlan vni ", numberOf(kind, setting.BSDVXLANID))
	end(" local ", textOf(kind, setting.BSDTunnelLocal), numberOf(kind, setting.BSDVXLANLocalPort))
	end(label, far, numberOf(kind, setting.BSDVXLANRemotePort))
	if p.Verbose {
		p.Str("\n\t\tconfig: ")
		if numberOf(kind, setting.BSDVXLANLearning) == 0 {
			p.Str("no")
		}
		p.number("learning portrange ", numberOf(kind, setting.BSDVXLANPortMin))
		p.number("-", numberOf(kind, setting.BSDVXLANPortMax))
		p.number(" ttl ", numberOf(kind, setting.BSDVXLANTTL))
		p.number("\n\t\tftable: cnt ", numberOf(kind, setting.BSDVXLANLearned))
		p.number(" max ", numberOf(kind, setting.BSDVXLANMaxEntries))
		p.number(" timeout ", numberOf(kind, setting.BSDVXLANAgeing))
	}
	p.Byte('\n')
}

func (p *Ifconfig) pfsync(kind core.Settings) {
	link, peer := textOf(kind, setting.BSDSyncLink), textOf(kind, setting.BSDSyncPeer)
	if link == "" && peer == "" && !p.Since(Release14) {
		return
	}
	p.Byte('\t')
	if link != "" && !p.Since(Release14) {
		p.Str("pfsync: ")
	}
	if link != "" {
		p.text("syncdev: ", link)
		p.Byte(' ')
	}
	if peer != "" && (peer != "0.0.0.0" || !p.Since(Release14)) {
		p.text("syncpeer: ", peer)
		p.Byte(' ')
	}
	p.number("maxupd: ", numberOf(kind, setting.BSDSyncMaxUpdates))
	if numberOf(kind, setting.BSDSyncDefer) != 0 {
		p.Str(" defer: on")
	} else {
		p.Str(" defer: off")
	}
	if p.Since(Release14) {
		p.number(" version: ", numberOf(kind, setting.BSDSyncVersion))
	}
	p.number("\n\tsyncok: ", numberOf(kind, setting.BSDSyncDone))
	p.Byte('\n')
}
