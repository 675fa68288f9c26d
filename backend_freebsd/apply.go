package freebsd

import (
	"context"
	"errors"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// writer makes the changes of one call to Apply.
type writer struct {
	*Backend
	// sockets holds a routing socket for each FIB. The process's is at 0.
	sockets map[uint32]*exchange
	// neighbors is read once, for the first change that depends on what exists.
	neighbors map[neighborKey]bool
	// forwarding holds the tables of the bridges that were asked, by index.
	forwarding map[int]forwardingTable
	// ports is read once, for the first forwarding entry that names no bridge.
	ports bridgeIndex
	// trunk is the parent of the last new VLAN, for as long as links are only added.
	trunk core.LinkRef
}

// Apply implements backend.Backend.
func (b *Backend) Apply(ctx context.Context, changes []core.Change, keepGoing bool) (failed []*core.ChangeError) {
	w := &writer{Backend: b, sockets: map[uint32]*exchange{}}
	defer func() {
		for _, socket := range w.sockets {
			socket.close()
		}
	}()
	for position, change := range changes {
		err := w.apply(ctx, change)
		if err == nil {
			continue
		}
		described := &core.Error{Op: change.String(), Err: err}
		if cause, ok := errors.AsType[*explained](err); ok {
			described.Reason, described.Err = cause.reason, cause.err
		}
		failed = append(failed, &core.ChangeError{Position: position, Err: described})
		if !keepGoing {
			break
		}
	}
	return failed
}

func (w *writer) apply(ctx context.Context, change core.Change) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	switch c := change.(type) {
	case core.PutNeighbor:
		return w.putNeighbor(ctx, c.Mode, &c.Neighbor)
	case core.DeleteNeighbor:
		return w.deleteNeighbor(ctx, &c.Neighbor)
	case core.PutRoute:
		return w.putRoute(ctx, c.Mode, &c.Route)
	case core.DeleteRoute:
		return w.deleteRoute(ctx, &c.Route)
	case core.PutForwardingEntry:
		return w.putForwardingEntry(ctx, c.Mode, c.Entry)
	case core.DeleteForwardingEntry:
		return w.deleteForwardingEntry(ctx, c.Entry)
	case core.SetStack:
		return w.setStack(c)
	case core.AddRule, core.DeleteRule:
		return lacks("policy rules")
	case core.PutNextHopObject, core.DeleteNextHopObject:
		return lacks("next-hop objects that ifkit can change")
	case core.AddAltName, core.DeleteAltName:
		return lacks("alternative names")
	}
	w.neighbors, w.forwarding, w.ports = nil, nil, nil // these come and go with links and addresses
	switch c := change.(type) {
	case core.PutAddress:
		return w.putAddress(ctx, &c)
	case core.DeleteAddress:
		return w.deleteAddress(ctx, &c)
	case core.AddLink:
		return w.addLink(ctx, &c)
	case core.SetLink:
		w.trunk = core.LinkRef{}
		return w.setLink(ctx, &c)
	case core.ConfigureLink:
		return w.configureLink(ctx, &c)
	case core.PutBridgeVLAN:
		return w.changeBridgeVLAN(ctx, c.Index, c.VLAN, wire.VLANsAdd)
	case core.DeleteBridgeVLAN:
		return w.changeBridgeVLAN(ctx, c.Index, c.VLAN, wire.VLANsDelete)
	case core.DeleteLink:
		w.trunk = core.LinkRef{}
		return w.deleteLink(ctx, c.Index)
	}
	return errors.ErrUnsupported
}

func (w *writer) socket(fib uint32) *exchange {
	if w.sockets[fib] == nil {
		w.sockets[fib] = w.newExchange(core.Optional[uint32]{Value: fib, Valid: fib != 0})
	}
	return w.sockets[fib]
}

// explained is an error with the reason that its number leaves out.
type explained struct {
	err    error
	reason string
}

func (e *explained) Error() string { return e.err.Error() + " (" + e.reason + ")" }
func (e *explained) Unwrap() error { return e.err }

// lacking is a feature that FreeBSD does not have, and whether a change needs it.
type lacking struct {
	needed bool
	what   string
}

func lacks(what string) error { return &explained{errors.ErrUnsupported, "FreeBSD has no " + what} }

func refuse(features ...lacking) error {
	for _, feature := range features {
		if feature.needed {
			return lacks(feature.what)
		}
	}
	return nil
}

// checkMode gives the error of a write whose object must, or must not, exist.
func checkMode(mode core.PutMode, exists bool) error {
	switch {
	case mode > core.Replace:
		return lacks("way to " + mode.String())
	case mode == core.Create && exists:
		return bsdkernel.EEXIST
	case mode == core.Update && !exists:
		return bsdkernel.ENOENT
	}
	return nil
}
