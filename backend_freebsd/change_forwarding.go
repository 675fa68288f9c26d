package freebsd

import (
	"context"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// forwardingTable holds a bridge's entries. An address has one for each VLAN.
type forwardingTable map[core.HardwareAddr][]core.ForwardingEntry

// locate names an entry's port and bridge, and returns that bridge's table.
func (w *writer) locate(ctx context.Context, e *core.ForwardingEntry) (forwardingTable, error) {
	lackingFlags := e.Flags &^ core.ForwardingFlagsSticky
	err := refuse(
		lacking{e.Remote.IsValid() || e.RemotePort != 0 || e.RemoteVNI.Valid || e.Underlay != 0 || e.VNI.Valid || e.NextHopID != 0, "VXLAN forwarding entries that ifkit can change"},
		lacking{e.State == core.ForwardingStatePermanent, "forwarding entries for the host's own addresses"},
		lacking{lackingFlags != 0, "forwarding flag " + lackingFlags.String()})
	if err != nil {
		return nil, err
	}
	link, err := w.linkAt(ctx, e.LinkIndex)
	if err == nil && w.ports == nil {
		w.ports, err = w.indexBridges(ctx)
		w.forwarding = map[int]forwardingTable{}
	}
	if err != nil {
		w.ports = nil
		return nil, err
	}
	port, bridged := w.ports[link.Name]
	if !bridged || e.Master != 0 && e.Master != port.bridge.Index {
		return nil, &explained{bsdkernel.EINVAL, link.Name + " is not a port of the bridge"}
	}
	e.LinkName, e.Master, e.MasterName = link.Name, port.bridge.Index, port.bridge.Name
	if w.forwarding[e.Master] == nil {
		entries, err := w.bridgeAddresses(port.bridge)
		if err != nil {
			return nil, err
		}
		table := forwardingTable{}
		for _, entry := range entries {
			table[entry.HardwareAddr] = append(table[entry.HardwareAddr], entry)
		}
		w.forwarding[e.Master] = table
	}
	return w.forwarding[e.Master], nil
}

// find returns the position of the entry with that address and VLAN, or -1.
func (t forwardingTable) find(e *core.ForwardingEntry) int {
	return slices.IndexFunc(t[e.HardwareAddr], func(other core.ForwardingEntry) bool { return other.VLAN == e.VLAN })
}

func (w *writer) putForwardingEntry(ctx context.Context, mode core.PutMode, e core.ForwardingEntry) error {
	table, err := w.locate(ctx, &e)
	if err != nil {
		return err
	}
	at := table.find(&e)
	if err := checkMode(mode, at >= 0); err != nil {
		return err
	}
	if at < 0 {
		return w.addAddress(table, e)
	}
	// The kernel would leave a static entry on its old port.
	old := table[e.HardwareAddr][at]
	if old.LinkName == e.LinkName {
		table[e.HardwareAddr] = slices.Delete(table[e.HardwareAddr], at, at+1)
	} else if err := w.removeAddress(table, old); err != nil {
		return err
	}
	if err := w.addAddress(table, e); err != nil {
		return alsoFailed(err, w.addAddress(table, old))
	}
	return nil
}

func (w *writer) deleteForwardingEntry(ctx context.Context, e core.ForwardingEntry) error {
	table, err := w.locate(ctx, &e)
	if err != nil {
		return err
	}
	if at := table.find(&e); at < 0 || table[e.HardwareAddr][at].LinkName != e.LinkName {
		return bsdkernel.ENOENT
	}
	return w.removeAddress(table, e)
}

func (w *writer) addAddress(table forwardingTable, e core.ForwardingEntry) error {
	err := w.bridgeCommand(e.MasterName, bridgeAddAddress, w.layout.BridgeAddressRequest(&e))
	if err == nil {
		table[e.HardwareAddr] = append(table[e.HardwareAddr], e)
	}
	return err
}

// removeAddress puts back the address's entries for other VLANs if it must:
// in a deletion, VLAN 0 stands for all.
func (w *writer) removeAddress(table forwardingTable, e core.ForwardingEntry) error {
	if err := w.bridgeCommand(e.MasterName, bridgeDeleteAddress, w.layout.BridgeAddressRequest(&e)); err != nil {
		return err
	}
	at := table.find(&e)
	others := slices.Delete(table[e.HardwareAddr], at, at+1)
	if e.VLAN != 0 {
		table[e.HardwareAddr] = others
		return nil
	}
	delete(table, e.HardwareAddr)
	for _, other := range others {
		if err := w.addAddress(table, other); err != nil {
			return &explained{err, "the entry is deleted, but the address's entry in another VLAN could not be put back"}
		}
	}
	return nil
}
