package wire

import "github.com/ifkit/ifkit/internal/setting"

var (
	vti  = driver{attrs: vtiAttrs, underlay: &setting.TunnelUnderlay, update: updateWhole}
	vti6 = driver{attrs: vti6Attrs, underlay: &setting.TunnelUnderlay, update: updateWhole}
)

var vtiAttrs = attrTable{
	1: {{setting: &setting.TunnelUnderlay, form: formUint32, sparse: true}}, // IFLA_VTI_LINK
	2: {{setting: &setting.TunnelInputKey, form: formBig32}},                // IFLA_VTI_IKEY
	3: {{setting: &setting.TunnelOutputKey, form: formBig32}},               // IFLA_VTI_OKEY
	4: {{setting: &setting.TunnelLocal, form: formIPv4, sparse: true}},      // IFLA_VTI_LOCAL
	5: {{setting: &setting.TunnelRemote, form: formIPv4, sparse: true}},     // IFLA_VTI_REMOTE
	6: {{setting: &setting.TunnelMark, form: formUint32}},                   // IFLA_VTI_FWMARK
}

var vti6Attrs = attrTable{
	1: {{setting: &setting.TunnelUnderlay, form: formUint32, sparse: true}}, // IFLA_VTI_LINK
	2: {{setting: &setting.TunnelInputKey, form: formBig32}},                // IFLA_VTI_IKEY
	3: {{setting: &setting.TunnelOutputKey, form: formBig32}},               // IFLA_VTI_OKEY
	4: {{setting: &setting.TunnelLocal, form: formIPv6, sparse: true}},      // IFLA_VTI_LOCAL
	5: {{setting: &setting.TunnelRemote, form: formIPv6, sparse: true}},     // IFLA_VTI_REMOTE
	6: {{setting: &setting.TunnelMark, form: formUint32}},                   // IFLA_VTI_FWMARK
}
