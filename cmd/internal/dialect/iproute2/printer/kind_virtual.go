package printer

import (
	"net/netip"
	"os/user"
	"strconv"
	"strings"
)

func (d *detailPrinter) vrf() { d.show(detail{asNumber, "table", "", ""}) }

var (
	vlanSwitches     = [...]string{"reorder_header", "gvrp", "mvrp", "loose_binding", "bridge_binding"}
	vlanSwitchLabels = []bitWord{{1, "REORDER_HDR"}, {2, "GVRP"}, {4, "MVRP"}, {8, "LOOSE_BINDING"}, {16, "BRIDGE_BINDING"}}
)

func (d *detailPrinter) vlan() {
	d.show(detail{asText, "protocol", "", ""}, detail{asNumber, "id", "", ""})
	if _, ok := d.number(vlanSwitches[0]); ok {
		var set uint64
		for i, setting := range vlanSwitches {
			if d.isOn(setting) {
				set |= vlanSwitchLabels[i].bit
			}
		}
		d.bitSet("flags", set, vlanSwitchLabels)
	}
	d.priorityMap("ingress_qos", "      ingress-qos-map { ")
	d.priorityMap("egress_qos", "      egress-qos-map { ")
}

func (d *detailPrinter) priorityMap(setting, before string) {
	if _, ok := d.number(setting); !ok {
		return
	}
	e := &d.out
	e.breakLine()
	e.text(before)
	e.openArray(setting)
	for _, pair := range d.settings {
		if pair.Name == setting {
			fromText, toText, _ := strings.Cut(pair.Text, ":")
			from, _ := strconv.ParseUint(fromText, 10, 32)
			to, _ := strconv.ParseUint(toText, 10, 32)
			e.openObject("")
			e.uint("from", "", from, ":")
			e.uint("to", "", to, " ")
			e.closeObject()
		}
	}
	e.closeArray()
	e.text("} ")
}

func (d *detailPrinter) macvlan() {
	d.show(
		detail{asText, "mode", "", ""},
		detail{asMark, "no_promiscuous", "nopromisc", ""},
		detail{asMark, "no_destination", "nodst", ""},
		detail{asNumber, "broadcast_queue_length", "bcqueuelen", ""},
		detail{asNumber, "used_broadcast_queue_length", "usedbcqueuelen", ""},
	)
	if mode, _ := d.settings.Lookup("mode"); mode.Text != "source" {
		return
	}
	var sources uint64
	for _, setting := range d.settings {
		if setting.Name == "source_mac" {
			sources++
		}
	}
	d.out.uint("macaddr_count", "remotes (", sources, ") ")
	if sources > 0 {
		d.list("macaddr_data", "source_mac", " ")
	}
}

func (d *detailPrinter) tun() {
	d.show(detail{asText, "type", "", ""}, detail{asOnOff, "packet_info", "pi", ""}, detail{asOnOff, "virtio_header", "vnet_hdr", ""})
	if multi, ok := d.number("multi_queue"); ok {
		d.out.boolean("multi_queue", multi != 0, "multi_queue ", "")
	}
	d.show(
		detail{asNumber, "queues", "numqueues", ""},
		detail{asNumber, "disabled_queues", "numdisabled", ""},
		detail{asOnOff, "persistent", "persist", ""},
	)
	if owner, ok := d.settings.Lookup("owner_uid"); ok {
		if account, err := user.LookupId(strconv.FormatUint(owner.Number, 10)); err == nil {
			owner.Text = account.Username
		}
		d.showValue(&detail{style: asText, key: "user"}, owner)
	}
	if owner, ok := d.settings.Lookup("owner_gid"); ok {
		if group, err := user.LookupGroupId(strconv.FormatUint(owner.Number, 10)); err == nil {
			owner.Text = group.Name
		}
		d.showValue(&detail{style: asText, key: "group"}, owner)
	}
}

var (
	vxlanMarks = []detail{
		{asMark, "proxy", "", ""},
		{asMark, "route_short_circuit", "rsc", ""},
		{asMark, "l2_miss", "l2miss", ""},
		{asMark, "l3_miss", "l3miss", ""},
	}

	vxlanChecksums = []detail{
		{asNegatable, "udp_checksum", "udp_csum", "udpcsum"},
		{asNegatable, "udp6_zero_checksum_tx", "udp_zero_csum6_tx", "udp6zerocsumtx"},
		{asNegatable, "udp6_zero_checksum_rx", "udp_zero_csum6_rx", "udp6zerocsumrx"},
		{asMark, "remote_checksum_tx", "remcsum_tx", "remcsumtx"},
		{asMark, "remote_checksum_rx", "remcsum_rx", "remcsumrx"},
		{asMark, "group_policy", "gbp", ""},
		{asMark, "protocol_extension", "gpe", ""},
	}
)

func (d *detailPrinter) vxlan() {
	e := &d.out
	d.show(detail{asMark, "external", "", ""})
	if d.isOn("vni_filter") {
		e.literal("vnifilter", "true", "vnifilter") // with no space after it, as in ip 6.1
	}
	d.show(detail{asNumber, "id", "", ""})
	d.endpoint("remote")
	d.endpoint("local")
	d.show(detail{asLink, "underlay_index", "link", "dev"})
	if low, ok := d.number("source_port_min"); ok {
		high, _ := d.number("source_port_max")
		e.openObject("port_range")
		e.uint("low", "srcport ", low, " ")
		e.uint("high", "", high, " ")
		e.closeObject()
	}
	d.show(detail{asNumber, "remote_port", "port", "dstport"})
	if learning, ok := d.number("learning"); ok {
		e.boolean("learning", learning != 0, "", "nolearning ")
	}
	d.show(vxlanMarks...)
	d.outerHeader()
	d.showOrWord(detail{asNumber, "ageing", "", ""}, 0, "ageing none ")
	if d.isOn("max_entries") {
		d.show(detail{asNumber, "max_entries", "limit", "maxaddr"})
	}
	d.show(vxlanChecksums...)
}

func (d *detailPrinter) endpoint(setting string) {
	value, ok := d.settings.Lookup(setting)
	addr, err := netip.ParseAddr(value.Text)
	if !ok || err != nil || addr.IsUnspecified() {
		return
	}
	e, key := &d.out, setting
	if addr.IsMulticast() && setting == "remote" {
		key = "group"
	}
	e.text(key)
	if addr.Is6() {
		key += "6"
	}
	e.begin(key, " ")
	e.Addr(addr.WithZone(""))
	e.end(" ")
}

func (d *detailPrinter) outerHeader() {
	const tosInherit = 1
	if d.isOn("tos") {
		d.showOrWord(detail{asHex, "tos", "", ""}, tosInherit, "tos inherit ")
	}
	if d.isOn("ttl_inherit") {
		d.out.text("ttl inherit ")
	} else {
		d.showOrWord(detail{asNumber, "ttl", "", ""}, 0, "ttl auto ")
	}
	if df, _ := d.settings.Lookup("dont_fragment"); df.Text != "unset" || d.out.json {
		d.show(detail{asText, "dont_fragment", "df", ""})
	}
	if d.isOn("flow_label") {
		d.show(detail{asHex, "flow_label", "label", "flowlabel"})
	}
}

// showOrWord is show for a number of which one value has its own text.
func (d *detailPrinter) showOrWord(how detail, special uint64, text string) {
	if n, ok := d.number(how.setting); ok && n == special && !d.out.json {
		d.out.text(text)
	} else {
		d.show(how)
	}
}
