package core

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/ifkit/ifkit/internal/row"
)

// AddLink creates a virtual link.
type AddLink struct {
	Name string // empty lets the kernel choose
	Kind string
	// Parent is the link that the new one rests on: a VLAN's trunk, or a tunnel's
	// underlay. It is refused for a kind that has none, such as a bridge or a veth.
	Parent       int
	Master       int
	MTU          uint32
	QueueLength  Optional[uint32]
	HardwareAddr HardwareAddr
	Up           bool
	// Namespace is the path of the network namespace to create the link in.
	Namespace string
	// NamespacePID names that namespace by a process in it, and needs no /proc.
	NamespacePID int
	// Settings has the names of [LinkDetails.Kind]. A list that was read can be
	// given as it is: what only the kernel sets, such as a timer, is skipped.
	Settings Settings
	// Peer describes the other end of a veth or a netkit. Its Kind is ignored.
	Peer *AddLink
}

// SetLink changes the attributes of a link that are present.
type SetLink struct {
	Index        int
	Up           Optional[bool]
	Name         string
	MTU          Optional[uint32]
	QueueLength  Optional[uint32]
	HardwareAddr HardwareAddr
	Alias        Optional[string]
	Master       Optional[int] // 0 releases the link
	Group        Optional[uint32]
	// FlagsOn and FlagsOff switch modes such as [LinkPromiscuous],
	// [LinkAllMulticast], [LinkMulticast] and [LinkNoARP].
	FlagsOn, FlagsOff LinkFlags
	// Namespace is the path of the network namespace to move the link to.
	Namespace string
	// NamespacePID names that namespace by a process in it, and needs no /proc.
	NamespacePID int
}

// ConfigureLink changes the settings that it lists, and leaves the others. The
// lists are those of [LinkDetails], and may be given as they were read. A name
// that repeats has all its values replaced. A setting with no value clears such
// a list, an address or an index.
type ConfigureLink struct {
	Index              int
	Device, Kind, Port Settings
}

// DeleteLink destroys a virtual link.
type DeleteLink struct{ Index int }

// AddAltName gives a link an alternative name.
type AddAltName struct {
	Index int
	Name  string
}

// DeleteAltName takes an alternative name from a link.
type DeleteAltName struct {
	Index int
	Name  string
}

// PutBridgeVLAN lets a bridge's port, or the bridge itself, carry VLANs.
type PutBridgeVLAN struct {
	Index int
	VLAN  BridgeVLAN
}

// DeleteBridgeVLAN takes the VLANs from First to Last off a port or a bridge.
type DeleteBridgeVLAN struct {
	Index int
	VLAN  BridgeVLAN
}

func (AddLink) isChange()          {}
func (SetLink) isChange()          {}
func (ConfigureLink) isChange()    {}
func (DeleteLink) isChange()       {}
func (AddAltName) isChange()       {}
func (DeleteAltName) isChange()    {}
func (PutBridgeVLAN) isChange()    {}
func (DeleteBridgeVLAN) isChange() {}

func (c AddLink) String() string    { return fmt.Sprintf("create %s link %q", c.Kind, c.Name) }
func (c DeleteLink) String() string { return fmt.Sprintf("delete link %d", c.Index) }

func (c SetLink) String() string {
	return phrase{"update link", strconv.Itoa(c.Index)}.
		with(c.Up.Valid && c.Up.Value, "up").
		with(c.Up.Valid && !c.Up.Value, "down").
		with(c.Name != "", "name", strconv.Quote(c.Name)).
		with(c.MTU.Valid, "mtu", c.MTU.Value).
		with(c.QueueLength.Valid, "queue length", c.QueueLength.Value).
		with(c.HardwareAddr != "", "mac", c.HardwareAddr).
		with(c.Alias.Valid, "alias", strconv.Quote(c.Alias.Value)).
		with(c.Master.Valid, "master", c.Master.Value).
		with(c.Group.Valid, "group", c.Group.Value).
		with(c.FlagsOn != 0, c.FlagsOn, "on").
		with(c.FlagsOff != 0, c.FlagsOff, "off").
		with(c.Namespace != "", "namespace", strconv.Quote(c.Namespace)).
		with(c.NamespacePID != 0, "namespace of process", c.NamespacePID).String()
}

