//go:build linux

package linux

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
)

// plan is how one change is made. The zero plan does nothing, and succeeds.
type plan struct {
	// request is the whole change, and may share a datagram with others.
	request *request
	// steps is for a change that needs several requests, or must read first. It
	// runs once every earlier change is made, and writes with Backend.send.
	steps func(context.Context) error
}

// single is the plan of one request.
func single(r *request, err error) (plan, error) { return plan{request: r}, err }

// planner turns changes into plans.
type planner struct {
	backend *Backend
	// namespaces stay open until the plans have been carried out.
	namespaces openNamespaces
}

// errOtherChange is how a part of the planner passes a change on to the next.
var errOtherChange = errors.New("not a change of this part")

func (p *planner) plan(change core.Change) (plan, error) {
	if links, ok := any(p).(interface {
		planLink(core.Change) (plan, error)
	}); ok {
		if planned, err := links.planLink(change); err != errOtherChange {
			return planned, err
		}
	}
	if routing, ok := any(p).(interface {
		planRouting(core.Change) (plan, error)
	}); ok {
		if planned, err := routing.planRouting(change); err != errOtherChange {
			return planned, err
		}
	}
	switch c := change.(type) {
	case core.AddLink:
		return single(addLink(&c, &p.namespaces))
	case core.SetLink:
		return single(setLink(&c, &p.namespaces))
	case core.DeleteLink:
		return single(deleteLink(c))
	case core.PutAddress:
		return single(putAddress(&c), nil)
	case core.DeleteAddress:
		return single(addressRequest(unix.RTM_DELADDR, 0, &c.Address, !c.AnyLength), nil)
	case core.PutNeighbor:
		return single(putNeighbor(&c), nil)
	case core.DeleteNeighbor:
		return single(deleteNeighbor(&c.Neighbor), nil)
	case core.PutRoute:
		return single(putRoute(&c))
	case core.DeleteRoute:
		return single(deleteRoute(c.Route))
	}
	return plan{}, fmt.Errorf("a change of type %T: %w", change, errors.ErrUnsupported)
}

// send makes one write, and returns the kernel's verdict.
func (b *Backend) send(ctx context.Context, r *request) error {
	if len(r.body) > maxChangeSize {
		return unix.EMSGSIZE
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	c, err := b.take()
	if err != nil {
		return err
	}
	defer b.release(c)
	if err := c.ask(&request{r.kind, r.flags | unix.NLM_F_ACK, r.body}); err != nil {
		return err
	}
	buf := takeBuffer()
	defer buffers.Put(buf)
	datagram, err := c.next(context.WithoutCancel(ctx), buf[:])
	if err != nil {
		return err
	}
	m, _, err := wire.NativeOrder().Cut(datagram)
	if err != nil {
		return err
	}
	if m.Type != wire.TypeError || m.Seq != c.seq {
		return errOtherReply
	}
	c.pending = false
	return statusOf(m)
}
