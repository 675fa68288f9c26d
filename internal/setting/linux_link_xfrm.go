package setting

// The settings of an xfrm link.
var (
	XFRMUnderlay = Definition{Name: "underlay_index", Type: LinkIndex, Role: Fixed, Since: 1}
	XFRMID       = Definition{Name: "id", Since: 1}
)

var xfrmSettings = []*Definition{
	&XFRMUnderlay, &XFRMID, &TunnelExternal,
}
