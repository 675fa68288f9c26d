package core

// LinkMedia is the state of a link's physical layer.
type LinkMedia struct {
	Selected Medium `json:"selected"`
	// Active is set when it differs from Selected, as after a negotiation.
	Active    *Medium  `json:"active,omitzero"`
	Supported []Medium `json:"supported,omitzero"`
	// Carrier is absent when the driver cannot tell.
	Carrier Optional[bool] `json:"carrier,omitzero"`
	// DownReason is the driver's explanation for the lack of a carrier.
	DownReason string `json:"down_reason,omitzero"`
}

// Medium is one way to run a physical layer.
type Medium struct {
	Type    string   `json:"type"`             // such as "Ethernet"
	Subtype string   `json:"subtype"`          // such as "autoselect" or "1000baseT"
	Options []string `json:"options,omitzero"` // such as "full-duplex"
	// Instance says which of several transceivers is meant.
	Instance uint8 `json:"instance,omitzero"`
}
