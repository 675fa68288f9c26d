package printer

import (
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/internal/setting"
)

var (
	vlanSwitches = [...]*setting.Definition{
		&setting.VLANReorderHeader, &setting.VLANGVRP, &setting.VLANMVRP, &setting.VLANLooseBinding, &setting.VLANBridgeBinding,
	}
	vlanSwitchLabels = []bitWord{{1, "REORDER_HDR"}, {2, "GVRP"}, {4, "MVRP"}, {8, "LOOSE_BINDING"}, {16, "BRIDGE_BINDING"}}
)

func (d *detailPrinter) vlan() {
	d.show(detail{asText, &setting.VLANProtocol, "", "", 0}, detail{asNumber, &setting.VLANID, "", "", 0})
	if d.has(vlanSwitches[0]) {
		var set uint64
		for i, definition := range vlanSwitches {
			if d.isOn(definition) {
				set |= vlanSwitchLabels[i].bit
			}
		}
		d.bitSet("flags", set, vlanSwitchLabels)
	}
	d.priorityMap(&setting.VLANIngressQoS, "      ingress-qos-map { ")
	d.priorityMap(&setting.VLANEgressQoS, "      egress-qos-map { ")
}

func (d *detailPrinter) priorityMap(definition *setting.Definition, before string) {
	if !d.has(definition) {
		return
	}
	e := &d.out
	e.breakLine()
	e.text(before)
	e.openArray(definition.Name)
	for _, pair := range d.settings {
		if pair.Name == definition.Name {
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
