package core

import (
	"cmp"
	"errors"
	"fmt"
)

// AddRule adds a rule. It fails if the host has an equal one.
type AddRule struct {
	Rule Rule
	// Duplicate adds it even then.
	Duplicate bool
}

// DeleteRule removes the first rule that agrees with the fields that are set.
type DeleteRule struct{ Rule Rule }

// PutNextHopObject adds or updates a next-hop object. The routes that use it follow.
type PutNextHopObject struct {
	Mode   PutMode
	Object NextHopObject
}

// DeleteNextHopObject removes a next-hop object, and the routes that use it.
type DeleteNextHopObject struct{ ID uint32 }

// PutForwardingEntry adds or updates a forwarding entry. [Append] gives an
// address of a VXLAN link one more remote.
type PutForwardingEntry struct {
	Mode  PutMode
	Entry ForwardingEntry
}

// DeleteForwardingEntry removes a forwarding entry. Without a Remote it removes
// every remote of the address.
type DeleteForwardingEntry struct{ Entry ForwardingEntry }

// SetStack changes the attributes of a [Stack] that are present. Linux copies a
// new value of Forwarding to every link.
type SetStack struct {
	Family     Family
	Forwarding Optional[bool]
}

func (AddRule) isChange()               {}
func (DeleteRule) isChange()            {}
func (PutNextHopObject) isChange()      {}
func (DeleteNextHopObject) isChange()   {}
func (PutForwardingEntry) isChange()    {}
func (DeleteForwardingEntry) isChange() {}
func (SetStack) isChange()              {}

func (c AddRule) String() string    { return "create " + c.Rule.describe() }
func (c DeleteRule) String() string { return "delete " + c.Rule.describe() }

func (c PutNextHopObject) String() string {
	return fmt.Sprintf("%v next-hop object %d", c.Mode, c.Object.ID)
}

func (c DeleteNextHopObject) String() string { return fmt.Sprintf("delete next-hop object %d", c.ID) }
func (c PutForwardingEntry) String() string  { return c.Mode.String() + " " + c.Entry.describe() }

func (c DeleteForwardingEntry) String() string { return "delete " + c.Entry.describe() }

func (c SetStack) String() string {
	return phrase{"update", c.Family.String()}.with(c.Forwarding.Valid, "forwarding", onOrOff(c.Forwarding.Value)).String()
}

func (r *Rule) describe() string {
	return phrase{r.Family.String(), "rule"}.
		with(r.Priority.Valid, r.Priority.Value).
		with(r.Invert, "not").
		with(r.Source.IsValid(), "from", r.Source).
		with(r.Destination.IsValid(), "to", r.Destination).
		with(r.Mark.Valid, "mark", r.Mark.Value).
		with(r.Action != 0, r.Action).
		with(r.Table != 0, "table", r.Table).String()
}

func (e *ForwardingEntry) describe() string {
	return phrase{"forwarding entry", e.HardwareAddr.String()}.
		with(true, "on link", e.LinkIndex).
		with(e.VLAN != 0, "vlan", e.VLAN).
		with(e.Remote.IsValid(), "to", e.Remote).String()
}

// Validate implements [Change].
func (c AddRule) Validate() error { return cmp.Or(needWhole(c.Rule.Omitted), c.Rule.validate()) }

// Validate implements [Change].
func (c DeleteRule) Validate() error { return c.Rule.validate() }

// Validate implements [Change].
func (c PutNextHopObject) Validate() error {
	return cmp.Or(c.Mode.validate(Prepend), needWhole(c.Object.Omitted), needLinkOrNone(c.Object.LinkIndex), needUnmapped(c.Object.Gateway))
}

// Validate implements [Change].
func (c DeleteNextHopObject) Validate() error {
	if c.ID == 0 {
		return errors.New("no ID of a next-hop object")
	}
	return nil
}

// Validate implements [Change].
func (c PutForwardingEntry) Validate() error {
	return cmp.Or(c.Mode.validate(Append), c.Entry.validate(), needUnmapped(c.Entry.Remote))
}

// Validate implements [Change].
func (c DeleteForwardingEntry) Validate() error { return c.Entry.validate() }

// Validate implements [Change].
func (c SetStack) Validate() error { return needFamily(c.Family) }

func (r *Rule) validate() error {
	for _, family := range [...]Family{FamilyOf(r.Source.Addr()), FamilyOf(r.Destination.Addr())} {
		if !family.includes(r.Family) {
			return fmt.Errorf("an %v prefix in a rule whose Family is %v", family, r.Family)
		}
	}
	return cmp.Or(needFamily(r.Family), needNoNUL(r.InLink, r.OutLink), needUnmappedPrefix(r.Source), needUnmappedPrefix(r.Destination))
}

func (e *ForwardingEntry) validate() error {
	const ethernetAddrLen = 6
	if len(e.HardwareAddr) != ethernetAddrLen {
		return fmt.Errorf("a hardware address of %d bytes, not %d: read text with ParseHardwareAddr", len(e.HardwareAddr), ethernetAddrLen)
	}
	return cmp.Or(needLink(e.LinkIndex), needLinkOrNone(e.Master), needLinkOrNone(e.Underlay))
}

func needFamily(family Family) error {
	if family != IPv4 && family != IPv6 {
		return errors.New("no Family: it must be IPv4 or IPv6")
	}
	return nil
}
