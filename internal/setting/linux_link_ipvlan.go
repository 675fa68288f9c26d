package setting

// The settings of an ipvlan or an ipvtap.
var (
	IPVLANMode      = Definition{Name: "mode", Type: Word, Since: 1}
	IPVLANIsolation = Definition{Name: "isolation", Type: Word, Since: 1}
)

var ipvlanSettings = []*Definition{
	&IPVLANMode, &IPVLANIsolation,
}
