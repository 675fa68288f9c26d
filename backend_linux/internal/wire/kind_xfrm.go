package wire

import "github.com/ifkit/ifkit/internal/setting"

var xfrm = driver{attrs: xfrmAttrs, underlay: &setting.XFRMUnderlay, update: updateWhole}

var xfrmAttrs = attrTable{
	1: {{setting: &setting.XFRMUnderlay, form: formUint32, sparse: true}}, // IFLA_XFRM_LINK
	2: {{setting: &setting.XFRMID, form: formUint32}},                     // IFLA_XFRM_IF_ID
	3: {{setting: &setting.TunnelExternal, form: formPresence}},           // IFLA_XFRM_COLLECT_METADATA
}
