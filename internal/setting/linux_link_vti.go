package setting

var vtiSettings = []*Definition{
	&TunnelUnderlay, &TunnelInputKey, &TunnelOutputKey, &TunnelLocal, &TunnelRemote, &TunnelMark,
}
