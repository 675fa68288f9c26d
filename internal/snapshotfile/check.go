package snapshotfile

import (
	"errors"
	"fmt"
	"net/netip"

	"github.com/ifkit/ifkit/core"
)

// checkRow refuses a row that lacks what it is known by. row points to one of core.Row.
func (d *decoder) checkRow(row any) error {
	switch r := row.(type) {
	case *core.Link:
		if r.Index <= 0 || r.Name == "" || d.linkIndexes[r.Index] {
			return errors.New("a link needs a name, and an index of its own")
		}
		d.linkIndexes[r.Index] = true
		return nil
	case *core.Address:
		return checkIdentity(r.Prefix.IsValid(), "IP address", r.Peer, r.Broadcast, r.Netmask)
	case *core.Neighbor:
		return checkIdentity(r.Addr.IsValid(), "IP address", r.Addr)
	case *core.Route:
		for i := range r.Multipath {
			if err := checkNoZone(r.Multipath[i].Gateway); err != nil {
				return err
			}
		}
		return checkIdentity(r.Destination.IsValid() || r.Omitted != "", "IP address", r.Gateway, r.PreferredSource)
	case *core.Rule:
		return checkIdentity(r.Family != core.AnyFamily, "family")
	case *core.NextHopObject:
		return checkIdentity(r.ID != 0, "ID", r.Gateway)
	case *core.ForwardingEntry:
		return checkIdentity(r.HardwareAddr != "", "MAC", r.Remote)
	case *core.Stack:
		return checkIdentity(r.Family != core.AnyFamily, "family")
	}
	return fmt.Errorf("a row of type %T cannot be checked", row)
}

func checkIdentity(present bool, what string, addrs ...netip.Addr) error {
	if !present {
		return errors.New("the row has no " + what)
	}
	return checkNoZone(addrs...)
}

// checkNoZone refuses zones: the model has none, so no formatter escapes them.
func checkNoZone(addrs ...netip.Addr) error {
	for _, addr := range addrs {
		if addr.Zone() != "" {
			return fmt.Errorf("%.80q has a zone", addr.String())
		}
	}
	return nil
}