func (c ConfigureLink) String() string {
	text := phrase{"configure link", strconv.Itoa(c.Index)}
	for _, list := range [...]Settings{c.Device, c.Kind, c.Port} {
		for _, s := range list {
			text = append(text, s.Name, cmp.Or(s.Text, strconv.FormatUint(s.Number, 10)))
		}
	}
	return text.String()
}

func (c AddAltName) String() string {
	return fmt.Sprintf("create alternative name %q on link %d", c.Name, c.Index)
}

func (c DeleteAltName) String() string {
	return fmt.Sprintf("delete alternative name %q on link %d", c.Name, c.Index)
}

func (c PutBridgeVLAN) String() string {
	return fmt.Sprintf("replace VLANs %d-%d on link %d", c.VLAN.First, c.VLAN.Last, c.Index)
}

func (c DeleteBridgeVLAN) String() string {
	return fmt.Sprintf("delete VLANs %d-%d on link %d", c.VLAN.First, c.VLAN.Last, c.Index)
}

// Validate implements [Change].
func (c AddLink) Validate() error {
	if c.Kind == "" {
		return errors.New("no kind of link")
	}
	if c.Peer == nil {
		return cmp.Or(c.validateEnd(), needRawAddr(c.HardwareAddr))
	}
	if c.Peer.Parent != 0 || c.Peer.Peer != nil || len(c.Peer.Settings) > 0 {
		return errors.New("a peer takes no Parent, Settings or Peer")
	}
	return cmp.Or(c.validateEnd(), c.Peer.validateEnd(), needRawAddr(c.HardwareAddr), needRawAddr(c.Peer.HardwareAddr))
}

// needRawAddr catches an address given as text, of which a kernel would take the first bytes.
func needRawAddr(addr HardwareAddr) error {
	if len(addr) == len("00:00:00:00:00:00") {
		return fmt.Errorf("%q is text, not an address from ParseHardwareAddr: %w", string(addr), row.ErrUnintended)
	}
	return nil
}

func (c *AddLink) validateEnd() error {
	return cmp.Or(needLinkOrNone(c.Parent), needLinkOrNone(c.Master), needNoNUL(c.Name, c.Kind), needOneNamespace(c.Namespace, c.NamespacePID))
}

// Validate implements [Change].
func (c SetLink) Validate() error {
	if both := c.FlagsOn & c.FlagsOff; both != 0 {
		return fmt.Errorf("%v is switched both on and off", both)
	}
	return cmp.Or(needLink(c.Index), needLinkOrNone(c.Master.Value), needNoNUL(c.Name, c.Alias.Value), needOneNamespace(c.Namespace, c.NamespacePID))
}

// Validate implements [Change].
func (c ConfigureLink) Validate() error { return needLink(c.Index) }

// Validate implements [Change].
func (c DeleteLink) Validate() error { return needLink(c.Index) }

// Validate implements [Change].
func (c AddAltName) Validate() error { return cmp.Or(needLink(c.Index), needAltName(c.Name)) }

// Validate implements [Change].
func (c DeleteAltName) Validate() error { return cmp.Or(needLink(c.Index), needAltName(c.Name)) }

func needAltName(name string) error {
	if name == "" {
		return errors.New("no name")
	}
	return needNoNUL(name)
}

// Validate implements [Change].
func (c PutBridgeVLAN) Validate() error { return cmp.Or(needLink(c.Index), c.VLAN.validate()) }

// Validate implements [Change].
func (c DeleteBridgeVLAN) Validate() error { return cmp.Or(needLink(c.Index), c.VLAN.validate()) }

func (v BridgeVLAN) validate() error {
	const lastVLAN = 4094
	switch {
	case v.First == 0 || v.Last < v.First || v.Last > lastVLAN:
		return fmt.Errorf("%d-%d is not a range of VLANs from 1 to %d", v.First, v.Last, lastVLAN)
	case v.Default && v.First != v.Last:
		return errors.New("only one VLAN can be the default")
	}
	return nil
}

func needOneNamespace(path string, pid int) error {
	switch {
	case path != "" && pid != 0:
		return errors.New("both a Namespace and a NamespacePID")
	case pid < 0 || pid > math.MaxInt32:
		return fmt.Errorf("%d is not a process ID", pid)
	}
	return nil
}
