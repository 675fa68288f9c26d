package freebsd

import (
	"context"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// setMaster makes the link a port of a bridge or a lagg, or with the zero value of none.
func (w *writer) setMaster(ctx context.Context, name string, master core.LinkRef) error {
	if master.Kind == "bridge" {
		switch err := w.join(master, name); err {
		case bsdkernel.EEXIST:
			return nil
		case bsdkernel.EBUSY, bsdkernel.EINVAL: // it may be a port of another bridge, or of a lagg
		default:
			return err
		}
	}
	former, err := w.leave(ctx, name, master)
	if err != nil || master.Name == "" || former.Name == master.Name {
		return err
	}
	err = w.join(master, name)
	if err != nil && former.Name != "" {
		return alsoFailed(err, w.join(former, name))
	}
	return err
}

func (w *writer) join(master core.LinkRef, name string) error {
	if master.Kind == "lagg" {
		return w.write(0, addLaggPort, wire.LaggPortRequest(master.Name, name))
	}
	return w.bridgeCommand(master.Name, bridgeAddMember, memberRequest(name))
}

// leave takes the link from its master, unless that is the lagg to keep, and returns the master.
func (w *writer) leave(ctx context.Context, name string, keep core.LinkRef) (former core.LinkRef, err error) {
	ask := w.newInquiry()
	ask.Begin(name)
	lagg := ask.LaggOf()
	switch {
	case ask.Err != nil:
		return former, ask.Err
	case lagg != "" && lagg == keep.Name:
		return keep, nil
	case lagg != "":
		return core.LinkRef{Name: lagg, Kind: "lagg"}, w.write(0, deleteLaggPort, wire.LaggPortRequest(lagg, name))
	}
	// A link does not say which bridge it is in, so each is asked to let it go.
	err = w.eachInterface(ctx, interfaceQuery{family: bsdkernel.AFLink}, func(link *wire.Interface) error {
		if link.Type != wire.Bridge || former.Name != "" {
			return nil
		}
		err := w.bridgeCommand(string(link.Name), bridgeDeleteMember, memberRequest(name))
		switch err {
		case nil:
			former = link.Ref(new(blocks.Strings))
		case bsdkernel.ENOENT, bsdkernel.ENXIO:
			return nil
		}
		return err
	}, nil)
	return former, err
}
