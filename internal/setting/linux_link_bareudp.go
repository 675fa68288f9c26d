package setting

// The settings of a bareudp tunnel.
var (
	BareUDPRemotePort    = Definition{Name: "remote_port", Role: Fixed, Since: 1}
	BareUDPEtherType     = Definition{Name: "ether_type", Role: Fixed, Since: 1}
	BareUDPSourcePortMin = Definition{Name: "source_port_min", Role: Fixed, Since: 1}
	BareUDPMultiProtocol = Definition{Name: "multi_protocol", Type: Switch, Role: Fixed, Since: 1}
)

var bareudpSettings = []*Definition{
	&BareUDPRemotePort, &BareUDPEtherType, &BareUDPSourcePortMin, &BareUDPMultiProtocol,
}
