package core

// VirtualHost is a link's part in a CARP group.
type VirtualHost struct {
	ID    uint8  `json:"id"`
	State string `json:"state"` // "init", "backup" or "master"
	// The host advertises every AdvertBase + AdvertSkew/256 seconds.
	AdvertBase uint8 `json:"advert_base"`
	AdvertSkew uint8 `json:"advert_skew"`
}
