package setting

// The settings of FreeBSD's routes.
var (
	// RouteZone is the link of a link-local destination.
	RouteZone = &Definition{Name: "zone", Type: LinkIndex, Role: Reported}
	// RouteGatewayLink is the link that a direct route names in place of a gateway.
	RouteGatewayLink = &Definition{Name: "gateway_link", Type: LinkIndex, Role: Reported}
)

// BSDVXLANLearned counts a VXLAN link's forwarding entries.
var BSDVXLANLearned = &Definition{Name: "fdb_n_learned", Role: Volatile}

func freebsdTables() []Table {
	return []Table{
		{Group{Place: OfRoute}, []*Definition{RouteZone, RouteGatewayLink}},
		{Group{OfKind, "vxlan"}, []*Definition{BSDVXLANLearned}},
	}
}
