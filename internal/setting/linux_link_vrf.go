package setting

// The settings of a VRF.
var (
	VRFTable = Definition{Name: "table", Role: Fixed}
)

var vrfSettings = []*Definition{
	&VRFTable,
}

// The settings of a VRF's port.
var (
	VRFPortTable = Definition{Name: "table", Role: Reported}
)

var vrfPortSettings = []*Definition{
	&VRFPortTable,
}
