package wire

// The tables give each attribute's number in linux/if_link.h. The names are
// public: docs/settings.md lists them.

func kindFields(kind string) []linkField {
	switch kind {
	case "bridge":
		return bridgeFields
	case "bond":
		return bondFields
	case "vlan":
		return vlanFields
	case "macvlan", "macvtap":
		return macvlanFields
	case "vxlan":
		return vxlanFields
	case "tun":
		return tunFields
	case "vrf":
		return vrfFields
	}
	return nil
}

func portFields(masterKind string) []linkField {
	switch masterKind {
	case "bridge":
		return bridgePortFields
	case "bond":
		return bondPortFields
	case "vrf":
		return vrfFields
	}
	return nil
}

var deviceFields = []linkField{
	{attr: 30, name: "promiscuity", form: formUint32},
	{attr: 61, name: "all_multicast", form: formUint32},
	{attr: 50, name: "min_mtu", form: formUint32},
	{attr: 51, name: "max_mtu", form: formUint32},
	{attr: 31, name: "tx_queues", form: formUint32},
	{attr: 32, name: "rx_queues", form: formUint32},
	{attr: 41, name: "gso_max_size", form: formUint32},
	{attr: 40, name: "gso_max_segments", form: formUint32},
	{attr: 59, name: "tso_max_size", form: formUint32},
	{attr: 60, name: "tso_max_segments", form: formUint32},
	{attr: 58, name: "gro_max_size", form: formUint32},
	{attr: 38, name: "port_name", form: formText},
	{attr: 34, name: "port_id", form: formHex},
	{attr: 36, name: "switch_id", form: formHex},
	{attr: 57, name: "parent_bus", form: formText},
	{attr: 56, name: "parent_device", form: formText},
	{attr: 26, form: formNest, inner: familyFields},
}

var familyFields = []linkField{{attr: familyIPv6, form: formNest, inner: ipv6Fields}}

var ipv6Fields = []linkField{
	{attr: 8, name: "ipv6_addr_gen_mode", form: formUint8, words: []string{"eui64", "none", "stable_secret", "random"}},
}

var vlanFields = []linkField{
	{attr: 1, name: "id", form: formUint16},
	{attr: 5, name: "protocol", form: formEtherType},
	{attr: 2, name: "reorder_header", form: formMaskedBit, bit: 1 << 0},
	{attr: 2, name: "gvrp", form: formMaskedBit, bit: 1 << 1},
	{attr: 2, name: "loose_binding", form: formMaskedBit, bit: 1 << 2},
	{attr: 2, name: "mvrp", form: formMaskedBit, bit: 1 << 3},
	{attr: 2, name: "bridge_binding", form: formMaskedBit, bit: 1 << 4},
	{attr: 4, form: formList, inner: []linkField{{name: "ingress_qos", form: formPair}}},
	{attr: 3, form: formList, inner: []linkField{{name: "egress_qos", form: formPair}}},
}

var macvlanFields = []linkField{
	{attr: 1, name: "mode", form: formUint32, words: []string{1: "private", 2: "vepa", 4: "bridge", 8: "passthru", 16: "source"}},
	{attr: 2, name: "no_promiscuous", form: formBit, bit: 1 << 0},
	{attr: 2, name: "no_destination", form: formBit, bit: 1 << 1},
	{attr: 5, form: formList, inner: []linkField{{name: "source_mac", form: formMAC}}},
	{attr: 7, name: "broadcast_queue_length", form: formUint32},
	{attr: 8, name: "used_broadcast_queue_length", form: formUint32},
}

var vxlanFields = []linkField{
	{attr: 1, name: "id", form: formUint32},
	{attr: 2, name: "remote", form: formIPv4},
	{attr: 16, name: "remote", form: formIPv6},
	{attr: 4, name: "local", form: formIPv4},
	{attr: 17, name: "local", form: formIPv6},
	{attr: 3, name: "underlay_index", form: formIndex},
	{attr: 15, name: "remote_port", form: formPort},
	{attr: 10, name: "source_port_min", form: formFirstPort},
	{attr: 10, name: "source_port_max", form: formLastPort},
	{attr: 5, name: "ttl", form: formUint8},
	{attr: 28, name: "ttl_inherit", form: formAsked},
	{attr: 6, name: "tos", form: formUint8},
	{attr: 29, name: "dont_fragment", form: formUint8, words: []string{"unset", "set", "inherit"}},
	{attr: 26, name: "flow_label", form: formFlowLabel},
	{attr: 7, name: "learning", form: formUint8},
	{attr: 8, name: "ageing", form: formUint32},
	{attr: 9, name: "max_entries", form: formUint32},
	{attr: 11, name: "proxy", form: formUint8},
	{attr: 12, name: "route_short_circuit", form: formUint8},
	{attr: 13, name: "l2_miss", form: formUint8},
	{attr: 14, name: "l3_miss", form: formUint8},
	{attr: 18, name: "udp_checksum", form: formUint8},
	{attr: 19, name: "udp6_zero_checksum_tx", form: formUint8},
	{attr: 20, name: "udp6_zero_checksum_rx", form: formUint8},
	{attr: 21, name: "remote_checksum_tx", form: formUint8},
	{attr: 22, name: "remote_checksum_rx", form: formUint8},
	{attr: 23, name: "group_policy", form: formPresence},
	{attr: 27, name: "protocol_extension", form: formPresence},
	{attr: 25, name: "external", form: formUint8},
	{attr: 30, name: "vni_filter", form: formUint8},
}

var tunFields = []linkField{
	{attr: 3, name: "type", form: formUint8, words: []string{1: "tun", 2: "tap"}},
	{attr: 1, name: "owner_uid", form: formUint32},
	{attr: 2, name: "owner_gid", form: formUint32},
	{attr: 4, name: "packet_info", form: formUint8},
	{attr: 5, name: "virtio_header", form: formUint8},
	{attr: 6, name: "persistent", form: formUint8},
	{attr: 7, name: "multi_queue", form: formUint8},
	{attr: 8, name: "queues", form: formUint32},
	{attr: 9, name: "disabled_queues", form: formUint32},
}

var vrfFields = []linkField{
	{attr: 1, name: "table", form: formUint32},
}
