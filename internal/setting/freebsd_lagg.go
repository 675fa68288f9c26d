package setting

// The settings of a link aggregation.
var (
	BSDLaggProtocol        = &Definition{Name: "lagg_protocol", Type: Word}
	BSDLaggHash            = &Definition{Name: "hash", Type: Text}
	BSDLaggFlags           = &Definition{Name: "lagg_flags", Role: Reported}
	BSDLaggFlowShift       = &Definition{Name: "flowid_shift", Role: Reported}
	BSDLaggRoundRobinLimit = &Definition{Name: "rr_limit", Role: Reported}
	BSDLaggActivePorts     = &Definition{Name: "active_ports", Role: Reported}
	BSDLaggFlapping        = &Definition{Name: "flapping", Role: Volatile}
)

// The settings of its ports.
var (
	BSDLaggPortFlags = &Definition{Name: "flags", Role: Reported}
)

// LACPSide is the settings of one end of an LACP exchange, which a lagg and each of its ports have.
type LACPSide struct{ Priority, MAC, Key, PortPriority, Port, State *Definition }

// The two ends. The kernel makes its own key and port of link indexes.
var (
	BSDActor = LACPSide{
		Priority:     &Definition{Name: "actor_priority", Role: Reported},
		MAC:          &Definition{Name: "actor_mac", Type: MAC, Role: Reported},
		Key:          &Definition{Name: "actor_key", Role: Volatile},
		PortPriority: &Definition{Name: "actor_port_priority", Role: Reported},
		Port:         &Definition{Name: "actor_port", Type: LinkIndex, Role: Reported},
		State:        &Definition{Name: "actor_state", Role: Reported},
	}
	BSDPartner = LACPSide{
		Priority:     &Definition{Name: "partner_priority", Role: Reported},
		MAC:          &Definition{Name: "partner_mac", Type: MAC, Role: Reported},
		Key:          &Definition{Name: "partner_key", Role: Reported},
		PortPriority: &Definition{Name: "partner_port_priority", Role: Reported},
		Port:         &Definition{Name: "partner_port", Role: Reported},
		State:        &Definition{Name: "partner_state", Role: Reported},
	}
)

func (s *LACPSide) all() []*Definition {
	return []*Definition{s.Priority, s.MAC, s.Key, s.PortPriority, s.Port, s.State}
}

func freebsdLaggTables() []Table {
	return []Table{
		{Group{OfKind, "lagg"}, []*Definition{
			BSDLaggProtocol, BSDLaggHash, BSDLaggFlags, BSDLaggFlowShift, BSDLaggRoundRobinLimit, BSDLaggActivePorts,
			BSDLaggFlapping,
		}},
		{Group{OfPort, "lagg"}, []*Definition{BSDLaggPortFlags}},
		{Group{OfKind, "lagg"}, append(BSDActor.all(), BSDPartner.all()...)},
		{Group{OfPort, "lagg"}, append(BSDActor.all(), BSDPartner.all()...)},
	}
}
