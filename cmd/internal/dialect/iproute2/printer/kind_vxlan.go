package printer

import (
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/internal/setting"
)

// scatteredSwitches are the releases that print a VXLAN's switches among its other settings.
var scatteredSwitches = profile.Span{Until: 604}

var (
	vxlanMarks = []detail{
		{asMark, &setting.VXLANProxy, "", "", 0},
		{asMark, &setting.VXLANRouteShortCircuit, "rsc", "", 0},
		{asMark, &setting.VXLANL2Miss, "l2miss", "", 0},
		{asMark, &setting.VXLANL3Miss, "l3miss", "", 0},
	}

	vxlanChecksums = []detail{
		{asNegatable, &setting.VXLANUDPChecksum, "udp_csum", "udpcsum", 0},
		{asNegatable, &setting.VXLANZeroChecksumTx, "udp_zero_csum6_tx", "udp6zerocsumtx", 0},
		{asNegatable, &setting.VXLANZeroChecksumRx, "udp_zero_csum6_rx", "udp6zerocsumrx", 0},
		{asMark, &setting.VXLANRemoteChecksumTx, "remcsum_tx", "remcsumtx", 0},
		{asMark, &setting.VXLANRemoteChecksumRx, "remcsum_rx", "remcsumrx", 0},
		{asMark, &setting.VXLANGroupPolicy, "gbp", "", 0},
		{asMark, &setting.VXLANProtocolExtension, "gpe", "", 0},
	}

	// vxlanSwitches come last in later releases, whose text has only the unusual values.
	vxlanSwitches = [...]struct {
		setting *setting.Definition
		key     string
		usual   bool
		since   profile.Version
	}{
		{&setting.VXLANExternal, "external", false, 0},
		{&setting.VXLANVNIFilter, "vnifilter", false, 0},
		{&setting.VXLANLearning, "learning", true, 0},
		{&setting.VXLANProxy, "proxy", false, 0},
		{&setting.VXLANRouteShortCircuit, "rsc", false, 0},
		{&setting.VXLANL2Miss, "l2miss", false, 0},
		{&setting.VXLANL3Miss, "l3miss", false, 0},
		{&setting.VXLANUDPChecksum, "udp_csum", true, 0},
		{&setting.VXLANZeroChecksumTx, "udp_zero_csum6_tx", false, 0},
		{&setting.VXLANZeroChecksumRx, "udp_zero_csum6_rx", false, 0},
		{&setting.VXLANRemoteChecksumTx, "remcsum_tx", false, 0},
		{&setting.VXLANRemoteChecksumRx, "remcsum_rx", false, 0},
		{&setting.VXLANLocalBypass, "localbypass", true, 605},
		{&setting.VXLANMulticastRoute, "mcroute", false, 617},
	}
)

func (d *detailPrinter) vxlan() {
	e, scattered := &d.out, d.profile.Has(scatteredSwitches)
	if scattered {
		d.show(detail{asMark, &setting.VXLANExternal, "", "", 0})
		if d.from(519) && d.isOn(&setting.VXLANVNIFilter) {
			e.literal("vnifilter", "true", "vnifilter") // with no space after it
		}
	}
	d.show(detail{asNumber, &setting.VXLANID, "", "", 0})
	d.overlayEnd(&setting.VXLANRemote, "group")
	d.overlayEnd(&setting.VXLANLocal, "local")
	d.show(detail{asLink, &setting.VXLANUnderlay, "link", "dev", 0})
	if low, ok := d.number(&setting.VXLANSourcePortMin); ok {
		high, _ := d.number(&setting.VXLANSourcePortMax)
		e.openObject("port_range")
		e.uint("low", "srcport ", low, " ")
		e.uint("high", "", high, " ")
		e.closeObject()
	}
	d.show(detail{asNumber, &setting.VXLANRemotePort, "port", "dstport", 0})
	if scattered {
		if learning, ok := d.number(&setting.VXLANLearning); ok {
			e.boolean("learning", learning != 0, "", "nolearning ")
		}
		d.show(vxlanMarks...)
	}
	d.tos(&setting.VXLANTOS)
	d.overlayTTL(&setting.VXLANTTL, &setting.VXLANTTLInherit)
	d.dontFragment(&setting.VXLANDontFragment)
	d.show(detail{asUsedHex, &setting.VXLANFlowLabel, "label", "flowlabel", 0})
	d.showOrWord(detail{asNumber, &setting.VXLANAgeing, "", "", 0}, 0, "ageing none ")
	if d.isOn(&setting.VXLANMaxEntries) {
		d.show(detail{asNumber, &setting.VXLANMaxEntries, "limit", "maxaddr", 0})
	}
	if scattered {
		d.show(vxlanChecksums...)
	} else {
		d.gatheredSwitches()
	}
}

func (d *detailPrinter) gatheredSwitches() {
	d.show(detail{asHex, &setting.VXLANReservedBits, "", "", 614})
	if d.isOn(&setting.VXLANGroupPolicy) {
		d.out.literal("gbp", "null", "gbp ")
	}
	if d.isOn(&setting.VXLANProtocolExtension) {
		d.out.literal("gpe", "null", "gpe ")
	}
	for _, s := range &vxlanSwitches {
		if d.from(s.since) && (d.out.json || d.Details > 1 || d.isOn(s.setting) != s.usual) {
			d.show(detail{asNegatable, s.setting, s.key, "", 0})
		}
	}
}

// overlayEnd shows an end of a VXLAN or Geneve link. A multicast address has the label given.
func (d *detailPrinter) overlayEnd(definition *setting.Definition, ifMulticast string) {
	addr, ok := specificAddr(d.text(definition))
	key := definition.Name
	if addr.IsMulticast() {
		key = ifMulticast
	}
	if !ok || key == "" {
		return
	}
	d.out.text(key)
	d.out.text(" ")
	if addr.Is6() {
		key += "6"
	}
	d.address(key, addr, " ")
}

func (d *detailPrinter) overlayTTL(ttl, inherit *setting.Definition) {
	if d.isOn(inherit) {
		d.out.text("ttl inherit ")
	} else {
		d.showOrWord(detail{asNumber, ttl, "", "", 0}, 0, "ttl auto ")
	}
}

func (d *detailPrinter) dontFragment(definition *setting.Definition) {
	if d.out.json || d.text(definition) != "unset" {
		d.show(detail{asText, definition, "df", "", 0})
	}
}
