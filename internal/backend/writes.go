package backend

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// Writes is what a plan must know of a kernel to put its changes in an order
// that works. A link is named here by its kind.
type Writes struct {
	// Kinds lists the links that can be made, and Stacked those that need a parent.
	Kinds, Stacked []string
	// KindAliases leads from the other system's word for a kind to this one's.
	KindAliases map[string]string
	// PeerKind is the link that comes in pairs. Each end is the other's parent, or
	// else the two agree in the device setting PairedBy.
	PeerKind, PairedBy string
	// SharesAddress lists the links whose hardware address is their parent's.
	SharesAddress []string
	// NotInNames has the characters that a link's name cannot hold.
	NotInNames string
	// Modes is the flags, other than up, that an operator sets.
	Modes core.LinkFlags
	// CheckSettings, if set, refuses the values that a backend would.
	CheckSettings func(setting.Group, core.Settings) error
	// Chosen, if set, reduces a list of settings to what an operator chose, where the
	// kernel mixes its own choices in. A list that a person may have written is not read.
	Chosen func(group setting.Group, list core.Settings, isRead bool) core.Settings
	// BeforeAddresses lists the device settings that a link's addresses follow only as they are added.
	BeforeAddresses []string
	// OwnLinks names the links that the kernel makes by itself.
	OwnLinks []string
	// HardwareKinds are physical links that have a kind all the same.
	HardwareKinds []string
	// Masters says how each master treats its ports.
	Masters map[string]Master
	// Exclusive lists the settings in which two links of one kind and parent
	// cannot all agree.
	Exclusive map[string][]string
	// Defaults has those of them that a new link gets unless told otherwise.
	Defaults map[string]core.Settings

	// IPv6Metric is the metric of an IPv6 route that was given none.
	IPv6Metric uint32
	// NumbersHops is set if the ID, the order and the unfixed MTU of a route's
	// hops are the kernel's own.
	NumbersHops bool
	// PilesNeighbors is set if a new IPv6 neighbour, proxy or not, only hides those
	// of its address. The newest is listed first, and is the one that a deletion takes.
	PilesNeighbors bool
	// Secondaries is set if the first IPv4 address of a network is its primary
	// one, and the others go with it.
	Secondaries bool
	// DownDropsRoutes is set if a link that is down can have no routes.
	DownDropsRoutes bool
}

// Master is how a bridge, a bond or the like treats its ports.
type Master struct {
	// SetsMTU and SetsAddress are set if a port gets the master's, and HoldsMTU if
	// it cannot be given another MTU afterwards.
	SetsMTU, SetsAddress, HoldsMTU bool
	// JoinsDown is set if a link must be down to become a port.
	JoinsDown bool
	// WhenDown lists the settings that change only while the master is down, and
	// WhenEmpty those that need it to have no ports too.
	WhenDown, WhenEmpty []string
}
