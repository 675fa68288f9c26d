package wire

import "github.com/ifkit/ifkit/internal/setting"

var bareudp = driver{attrs: bareudpAttrs, standsAlone: true}

var bareudpAttrs = attrTable{
	1: {{setting: &setting.BareUDPRemotePort, form: formBig16}},       // IFLA_BAREUDP_PORT
	2: {{setting: &setting.BareUDPEtherType, form: formBig16}},        // IFLA_BAREUDP_ETHERTYPE
	3: {{setting: &setting.BareUDPSourcePortMin, form: formUint16}},   // IFLA_BAREUDP_SRCPORT_MIN
	4: {{setting: &setting.BareUDPMultiProtocol, form: formPresence}}, // IFLA_BAREUDP_MULTIPROTO_MODE
}
