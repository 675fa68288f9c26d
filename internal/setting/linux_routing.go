package setting

// The metrics of a Linux route.
var (
	// RouteLock names a metric that the kernel must not adjust by itself.
	RouteLock = &Definition{Name: "lock", Type: Word, Repeats: true}
	// RouteMTU is read into core.NextHop.MTU. A change may give it either way.
	RouteMTU              = &Definition{Name: "mtu"}
	RouteWindow           = &Definition{Name: "window"}
	RouteRTT              = &Definition{Name: "rtt"}
	RouteRTTVariance      = &Definition{Name: "rttvar"}
	RouteSlowStart        = &Definition{Name: "ssthresh"}
	RouteCongestionWindow = &Definition{Name: "cwnd"}
	RouteAdvertisedMSS    = &Definition{Name: "advmss"}
	RouteReordering       = &Definition{Name: "reordering"}
	RouteHopLimit         = &Definition{Name: "hoplimit"}
	RouteInitialWindow    = &Definition{Name: "initcwnd"}
	RouteFeatures         = &Definition{Name: "features"}
	RouteMinimumRTO       = &Definition{Name: "rto_min"} // in milliseconds
	RouteInitialReceive   = &Definition{Name: "initrwnd"}
	RouteQuickAck         = &Definition{Name: "quickack", Type: Switch}
	RouteCongestion       = &Definition{Name: "congctl", Type: Text}
	RouteFastOpenNoCookie = &Definition{Name: "fastopen_no_cookie", Type: Switch}
)

// The kernel's units of RouteRTT and RouteRTTVariance.
const (
	RTTPerMillisecond         = 8
	RTTVariancePerMillisecond = 4
)

// The bits of RouteFeatures.
const (
	RouteFeatureECN          = 1 << 0 // RTAX_FEATURE_ECN
	RouteFeatureMicroseconds = 1 << 4 // RTAX_FEATURE_TCP_USEC_TS
)

// RouteMetrics returns the metrics that can be locked, in the kernel's order:
// from RTAX_MTU to RTAX_FASTOPEN_NO_COOKIE.
func RouteMetrics() [16]*Definition {
	return [...]*Definition{
		RouteMTU, RouteWindow, RouteRTT, RouteRTTVariance, RouteSlowStart, RouteCongestionWindow, RouteAdvertisedMSS,
		RouteReordering, RouteHopLimit, RouteInitialWindow, RouteFeatures, RouteMinimumRTO, RouteInitialReceive,
		RouteQuickAck, RouteCongestion, RouteFastOpenNoCookie,
	}
}

// RouteError is the error number that a rejecting IPv6 route gives.
var RouteError = &Definition{Name: "error", Role: Reported}

// What only Linux's answer to a route query has.
var (
	RouteCacheFlags = &Definition{Name: "cache_flags", Role: Reported} // RTCF_*, shifted right by 16
	RouteInLink     = &Definition{Name: "in_link_index", Type: LinkIndex, Role: Reported}
	RouteMark       = &Definition{Name: "mark", Role: Reported}
	RouteUID        = &Definition{Name: "uid", Role: Reported}
	RouteUsers      = &Definition{Name: "users", Role: Volatile}
	RouteUsed       = &Definition{Name: "used", Role: Volatile}
	RouteIdle       = &Definition{Name: "idle_ms", Role: Volatile}
)

// The settings of a policy rule. Without its mask, every bit of a value counts.
var (
	RuleRealms              = &Definition{Name: "realms", Role: Fixed, Since: 1}
	RuleTunnelID            = &Definition{Name: "tunnel_id", Role: Fixed, Since: 1}
	RuleDSCP                = &Definition{Name: "dscp", Role: Fixed, Since: 1}
	RuleDSCPMask            = &Definition{Name: "dscp_mask", Role: Fixed, Since: 1}
	RuleFlowLabel           = &Definition{Name: "flow_label", Role: Fixed, Since: 1}
	RuleFlowLabelMask       = &Definition{Name: "flow_label_mask", Role: Fixed, Since: 1}
	RuleSourcePortMask      = &Definition{Name: "source_port_mask", Role: Fixed, Since: 1}
	RuleDestinationPortMask = &Definition{Name: "destination_port_mask", Role: Fixed, Since: 1}
)

// The masks that mean the same as none.
const (
	WholeDSCP      = 1<<6 - 1
	WholePort      = 1<<16 - 1
	WholeFlowLabel = 1<<20 - 1
)

// The settings of a group of next-hop objects.
var (
	// NextHopGroupType is not listed when it is NextHopGroupMultipath.
	NextHopGroupType       = &Definition{Name: "type", Type: Word, Role: Fixed, Since: 1}
	NextHopBuckets         = &Definition{Name: "buckets", Role: Fixed, Since: 1}
	NextHopIdleTimer       = &Definition{Name: "idle_timer_ms", Since: 1}
	NextHopUnbalancedTimer = &Definition{Name: "unbalanced_timer_ms", Since: 1}
	NextHopUnbalancedFor   = &Definition{Name: "unbalanced_ms", Role: Volatile, Since: 1}
)

// The words of NextHopGroupType.
const (
	NextHopGroupMultipath = "mpath"
	NextHopGroupResilient = "resilient"
)

func linuxRoutingTables() []Table {
	metrics := RouteMetrics()
	return append(linuxEncapsulationTables(),
		Table{Group{Place: OfRoute}, append(metrics[:],
			RouteLock, RouteError, RouteCacheFlags, RouteInLink, RouteMark, RouteUID, RouteUsers, RouteUsed, RouteIdle)},
		Table{Group{Place: OfRule}, []*Definition{
			RuleRealms, RuleTunnelID, RuleDSCP, RuleDSCPMask, RuleFlowLabel, RuleFlowLabelMask, RuleSourcePortMask, RuleDestinationPortMask,
		}},
		Table{Group{Place: OfNextHopObject}, []*Definition{
			NextHopGroupType, NextHopBuckets, NextHopIdleTimer, NextHopUnbalancedTimer, NextHopUnbalancedFor,
		}},
	)
}

// Unknown starts the Omitted of a route, rule or next-hop object that has only
// an attribute newer than this release, which no older tool prints either.
const Unknown = "unknown "
