package printer

import (
	"cmp"
	"strings"

	"github.com/ifkit/ifkit/core"
)

// detail is how one setting is shown.
type detail struct {
	style   detailStyle
	setting string
	key     string // in JSON; the setting's name if empty
	label   string // in text; the key if empty
}

type detailStyle uint8

const (
	asNumber    detailStyle = iota
	asSigned                // a 32-bit number
	asHex                   // 0x1f
	asText                  // a value that has no word shows as its number
	asOnOff                 // "label on" or "label off"
	asMark                  // "label", or nothing
	asNegatable             // "label" or "nolabel"
	asTimer                 // hundredths, as seconds
	asBridgeID
	asLink // an index, shown by name
	asList // every setting of the name, between commas
)

// detailPrinter prints from one list of settings. It leaves out those that are
// absent: the kernel is older, or not Linux.
type detailPrinter struct {
	*Printer
	settings core.Settings
}

var (
	deviceLimits = []detail{{asNumber, "min_mtu", "", "minmtu"}, {asNumber, "max_mtu", "", "maxmtu"}}

	deviceDetails = []detail{
		{asNumber, "tx_queues", "num_tx_queues", "numtxqueues"},
		{asNumber, "rx_queues", "num_rx_queues", "numrxqueues"},
		{asNumber, "gso_max_size", "", ""},
		{asNumber, "gso_max_segments", "gso_max_segs", ""},
		{asNumber, "tso_max_size", "", ""},
		{asNumber, "tso_max_segments", "tso_max_segs", ""},
		{asNumber, "gro_max_size", "", ""},
		{asText, "port_name", "phys_port_name", "portname"},
		{asText, "port_id", "phys_port_id", "portid"},
		{asText, "switch_id", "phys_switch_id", "switchid"},
		{asText, "parent_bus", "parentbus", ""},
		{asText, "parent_device", "parentdev", ""},
	}
)

func (p *Printer) printDetails(link *core.Link, style LinkStyle) {
	e, d := &p.out, &p.rowDetails
	*d = detailPrinter{Printer: p, settings: link.Details.Device}
	d.show(detail{asNumber, "promiscuity", "", " promiscuity"}, detail{asNumber, "all_multicast", "allmulti", " allmulti"})
	d.show(deviceLimits...)
	if link.Kind != "" || link.MasterKind != "" {
		e.openObject("linkinfo")
		if link.Kind != "" {
			e.breakLine()
			e.name("info_kind", "    ", link.Kind, " ")
			d.settings = link.Details.Kind
			d.showKind(link, "info_data", link.Kind, kindPrinter(link.Kind))
		}
		if link.MasterKind != "" {
			e.breakLine()
			e.name("info_slave_kind", "    ", link.MasterKind, "_slave ")
			d.settings = link.Details.Port
			d.showKind(link, "info_slave_data", link.MasterKind, portPrinter(link.MasterKind))
		}
		e.closeObject()
	}
	d.settings = link.Details.Device
	if style.LinkCommand {
		d.show(detail{asText, "ipv6_addr_gen_mode", "inet6_addr_gen_mode", "addrgenmode"})
	}
	d.show(deviceDetails...)
}

func (d *detailPrinter) showKind(link *core.Link, key, kind string, print func(*detailPrinter)) {
	if print != nil {
		d.out.openObject(key)
		print(d)
		d.out.closeObject()
	} else if link.Details.Omitted != "" && !showsNoSettings(kind) {
		d.omit("the settings of " + kind + " links")
	}
}

func kindPrinter(kind string) func(*detailPrinter) {
	switch kind {
	case "bridge":
		return (*detailPrinter).bridge
	case "bond":
		return (*detailPrinter).bond
	case "vlan":
		return (*detailPrinter).vlan
	case "macvlan", "macvtap":
		return (*detailPrinter).macvlan
	case "vxlan":
		return (*detailPrinter).vxlan
	case "tun":
		return (*detailPrinter).tun
	case "vrf":
		return (*detailPrinter).vrf
	}
	return nil
}

func portPrinter(masterKind string) func(*detailPrinter) {
	switch masterKind {
	case "bridge":
		return (*detailPrinter).bridgePort
	case "bond":
		return (*detailPrinter).bondPort
	case "vrf":
		return (*detailPrinter).vrf
	}
	return nil
}

// showsNoSettings lists kinds of which ip itself shows only the name.
func showsNoSettings(kind string) bool {
	switch kind {
	case "veth", "dummy", "ifb", "wireguard", "team", "openvswitch", "netkit":
		return true
	}
	return false
}

func (d *detailPrinter) number(setting string) (uint64, bool) {
	found, ok := d.settings.Lookup(setting)
	return found.Number, ok
}

func (d *detailPrinter) isOn(setting string) bool {
	n, _ := d.number(setting)
	return n != 0
}

func (d *detailPrinter) show(details ...detail) {
	for i := range details {
		if value, ok := d.settings.Lookup(details[i].setting); ok {
			d.showValue(&details[i], value)
		}
	}
}

func (d *detailPrinter) showValue(how *detail, value core.Setting) {
	e, key, on := &d.out, cmp.Or(how.key, how.setting), value.Number != 0
	if !on && (how.style == asMark || how.style == asLink) {
		return
	}
	if !on && how.style == asNegatable {
		e.text("no")
	}
	e.text(cmp.Or(how.label, key))
	e.text(" ")
	switch how.style {
	case asNumber:
		e.uint(key, "", value.Number, " ")
	case asSigned:
		e.int(key, "", int64(int32(value.Number)), " ")
	case asHex:
		e.hex(key, "", value.Number, " ")
	case asText:
		if value.Text == "" {
			e.uint(key, "", value.Number, " ")
		} else {
			e.name(key, "", value.Text, " ")
		}
	case asOnOff:
		e.boolean(key, on, "on ", "off ")
	case asMark, asNegatable:
		e.boolean(key, on, "", "")
	case asTimer:
		d.timer(key, value.Number)
	case asBridgeID:
		// ip drops the leading zero of each byte of the address.
		e.name(key, "", strings.Replace(strings.ReplaceAll(value.Text, ":0", ":"), ".0", ".", 1), " ")
	case asLink:
		e.linkName(key, "", d.LinkNames[int(value.Number)], int(value.Number), " ")
	case asList:
		d.list(key, how.setting, ",")
	}
}

func (d *detailPrinter) timer(key string, hundredths uint64) {
	e, width := &d.out, len("1234.56")
	if e.json {
		e.key(key)
		width = 0
	}
	start := e.Mark()
	e.Uint(hundredths / 100)
	e.Buf = append(e.Buf, '.', '0'+byte(hundredths/10%10), '0'+byte(hundredths%10))
	e.PadLeft(start, width)
	e.text(" ")
}

func (d *detailPrinter) list(key, setting, separator string) {
	e, before := &d.out, ""
	e.openArray(key)
	for _, value := range d.settings {
		if value.Name == setting {
			e.name("", before, value.Text, "")
			before = separator
		}
	}
	e.closeArray()
	e.text(" ")
}

// bitSet writes <A,B>, or an array.
func (d *detailPrinter) bitSet(key string, set uint64, words []bitWord) {
	d.out.openArray(key)
	d.out.text("<")
	d.out.bitWords(set, words)
	d.out.text("> ")
	d.out.closeArray()
}
