package setting

// The settings of any link.
var (
	BSDDriver = &Definition{Name: "driver", Type: Text, Role: Reported}
	// BSDOriginalName is the name that the driver gave. Its unit number follows the order of creation.
	BSDOriginalName = &Definition{Name: "original_name", Type: Text, Role: Volatile, Since: 1}
	BSDFIB          = &Definition{Name: "fib"}
	BSDPCP          = &Definition{Name: "pcp"}
	BSDND6Flags     = &Definition{Name: "nd6_flags"}
	BSDND6Default   = &Definition{Name: "nd6_default", Type: Switch, Role: Reported}
)

// The settings of a VLAN.
var (
	BSDVLANID       = &Definition{Name: "id", Role: Fixed}
	BSDVLANProtocol = &Definition{Name: "protocol", Type: Word, Role: Fixed}
	BSDVLANPCP      = &Definition{Name: "pcp"}
)

// The settings of pfsync.
var (
	BSDSyncLink       = &Definition{Name: "sync_link", Type: Text, Role: Reported}
	BSDSyncPeer       = &Definition{Name: "sync_peer", Type: Address, Role: Reported}
	BSDSyncMaxUpdates = &Definition{Name: "max_updates", Role: Reported}
	BSDSyncDefer      = &Definition{Name: "defer", Type: Switch, Role: Reported}
	BSDSyncDone       = &Definition{Name: "in_sync", Type: Switch, Role: Reported}
	BSDSyncVersion    = &Definition{Name: "sync_version", Role: Reported, Since: 1}
)

func freebsdLinkTables() []Table {
	return []Table{
		{Group{Place: OfDevice}, []*Definition{BSDDriver, BSDOriginalName, BSDFIB, BSDPCP, BSDND6Flags, BSDND6Default}},
		{Group{OfKind, "vlan"}, []*Definition{BSDVLANID, BSDVLANProtocol, BSDVLANPCP}},
		{Group{OfKind, "pfsync"}, []*Definition{BSDSyncLink, BSDSyncPeer, BSDSyncMaxUpdates, BSDSyncDefer, BSDSyncDone, BSDSyncVersion}},
	}
}
