package setting

// The counters in Linux's answer to a route query.
var (
	RouteUsers = &Definition{Name: "users", Role: Volatile}
	RouteUsed  = &Definition{Name: "used", Role: Volatile}
	RouteIdle  = &Definition{Name: "idle_ms", Role: Volatile}
)

func linuxRoutingTables() []Table {
	return []Table{{Group{Place: OfRoute}, []*Definition{RouteUsers, RouteUsed, RouteIdle}}}
}
